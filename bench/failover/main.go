//go:build linux

// Command failover times takeovers under Primus and its peers, side by side, and prints a
// Markdown table. It needs etcd, etcdctl and kube-apiserver on PATH.
//
// Each trial starts three fresh candidates, whose leader appends to a log every 2 ms. After
// two seconds and a random delay the leader is struck. The takeover is the time from then to
// the successor's first line; the overlap is how long the old work went on after that line,
// counted from the thaw where the work itself was frozen.
//
// Series that take seconds run together first. Those that take milliseconds run next, and
// take turns, so that no trial starts, ends or strikes while another is being timed.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/primus-election/primus/internal/proc"
)

func main() {
	trials := flag.Int("trials", 24, "trials of each series; below 100 the 99th percentile is the maximum")
	pattern := flag.String("rows", "", "a regular expression for the rows to run, such as '^group' or 'kill|idle'")
	window := flag.Duration("idle", 30*time.Second, "how long to watch an idle leader")
	flag.Parse()
	wanted, err := regexp.Compile(*pattern)
	if err != nil || *trials < 1 || *window <= 0 {
		log.Fatal("-rows must be a regular expression, and -trials and -idle above zero")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, wanted, *trials, *window); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, wanted *regexp.Regexp, trials int, window time.Duration) error {
	began := time.Now()
	b, err := newBench()
	if err != nil {
		return err
	}
	defer b.close()
	rows := slices.DeleteFunc(b.rows(), func(r row) bool { return !wanted.MatchString(r.name) })
	var all []*series
	for _, row := range rows {
		for _, s := range []*series{row.primus, row.peer} {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	for _, brief := range []bool{false, true} {
		if err := b.runAll(ctx, slices.DeleteFunc(slices.Clone(all), func(s *series) bool { return s.brief != brief }), trials); err != nil {
			return err
		}
	}
	load := proc.Figures("/proc/loadavg")[0]
	printRows(rows)
	if wanted.MatchString("group: idle") {
		if err := b.printIdle(ctx, window); err != nil {
			return err
		}
	}
	fmt.Printf("\nTrials a series: %d. Load at their end: %.1f. The run took %v.\n", trials, load, time.Since(began).Round(time.Second))
	return nil
}

// runAll runs series at the same time, each in as many lanes as it asks for.
func (b *bench) runAll(ctx context.Context, all []*series, trials int) error {
	lanes, ctx := errgroup.WithContext(ctx)
	for _, s := range all {
		log.Printf("running %s: %s", s.tool.name, s.fault.name)
		s.results = make([]result, trials)
		for lane := range s.lanes {
			lanes.Go(func() (err error) {
				for i := lane; i < trials; i += s.lanes {
					if s.results[i], err = b.trial(ctx, s); err != nil {
						return fmt.Errorf("%s: %s: %w", s.tool.name, s.fault.name, err)
					}
				}
				return nil
			})
		}
	}
	return lanes.Wait()
}
