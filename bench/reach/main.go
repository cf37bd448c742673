// Command reach finds, for each algorithm, the largest network that the checker proves
// within a limit of CPU time on one core. It prints the table in docs/checking.md, or the
// rows of the algorithms that it is given.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/bench/internal/measure"
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/topology"
)

func main() {
	limit := flag.Duration("cpu", time.Second, "the CPU time for one check")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	fmt.Println("| algorithm | one order of IDs | states | every order, any initiators | states |")
	fmt.Println("| --- | --- | --- | --- | --- |")
	for _, entry := range catalogue.All() {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), entry.Name) {
			continue
		}
		one, every := largest(entry, "random", "all", *limit), largest(entry, "all", "any", *limit)
		if strings.HasPrefix(one, "none") {
			one = strings.Replace(largest(entry, "random", "one", *limit), " |", ", one initiator |", 1)
		}
		fmt.Printf("| `%s` | %s | %s |\n", entry.Name, one, every)
	}
}

// ladder returns networks of one kind, each larger than the one before.
func ladder(kind topology.Kind) (networks []string) {
	sizes := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 25, 32, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000}
	for _, size := range sizes {
		switch kind {
		case topology.Torus:
			networks = append(networks, fmt.Sprintf("torus:%dx%d", 3+(size-1)/2, 3+size/2))
		case topology.General:
			networks = append(networks, fmt.Sprint("complete:", size))
		default:
			networks = append(networks, fmt.Sprint(kind, ":", size))
		}
	}
	return networks
}

// largest climbs the ladder until a check is cut short, and returns two cells of the table.
func largest(entry catalogue.Entry, ids, initiators string, limit time.Duration) string {
	cells := "none | "
	for _, network := range ladder(entry.Network) {
		report, err := prove(catalogue.Spec{Algorithm: entry.Name, Topology: network, IDs: ids, Initiators: initiators, Seed: 1}, limit)
		if errors.Is(err, check.ErrIncomplete) {
			break
		} else if err != nil {
			log.Fatalf("%s on %s: %v", entry.Name, network, err)
		}
		rounds := ""
		if report.Rounds > 0 {
			rounds = fmt.Sprintf(", %d rounds", report.Rounds)
		}
		cells = fmt.Sprintf("`%s`%s | %s", network, rounds, humanize.Comma(report.States))
	}
	return cells
}

func prove(spec catalogue.Spec, limit time.Duration) (catalogue.CheckReport, error) {
	runtime.GC()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var options check.Options
	spec.Widen(&options)
	run, err := catalogue.Prepare(ctx, spec, catalogue.Conditions{})
	if err != nil {
		return catalogue.CheckReport{}, err
	}
	began := measure.CPUTime()
	options.Progress = func(check.Progress) {
		if measure.CPUTime()-began > limit {
			cancel()
		}
	}
	return run.Check(ctx, options)
}
