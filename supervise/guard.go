//go:build unix

package supervise

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/clock"
)

const (
	// guardStage is the value of stageVariable in the guard proper.
	guardStage = "guard"
	// leftoverGrace bounds the grace of what a command leaves behind when it ends by
	// itself: enough to flush a pipe, and little delay for the successor.
	leftoverGrace = time.Second
	// recheck is how often a dying job is looked at. It only backs up SIGCHLD, which does
	// not come when a process is orphaned by the death of one that is not our child.
	recheck = 10 * time.Millisecond
)

// Guard does the work of the process that [Run] starts with [GuardCommand], and returns
// when the program should exit. It calls open ahead of time with [Job.StoreConfig], and uses
// the store only to release the term of a wrapper that has died.
func Guard(open func(storeConfig []byte) (primus.Store, error)) error {
	stage := os.Getenv(stageVariable)
	if stage == "" {
		return errors.New("a guard is started by its wrapper, not by hand")
	}
	os.Unsetenv(stageVariable)
	runtime.GOMAXPROCS(1) // It does one thing at a time, and waking a second thread only adds delay.
	signal.Notify(make(chan os.Signal, 1), handledSignals()...)
	leave, err := becomeGuard(stage)
	if err != nil {
		return err
	}
	g := &guard{reports: gob.NewEncoder(inheritedPipe(reportsFD)), wake: make(chan os.Signal, 1)}
	signal.Notify(g.wake, syscall.SIGCHLD)
	if g.setAlarm, err = newAlarm(g.wake); err != nil {
		return err
	}
	orders := receive[order](inheritedPipe(ordersFD))
	first := <-orders
	if first.Setup == nil {
		return nil // The wrapper is gone already.
	}
	g.setup = *first.Setup
	store, err := open(g.setup.StoreConfig)
	if err != nil {
		g.send(report{Warning: err.Error()})
		store = nil
	} else {
		g.send(report{})
	}
	g.serve(orders)
	defer leave()
	return g.release(store)
}

func inheritedPipe(fd int) *os.File {
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true) // Blocking works too, at the price of a thread.
	return os.NewFile(uintptr(fd), "pipe")
}

// guard is the state of the guard process.
type guard struct {
	setup    setup
	reports  *gob.Encoder
	wake     chan os.Signal // a child has ended, or the alarm has gone off
	setAlarm func(at time.Duration)

	term     start
	deadline deadlines
	job      *tree // nil while none of the job's processes exists
	outcome  outcome
	stop     syscall.Signal // 0 until the job is asked to stop
	graceEnd time.Duration
}

// serve returns when the wrapper is dead, and so is the job.
func (g *guard) serve(orders <-chan order) {
	for orders != nil || g.job != nil {
		select {
		case order, alive := <-orders:
			if alive {
				g.obey(order)
			} else {
				orders = nil
				g.stop, g.graceEnd = syscall.SIGKILL, 0
			}
		case <-g.wake:
		}
		if g.job != nil {
			g.advance()
		}
	}
}

func (g *guard) obey(o order) {
	if o.Deadlines != nil {
		g.deadline = *o.Deadlines
	}
	if o.Start != nil {
		g.start(*o.Start)
	}
	switch {
	case g.job == nil:
	case o.Deadlines != nil:
		g.send(report{Kill: g.deadline.Kill, Group: g.job.group})
	case o.Stop != 0:
		g.beginStop(o.Stop, g.setup.Grace)
	case o.ToGroup:
		g.job.signalGroup(o.Signal)
	case o.Signal != 0:
		g.job.signalMain(o.Signal)
	}
}

func (g *guard) start(term start) {
	g.term, g.outcome, g.stop, g.graceEnd = term, outcome{}, 0, never
	if clock.Now() >= g.deadline.Stop {
		g.send(report{Ended: &outcome{CutShort: "the guard heard of the term too late"}})
		return
	}
	g.setAlarm(g.deadline.Stop)
	environment := append(slices.Clip(g.setup.Environment), "PRIMUS_TOKEN="+strconv.FormatInt(term.Token, 10))
	var err error
	if g.job, err = startTree(g.setup.Command, environment); err != nil {
		status, err := cannotRun(g.setup.Command[0], err)
		g.send(report{Ended: &outcome{Status: status, Unasked: true, StartError: err.Error()}})
	}
}

func (g *guard) beginStop(sig syscall.Signal, grace time.Duration) {
	if g.stop == 0 {
		g.stop, g.graceEnd = sig, clock.Now()+min(grace, never)
	}
}

// advance does what the time and the state of the job call for, and sets the next alarm.
func (g *guard) advance() {
	empty := g.job.reap()
	if g.job.main == 0 && g.stop == 0 {
		g.outcome.Unasked = true
		g.beginStop(syscall.SIGTERM, min(g.setup.Grace, leftoverGrace))
	}
	if empty {
		g.outcome.Status = g.job.status
		g.job = nil
		g.send(report{Ended: &g.outcome})
		return
	}
	now := clock.Now()
	if g.stop == 0 && now < g.deadline.Stop {
		g.setAlarm(g.deadline.Stop)
		return
	}
	if g.stop == 0 {
		g.outcome.CutShort = "the guard heard of no renewal in time"
		g.beginStop(syscall.SIGTERM, g.setup.Grace)
	}
	if kill := min(g.graceEnd, g.deadline.Kill); now < kill {
		g.job.ask(g.stop)
		g.setAlarm(min(kill, now+recheck))
		return
	}
	g.job.kill()
	g.setAlarm(now + recheck)
}

// send ignores failure: the wrapper's death is noticed by the end of its orders.
func (g *guard) send(r report) { _ = g.reports.Encode(r) }

// release frees the last term of a dead wrapper, unless it has run out anyway. If a job that
// is to run once has succeeded, it says so, or the release would start the job again.
func (g *guard) release(store primus.Store) error {
	if !provesDeath || store == nil {
		return nil
	}
	left := g.deadline.End - clock.Now()
	done := g.setup.Once && errors.Is(g.outcome.err(), primus.ErrDone)
	if done {
		left += store.Lease() // After a quick job the wrapper renews without telling the guard.
	}
	if left <= 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), left)
	defer cancel()
	if err := store.Release(ctx, g.term.Receipt, done); err != nil {
		return fmt.Errorf("the wrapper died and its job was killed, but term %d was not released: %w", g.term.Token, err)
	}
	return nil
}
