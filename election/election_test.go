package election_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

// A driver reports verdicts and counts, and the tally judges them.
func ExampleTally() {
	network, err := topology.NewRing(2)
	if err != nil {
		log.Fatal(err)
	}
	tally := election.NewTally(&election.Setup{Network: network, IDs: []protocol.ID{7, 7}})
	tally.Decide(0, protocol.Verdict{Role: protocol.Leader, Leader: 7})
	tally.Decide(1, protocol.Verdict{Role: protocol.Leader, Leader: 7})
	_, err = tally.Finish()
	fmt.Println(err)
	// Output: two leaders: node 0 (ID 7) and node 1 (ID 7) both lead
}

func TestValidate(t *testing.T) {
	pair, _ := topology.NewRing(2)
	for want, setup := range map[string]election.Setup{
		"no network":        {},
		"there are 1 IDs":   {Network: pair, IDs: []protocol.ID{1}},
		"there are 0 input": {Network: pair, Inputs: []string{}},
		"outside the limit": {Network: pair, IDs: []protocol.ID{1, 1 << 53}},
		"one initiator":     {Network: pair, Initiators: []int{}},
		"initiator 2 is no": {Network: pair, Initiators: []int{2}},
	} {
		if err := setup.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTwoRootsShareOneLinkOfTheTree(t *testing.T) {
	line, _ := topology.NewLine(3)
	setup := election.Setup{Network: line}
	tree := setup.Tree(func(int) protocol.Port { return 0 })
	if want := [][2]int32{{1, 0}, {2, 1}}; !slices.Equal(tree, want) {
		t.Fatalf("got %v, want %v", tree, want)
	}
}
