//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/internal/rig"
)

// The interfaces.
const (
	goAPI       = "Go API"
	commandLine = "command line"
	overHTTP    = "HTTP"
	inBrowser   = "page"
)

// A feature is run at least minRuns times, and then until one of the other limits is reached.
const (
	minRuns = 3
	maxRuns = 31
	maxTime = 500 * time.Millisecond
)

// suite sets up what some features share, times them, and leaves nothing running.
type suite func(s *site) error

// site is where a suite runs at one scale.
type site struct {
	*rig.Rig
	// scale is 1 for the small inputs, and 10 for the large.
	scale int
	table *table
}

// trial uses a feature once, and returns how long that took.
type trial func(seed uint64) (time.Duration, error)

// time enters a feature's median time in the table. The input is empty for one that has no size.
func (s *site) time(via, feature, input string, try trial) {
	if !s.table.wanted.MatchString(via+" "+feature) || input == "" && s.scale > 1 {
		return
	}
	runtime.GC()
	var times []time.Duration
	for began := time.Now(); len(times) < minRuns || len(times) < maxRuns && time.Since(began) < maxTime; {
		seed := rand.Uint64N(1e9)
		took, err := try(seed)
		if err != nil {
			s.table.failures = append(s.table.failures, fmt.Errorf("%s, %s, %s, seed %d: %w", via, feature, input, seed, err))
			return
		}
		times = append(times, took)
	}
	slices.Sort(times)
	s.table.enter(via, feature, s.scale, figure{input, times[len(times)/2]})
}

// whole returns the trial that times all of a function.
func whole(use func(seed uint64) error) trial {
	return func(seed uint64) (time.Duration, error) {
		began := time.Now()
		err := use(seed)
		return time.Since(began), err
	}
}

// primus runs the command to its end.
func (s *site) primus(args ...string) error {
	_, err := s.Command(append([]string{s.Primus}, args...)...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return fmt.Errorf("%w: %s", err, exit.Stderr)
	}
	return err
}

// count gives a number of things, at this scale, in words.
func (s *site) count(small int, things string) string {
	return humanize.Comma(int64(small*s.scale)) + " " + things
}

// network names a generated network at this scale. A random one has two links a node.
func (s *site) network(generator string, small int) string {
	nodes := small * s.scale
	if generator == "random" {
		return fmt.Sprintf("random:%d,%d", nodes, 2*nodes)
	}
	return fmt.Sprintf("%s:%d", generator, nodes)
}
