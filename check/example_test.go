package check_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

func Example() {
	ctx := context.Background()
	network, err := topology.NewRing(4)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: network}
	report, err := check.Run(ctx, &ring.ChangRoberts{}, setup, check.Options{AllIDs: true, Unordered: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rings elect with %d to %d messages\n", report.Setups, report.Fewest, report.Most)

	setup.IDs = []protocol.ID{1, 2, 1, 2}
	report, err = check.Run(ctx, &ring.ChangRoberts{}, setup, check.Options{})
	fmt.Printf("after %d steps, %v\n", len(report.Steps), err)
	// Output:
	// 24 rings elect with 7 to 10 messages
	// after 7 steps, two leaders: node 2 (ID 1) and node 0 (ID 1) both lead
}

// Two processes each look whether a lock is free, and then take it.
func ExampleSearch() {
	const looking, taking, holding = 0, 1, 2
	found := check.Search(context.Background(), check.Model[[2]byte, string]{
		Initial: [][2]byte{{looking, looking}},
		Next: func(state [2]byte, visit func(string, [2]byte)) {
			for me, name := range []string{"a", "b"} {
				after := state
				if after[me]++; state[me] == taking {
					visit(name+" takes", after)
				} else if state[me] == looking && state[1-me] != holding {
					visit(name+" looks", after)
				}
			}
		},
		Key: func(key []byte, state [2]byte) []byte { return append(key, state[:]...) },
		Invariant: func(state [2]byte) error {
			if state == [2]byte{holding, holding} {
				return errors.New("both hold the lock")
			}
			return nil
		},
	}, check.Limits{})
	fmt.Printf("%q: %v\n", found.Trace, found.Violation)
	// Output: ["a looks" "b looks" "a takes" "b takes"]: both hold the lock
}
