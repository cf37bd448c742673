//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// row compares Primus with a peer. Its target is met if the peer's median is at least ratio
// times Primus's, Primus's median is within limit, and no term of Primus's overlapped.
type row struct {
	name         string
	primus, peer *series
	ratio        float64
	limit        time.Duration
}

// series is the trials of one tool under one fault.
type series struct {
	tool    tool
	fault   fault
	brief   bool // a takeover takes milliseconds, so it needs the machine to itself
	lanes   int
	results []result
}

func (b *bench) rows() []row {
	brief := func(t tool, f fault) *series { return &series{tool: t, fault: f, brief: true, lanes: 1} }
	slow := func(t tool, f fault) *series { return &series{tool: t, fault: f, lanes: 3} }
	var (
		etcdctlKilled  = slow(b.etcdctl(), kill)
		etcdctlStopped = brief(b.etcdctl(), stopWithChild)
		toldRaft       = brief(b.raft(), stop)
		pollingRaft    = brief(b.pollingRaft(), stop)
		stopped        = brief(b.library(3*time.Second), stop)
		handedOver     = brief(b.library(3*time.Second), handover)
		raftFrozen     = slow(b.raft(), freeze)
		longLease      = brief(b.wrapper(10*time.Second), kill)
	)
	longLease.lanes = 3 // Its voters wait a lease at each start.
	const slack, etcdSweep = 50 * time.Millisecond, 500 * time.Millisecond
	return []row{
		{"group: kill -9 of the wrapper", brief(b.wrapper(3*time.Second), kill), etcdctlKilled, 100, 0},
		{"group: kill -9 of the wrapper, long lease", longLease, etcdctlKilled, 100, 0},
		{"group: clean stop, Go API", stopped, pollingRaft, 2, 0},
		{"group: clean stop, Go API", stopped, toldRaft, 2, 0},
		{"group: handover, Go API", handedOver, pollingRaft, 2, 0},
		{"group: handover, Go API", handedOver, toldRaft, 2, 0},
		{"group: clean stop, command line", brief(b.wrapper(3*time.Second), stop), etcdctlStopped, 1, 0},
		{"group: frozen host, Go API", slow(b.library(time.Second), freeze), raftFrozen, 2, time.Second + slack},
		{"group: frozen host, command line", slow(b.wrapper(time.Second), freeze), raftFrozen, 2, time.Second + slack},
		{"group: host cut off (peer: frozen)", slow(b.wrapperBehindProxies(time.Second), cutOff), raftFrozen, 2, time.Second + slack},
		{"etcd: kill -9 of the wrapper", brief(b.wrapperOnEtcd(), kill), etcdctlKilled, 50, 0},
		{"etcd: clean stop", brief(b.wrapperOnEtcd(), stop), etcdctlStopped, 1, 0},
		{"etcd: host lost", slow(b.wrapperOnEtcd(), powerCut), slow(b.etcdctl(), powerCut), 0, storeLease + etcdSweep},
		{"kubernetes: kill -9 of the wrapper", brief(b.wrapperOnKubernetes(), kill), slow(b.clientGo(), kill), 50, 0},
		{"kubernetes: clean stop", brief(b.wrapperOnKubernetes(), stop), brief(b.clientGo(), stop), 2, 0},
		{"kubernetes: host lost", slow(b.wrapperOnKubernetes(), powerCut), slow(b.clientGo(), powerCut), 0, storeLease + slack},
	}
}

func printRows(rows []row) {
	if len(rows) == 0 {
		return
	}
	fmt.Println("| fault | Primus | median / p99, ms | overlap | peer | median / p99, ms | overlap | ratio | target | met |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, r := range rows {
		median := r.primus.percentile(50)
		ratio := float64(r.peer.percentile(50)) / float64(median)
		met := ratio >= r.ratio && (r.limit == 0 || median <= r.limit) && !r.primus.overlapped()
		fmt.Printf("| %s | %v | %v | %.1f | %s | %s |\n", r.name, r.primus, r.peer, ratio, r.target(), yesOrNo(met))
	}
}

func (r row) target() string {
	switch {
	case r.limit == 0:
		return fmt.Sprintf("ratio %g", r.ratio)
	case r.ratio == 0:
		return fmt.Sprintf("%d ms", r.limit.Milliseconds())
	}
	return fmt.Sprintf("ratio %g, %d ms", r.ratio, r.limit.Milliseconds())
}

func yesOrNo(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

// String is the series' three cells.
func (s *series) String() string {
	return fmt.Sprintf("%s | %s / %s | %s", s.tool.name, milliseconds(s.percentile(50)), milliseconds(s.percentile(99)), s.overlap())
}

// percentile is by nearest rank.
func (s *series) percentile(p float64) time.Duration {
	var times []time.Duration
	for _, r := range s.results {
		times = append(times, r.takeover)
	}
	slices.Sort(times)
	return times[int(math.Ceil(p/100*float64(len(times))))-1]
}

// overlapped leaves out work that was frozen in the middle of a unit, which no tool can stop.
func (s *series) overlapped() bool {
	return slices.ContainsFunc(s.results, func(r result) bool { return r.unbounded || r.overlap > 0 && !r.onWaking })
}

func (s *series) overlap() string {
	var worst result
	count := 0
	for _, r := range s.results {
		if r.overlap > 0 {
			count++
		}
		if r.overlap > worst.overlap {
			worst = r
		}
	}
	switch {
	case count == 0:
		return "none"
	case worst.unbounded:
		return fmt.Sprintf("unbounded in %d", count)
	case worst.onWaking:
		return fmt.Sprintf("up to %s ms after waking, in %d", milliseconds(worst.overlap), count)
	}
	return fmt.Sprintf("up to %s ms, in %d", milliseconds(worst.overlap), count)
}

func milliseconds(d time.Duration) string {
	ms := d.Seconds() * 1000
	if ms < 100 {
		return fmt.Sprintf("%.2f", ms)
	}
	return fmt.Sprintf("%.0f", ms)
}
