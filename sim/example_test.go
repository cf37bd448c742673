package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func Example() {
	network, err := topology.NewRing(8)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), &ring.ChangRoberts{}, election.Setup{Network: network}, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ID %d leads after %d messages and %d announcements\n", result.Leader, result.Messages, result.Announcements)
	// Output: ID 1 leads after 36 messages and 8 announcements
}
