// Command algorithms times every algorithm of the catalogue in the simulator, through the Go
// API, at about a thousand and a million nodes. One that is always quadratic gets 4,096 in
// place of the million. Arguments name the algorithms to time; the default is all.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/primus-election/primus/bench/internal/measure"
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/topology"
)

// Sizes are 4 to a power, so that each has a hypercube and a square torus.
const smallPower, quadraticPower, largePower = 5, 6, 10

func main() {
	one := flag.String("one", "", "time the named algorithm on this `network`, in this process")
	flag.Parse()
	var err error
	if *one != "" {
		err = timeOne(catalogue.Spec{Algorithm: flag.Arg(0), Topology: *one, Seed: 1})
	} else {
		err = report(flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func report(names []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "algorithm\tnetwork\tmessages\tCPU ms\tns a message\tpeak MiB\tbytes a node")
	for _, entry := range catalogue.All() {
		if len(names) > 0 && !slices.Contains(names, entry.Name) {
			continue
		}
		for _, power := range []int{smallPower, largestPower(entry)} {
			// A process of its own gives each run its own peak of memory.
			network := networkFor(entry, power)
			cost, err := measure.Command(self, "-one", network, entry.Name)
			if err != nil {
				return err
			}
			var messages, nanoseconds int64
			if _, err := fmt.Sscan(cost.Output, &messages, &nanoseconds); err != nil {
				return err
			}
			fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.0f\t%d\t%d\n", entry.Name, network, messages,
				float64(nanoseconds)/1e6, float64(nanoseconds)/float64(messages), cost.Bytes>>20, cost.Bytes>>(2*power))
		}
	}
	return table.Flush()
}

func networkFor(entry catalogue.Entry, power int) string {
	n := 1 << (2 * power)
	switch entry.Network {
	case topology.Hypercube:
		return fmt.Sprintf("hypercube:%d", 2*power)
	case topology.Torus:
		return fmt.Sprintf("torus:%dx%[1]d", 1<<power)
	case topology.General:
		return fmt.Sprintf("random:%d,%d", n, 2*n)
	}
	return fmt.Sprintf("%s:%d", entry.Network, n)
}

// largestPower builds only a small network, since a child's peak of memory starts from this
// process's.
func largestPower(entry catalogue.Entry) int {
	small, err := topology.Generate(networkFor(entry, smallPower), 1)
	if err == nil && entry.Exact && entry.Bound(&election.Setup{Network: small}, nil) >= 1<<(4*smallPower) {
		return quadraticPower
	}
	return largePower
}

// timeOne prints the messages of a run, announcements included, and its CPU time. A short run is
// repeated for a fifth of a second.
func timeOne(spec catalogue.Spec) error {
	ctx := context.Background()
	run, err := catalogue.Prepare(ctx, spec, catalogue.Conditions{})
	if err != nil {
		return err
	}
	var messages, runs int64
	began := measure.CPUTime()
	for ; runs == 0 || measure.CPUTime()-began < 200*time.Millisecond; runs++ {
		result, err := run.Entry.Simulate(ctx, run.Setup, run.Options)
		if err != nil {
			return err
		}
		messages = result.Messages + result.Announcements
	}
	fmt.Println(messages, int64(measure.CPUTime()-began)/runs)
	return nil
}
