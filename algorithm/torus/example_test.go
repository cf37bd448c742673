package torus_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/torus"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// A lone initiator walks round one square in each stage of the plan.
func Example() {
	network, err := topology.NewTorus(8, 8)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: network, Initiators: []int{20}}
	result, err := sim.Run(context.Background(), torus.NewOriented(8, 8), setup, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(torus.Plan(8, 8))
	fmt.Printf("node %d leads after %d messages\n", result.LeaderNode, result.Messages)
	// Output:
	// [{1 64} {2 40} {2 22} {3 13} {4 8} {4 4} {4 2}]
	// node 20 leads after 80 messages
}
