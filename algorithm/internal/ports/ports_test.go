package ports

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/protocol"
)

func TestSetYieldsWhatWasAddedSinceClear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var set Set
		for range 2 {
			var want []protocol.Port
			for _, port := range rapid.SliceOf(rapid.Int32Range(0, 300)).Draw(t, "ports") {
				set.Add(protocol.Port(port))
				want = append(want, protocol.Port(port))
			}
			slices.Sort(want)
			if got := slices.Collect(set.All); !slices.Equal(got, slices.Compact(want)) {
				t.Fatalf("got %v, want %v", got, want)
			}
			set.Clear()
		}
	})
}
