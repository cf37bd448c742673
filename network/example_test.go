package network_test

import (
	"context"
	"fmt"
	"log"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/topology"
)

func ExampleRun() {
	eight, err := topology.NewRing(8)
	if err != nil {
		log.Fatal(err)
	}
	setup := election.Setup{Network: eight, MaxWins: true}
	result, err := network.Run(context.Background(), &ring.ChangRoberts{}, setup, network.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Leader, "leads after", result.Messages, "messages and", result.Announcements, "announcements")
	// Output: 8 leads after 15 messages and 8 announcements
}
