//go:build linux

package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/primus-election/primus/internal/clock"
	"github.com/primus-election/primus/internal/rig"
)

// storm is the faults of one site.
type storm struct {
	*site
	random  *rand.Rand
	total   *atomic.Int64 // takeovers, over all sites
	struck  map[string]int
	thaws   []waking
	journal *log.Logger
	verdict verdict
}

// waking is when a frozen host went on.
type waking struct {
	name string
	time time.Duration
}

// verdict is what the log has shown so far.
type verdict struct{ takeovers, lines, stale int }

// rage runs rounds until there have been enough takeovers, and checks the log as it goes.
func (s *storm) rage() error {
	defer s.Close()
	journal, err := os.Create(filepath.Join(s.Dir, "faults.log"))
	if err != nil {
		return err
	}
	defer journal.Close()
	s.journal = log.New(journal, "", log.Ltime|log.Lmicroseconds)
	for round := 1; s.total.Load() < int64(*takeovers); round++ {
		leader, err := s.awaitLeader()
		if err != nil {
			return err
		}
		if err := s.round(leader); err != nil {
			return err
		}
		if round%10 == 0 {
			if err := s.check(); err != nil {
				return err
			}
		}
	}
	if _, err := s.awaitLeader(); err != nil {
		return err
	}
	return s.check()
}

// awaitLeader starts every member that has exited, and demands fresh work.
func (s *storm) awaitLeader() (leader *host, err error) {
	now := clock.Now()
	var last rig.Line
	timeout := rig.Await("a leader to return", func() bool {
		for _, h := range s.hosts {
			if err == nil && !s.Member(h.name).Running() {
				err = s.start(h)
			}
		}
		if err == nil {
			last, err = s.Log.Last()
		}
		return err != nil || last.Time > now
	})
	if timeout != nil || err != nil {
		return nil, cmp.Or(err, timeout)
	}
	return s.hosts[slices.IndexFunc(s.hosts, func(h *host) bool { return h.name == last.Name })], nil
}

// round strikes the leader and perhaps, before or after it, other hosts. Then it heals them.
func (s *storm) round(leader *host) error {
	victims := []*host{leader}
	for _, h := range s.hosts {
		if h != leader && s.random.IntN(5) == 0 {
			victims = slices.Insert(victims, s.random.IntN(len(victims)+1), h)
		}
	}
	var heals []func() error
	for _, h := range victims {
		s.pause(*lease / 2)
		f := faults[s.random.IntN(len(faults))]
		s.journal.Printf("%v: %s: %s", clock.Now(), h.name, f.name)
		s.struck[f.name]++
		heal, err := f.strike(s, h, s.Member(h.name))
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		if heal != nil {
			heals = append(heals, heal)
		}
	}
	s.pause(2 * *lease)
	s.journal.Printf("%v: healing", clock.Now())
	for _, heal := range heals {
		if err := heal(); err != nil {
			return err
		}
	}
	return nil
}

func (s *storm) pause(longest time.Duration) {
	time.Sleep(time.Duration(s.random.Int64N(int64(longest))))
}

// check judges the whole log. It sets aside only what a frozen host wrote within a lease of
// waking under a token that had been passed.
func (s *storm) check() error {
	all, err := s.Log.Lines()
	if err != nil {
		return err
	}
	var lines []rig.Line
	var highest int64
	for _, line := range all {
		highest = max(highest, line.Token)
		if line.Token == highest || !slices.ContainsFunc(s.thaws, func(w waking) bool {
			return w.name == line.Name && line.Time >= w.time && line.Time < w.time+*lease
		}) {
			lines = append(lines, line)
		}
	}
	terms, err := rig.Check(lines)
	now := verdict{takeovers: terms - 1, lines: len(lines), stale: len(all) - len(lines)}
	total := s.total.Add(int64(now.takeovers - s.verdict.takeovers))
	s.verdict = now
	log.Printf("%d takeovers", total)
	return err
}
