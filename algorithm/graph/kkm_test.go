package graph_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/graph"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// Any traversal makes an election. This one walks a tree by always taking the port after the
// one that it came in on, and counts at the origin how many ports it has taken.
func ExampleNewKKM() {
	wallFollower := func(at graph.Visit, taken *int) protocol.Port {
		if *taken++; at.Origin && *taken > at.Degree {
			return protocol.NoPort
		}
		return (at.From + 1) % protocol.Port(at.Degree)
	}
	tree, err := topology.NewTree(20, 1)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: tree, Initiators: []int{7}}
	result, err := sim.Run(context.Background(), graph.NewKKM(wallFollower), setup, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("node %d leads after %d hops\n", result.LeaderNode, result.Messages)
	// Output: node 7 leads after 38 hops
}
