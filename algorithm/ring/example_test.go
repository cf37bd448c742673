package ring_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func Example() {
	network, err := topology.NewRing(8)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: network, IDs: []protocol.ID{1, 5, 3, 6, 2, 7, 4, 8}}
	result, err := sim.Run(context.Background(), &ring.Franklin{}, setup, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, stage := range result.Stages {
		fmt.Printf("%d of %d survive\n", stage.Survivors, stage.Candidates)
	}
	// Output:
	// 4 of 8 survive
	// 2 of 4 survive
	// 1 of 2 survive
	// 1 of 1 survive
}
