package tree_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/tree"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func Example() {
	network, err := topology.NewStar(5)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: network, Initiators: []int{3}, MaxWins: true}
	result, err := sim.Run(context.Background(), &tree.Saturation{}, setup, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ID %d leads after %d messages\n", result.Leader, result.Messages)
	// Output: ID 5 leads after 9 messages
}
