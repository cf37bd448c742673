//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/proc"
)

// printIdle watches a leader that does no work under each library, at default settings.
func (b *bench) printIdle(ctx context.Context, window time.Duration) error {
	const noWork = "-every=24h"
	var leaders [2]int
	for i, t := range []tool{b.library(group.DefaultLease, noWork), b.raft(noWork)} {
		f, err := b.open(ctx, t)
		if err != nil {
			return err
		}
		defer b.shut(f)
		line, err := f.Log.Last()
		if err != nil {
			return err
		}
		leaders[i] = line.PID
	}
	time.Sleep(warmUp)
	var cpu, rss [2]float64
	before := [2]time.Duration{cpuTime(leaders[0]), cpuTime(leaders[1])}
	time.Sleep(window)
	for i, pid := range leaders {
		cpu[i] = 100 * float64(cpuTime(pid)-before[i]) / float64(window)
		rss[i] = proc.Figures(fmt.Sprintf("/proc/%d/statm", pid))[1] * float64(os.Getpagesize()) / (1 << 20)
	}
	fmt.Printf("\n| idle leader, Go API, defaults, over %v | Primus | hashicorp/raft | ratio | target | met |\n", window)
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	fmt.Printf("| CPU, %% of a core | %.3f | %.3f | %.2f | ratio 2 | %s |\n", cpu[0], cpu[1], cpu[1]/cpu[0], yesOrNo(cpu[1] >= 2*cpu[0]))
	fmt.Printf("| RSS, MiB | %.1f | %.1f | %.2f | ratio 1 | %s |\n", rss[0], rss[1], rss[1]/rss[0], yesOrNo(rss[1] >= rss[0]))
	return nil
}

// cpuTime is from the scheduler's own count, since clock ticks are too coarse for an idle process.
func cpuTime(pid int) (total time.Duration) {
	for _, thread := range proc.Threads(pid) {
		total += time.Duration(proc.Figures(fmt.Sprintf("/proc/%d/task/%d/schedstat", pid, thread))[0])
	}
	return total
}
