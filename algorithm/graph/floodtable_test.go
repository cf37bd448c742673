package graph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/protocol"
)

func TestFloodTableIsTheSameInAnyOrderOfArrival(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.Int64Range(-1<<53, 1<<53), 1, 100, rapid.ID).Draw(t, "ids")
		var first, second floodTable
		for i, id := range rapid.Permutation(ids).Draw(t, "order") {
			if i > 0 && second.find(protocol.ID(id)) != nil {
				t.Fatalf("%d is found before it is added", id)
			}
			first.add(flooding{id: protocol.ID(ids[i])})
			second.add(flooding{id: protocol.ID(id)})
		}
		for _, id := range ids {
			if flood := first.find(protocol.ID(id)); flood == nil || flood.id != protocol.ID(id) {
				t.Fatalf("%d is lost", id)
			}
		}
		if !slices.Equal(first.slots, second.slots) {
			t.Fatalf("%v differs from %v", first.slots, second.slots)
		}
	})
}
