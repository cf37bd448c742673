package hypercube_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/hypercube"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func Example() {
	cube, err := topology.NewHypercube(3)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), &hypercube.Oriented{}, election.Setup{Network: cube}, sim.Options{Schedule: sim.Unit})
	if err != nil {
		log.Fatal(err)
	}
	for _, stage := range result.Stages {
		fmt.Printf("stage %d: %d champions, %d messages\n", stage.Stage, stage.Candidates, stage.Messages)
	}
	fmt.Println("leader:", result.Leader)
	// Output:
	// stage 1: 8 champions, 8 messages
	// stage 2: 4 champions, 4 messages
	// stage 3: 2 champions, 2 messages
	// leader: 1
}
