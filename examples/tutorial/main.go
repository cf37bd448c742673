// Command tutorial takes an election of its own through the simulator, the checker and real
// TLS links. It is the code of docs/tutorial.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func main() {
	for _, part := range []func(context.Context) error{simulate, prove, refute, deploy} {
		if err := part(context.Background()); err != nil {
			log.Fatal(err)
		}
	}
}

func ring(nodes int) election.Setup {
	ring, err := topology.NewRing(nodes)
	if err != nil {
		log.Fatal(err)
	}
	return election.Setup{Network: ring, Seed: 1}
}

func simulate(ctx context.Context) error {
	result, err := sim.Run(ctx, &Sweep{}, ring(1000), sim.Options{})
	if err != nil {
		return err
	}
	fmt.Printf("simulated: ID %d leads after %d messages\n", result.Leader, result.Messages)
	return nil
}

func prove(ctx context.Context) error {
	report, err := check.Run(ctx, &Sweep{}, ring(5), check.Options{AllIDs: true, AnyInitiators: true})
	if err != nil {
		return err
	}
	fmt.Printf("proved: %d set-ups, each with %d to %d messages\n", report.Setups, report.Fewest, report.Most)
	return nil
}

func refute(ctx context.Context) error {
	run := catalogue.Run{
		Entry: catalogue.Entry{
			Name: "sweep", Network: topology.Ring, FIFO: true, Winner: catalogue.BestID, Formula: "n²",
			Bound: func(setup *election.Setup, _ []election.Stage) int64 {
				n := int64(setup.Network.Nodes())
				return n * n
			},
			Drivers: catalogue.Bind(&Sweep{}),
		},
		Setup:   ring(2),
		Options: sim.Options{Schedule: sim.Unordered},
	}
	report, err := run.Check(ctx, check.Options{})
	if report.Violation == nil {
		return errors.Join(errors.New("the checker found no fault"), err)
	}
	for _, line := range report.Story {
		fmt.Println(line)
	}
	fmt.Println(report.Violation)
	return nil
}

func deploy(ctx context.Context) error {
	result, err := network.Run(ctx, &Sweep{}, ring(5), network.Options{})
	if err != nil {
		return err
	}
	fmt.Printf("over TLS: ID %d leads after %d messages\n", result.Leader, result.Messages)
	return nil
}
