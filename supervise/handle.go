//go:build unix

package supervise

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// guardStartLimit is generous because the program may have to come from a slow disk.
const guardStartLimit = time.Minute

// guardHandle is the wrapper's side of a guard.
type guardHandle struct {
	pid     int // of the process that was started, which on Linux becomes the sentinel
	group   int // the command's process group, as last reported
	pipe    *os.File
	orders  chan order
	reports <-chan report
}

// replaceGuard starts a guard and waits until it is ready.
func (w *wrapper) replaceGuard() error {
	guard, err := startGuard()
	if err != nil {
		return fmt.Errorf("starting the guard: %w", err)
	}
	w.guard = guard
	guard.send(order{Setup: &setup{w.job.Command, w.environment(), w.job.Grace, w.job.Once, w.job.StoreConfig}})
	select {
	case ready, alive := <-guard.reports:
		if ready.Warning != "" {
			w.log.Warn("the guard cannot reach the store, so after a crash a successor would wait a lease", "cause", ready.Warning)
		}
		if alive {
			return nil
		}
		err = errors.New("the guard exited as it started")
	case <-time.After(guardStartLimit):
		err = fmt.Errorf("the guard did not start within %v", guardStartLimit)
	}
	w.dismissGuard()
	return err
}

// dismissGuard returns once the guard and all that it started are dead. Only then is its
// pipe closed, for to a guard a closed pipe proves that the wrapper is dead.
func (w *wrapper) dismissGuard() {
	if w.guard == nil {
		return
	}
	warning := time.AfterFunc(w.store.Lease(), func() {
		w.log.Error("some of the job's processes survive SIGKILL; the term is not released until they are gone")
	})
	defer warning.Stop()
	w.children.killJob(w.guard)
	close(w.guard.orders)
	w.guard.pipe.Close()
	go func(reports <-chan report) {
		for range reports { //nolint:revive // Draining lets the reader end.
		}
	}(w.guard.reports)
	w.guard = nil
}

func startGuard() (*guardHandle, error) {
	theirOrders, orders, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirOrders.Close()
	reports, theirReports, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, orders.Close())
	}
	defer theirReports.Close()
	pid, err := startStage(firstStage, theirOrders.Fd(), theirReports.Fd())
	if err != nil {
		return nil, errors.Join(err, orders.Close(), reports.Close())
	}
	g := &guardHandle{pid: pid, pipe: orders, orders: make(chan order, 64), reports: receive[report](reports)}
	go func() {
		encoder := gob.NewEncoder(orders)
		for order := range g.orders {
			_ = encoder.Encode(order) // A dead guard is noticed by the end of its reports.
		}
	}()
	return g, nil
}

// startStage starts this program as a guard, in a new session, with the standard streams
// and then the given descriptors.
func startStage(stage string, descriptors ...uintptr) (pid int, err error) {
	path, err := executable()
	if err != nil {
		return 0, err
	}
	return syscall.ForkExec(path, []string{os.Args[0], GuardCommand}, &syscall.ProcAttr{
		Env:   append(os.Environ(), stageVariable+"="+stage),
		Files: append([]uintptr{0, 1, 2}, descriptors...),
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
}

// send never blocks. A guard that has stopped reading confirms no deadline, and is soon
// dismissed for that.
func (g *guardHandle) send(o order) {
	select {
	case g.orders <- o:
	default:
	}
}

// inbox returns the guard's reports, of which there are none without a guard.
func (g *guardHandle) inbox() <-chan report {
	if g == nil {
		return nil
	}
	return g.reports
}
