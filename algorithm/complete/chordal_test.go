package complete_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/complete"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func ExampleNewChordal() {
	network, err := topology.NewChordal(100)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), complete.NewChordal(100), election.Setup{Network: network}, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ID %d leads after %d messages in %d phases\n", result.Leader, result.Messages, len(result.Stages))
	// Output: ID 1 leads after 200 messages in 2 phases
}
