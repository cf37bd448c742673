//go:build linux

package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/primus-election/primus/internal/clock"
	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

// underLoad runs one group at its defaults beside a busy loop for each core.
func underLoad(programs rig.Programs) error {
	s, err := newSite(programs, "load", 3)
	if err != nil {
		return err
	}
	defer s.Close()
	if _, err := s.Log.After(rig.Line{}); err != nil {
		return err
	}
	for i := range runtime.NumCPU() {
		if _, err := s.Start(fmt.Sprint("busy", i), "sh", "-c", "while :; do :; done"); err != nil {
			return err
		}
	}
	idleBefore := proc.Figures("/proc/uptime")[1]
	var loads, highest, samples float64
	began := time.Now()
	for ; time.Since(began) < *saturate; time.Sleep(time.Second) {
		load := proc.Figures("/proc/loadavg")[0]
		loads, highest, samples = loads+load, max(highest, load), samples+1
	}
	idle := (proc.Figures("/proc/uptime")[1] - idleBefore) / time.Since(began).Seconds() / float64(runtime.NumCPU())
	ended := clock.Now()
	if _, err := s.Log.Await("work at the end", func(line rig.Line) bool { return line.Time > ended }); err != nil {
		return err
	}
	terms, err := s.Log.Check()
	if err != nil {
		return err
	}
	fmt.Printf("%d changes of leader in %v. The %d cores were %.1f%% busy; the load averaged %.1f and peaked at %.1f.\n",
		terms-1, *saturate, runtime.NumCPU(), 100*(1-idle), loads/samples, highest)
	if terms > 1 {
		return fmt.Errorf("the leader changed:\n%s", s.Output())
	}
	return nil
}
