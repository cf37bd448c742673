//go:build unix

package supervise

import (
	"context"
	"math"
	"syscall"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/clock"
)

// never is later than any reading of the clock, with room to add to it.
const never = time.Duration(math.MaxInt64 / 2)

// neverStarted is the outcome of a term that came as the wrapper was stopping.
var neverStarted = outcome{CutShort: "it was about to start"}

// lead has the guard run the command for one term, and returns once the job's processes
// are all dead. It does not return otherwise, so a job that cannot be killed keeps its term.
func (w *wrapper) lead(ctx context.Context, term primus.Term) outcome {
	if w.guard == nil || ctx.Err() != nil {
		return neverStarted
	}
	if w.job.OnTerm != nil {
		w.job.OnTerm(term)
	}
	renewed, stopping := term.Changed(), ctx.Done()
	deadline := deadlinesOf(term)
	w.guard.send(order{Start: &start{term.Token(), term.Receipt()}, Deadlines: deadline})
	confirmed, graceEnd := deadline.Kill, never
	watch := watchdog{timer: time.NewTimer(never)}
	for {
		watch.expect(min(confirmed, deadline.Kill, graceEnd), (deadline.End-deadline.Kill)/2)
		select {
		case <-renewed:
			if renewed = term.Changed(); !term.Valid() {
				renewed = nil
			}
			deadline = deadlinesOf(term)
			w.guard.send(order{Deadlines: deadline})
		case <-stopping:
			stopping, graceEnd = nil, clock.Now()+min(w.job.Grace, never)
			w.guard.send(order{Stop: stopSignal(ctx)})
		case sig := <-w.signals:
			w.handleSignal(sig.(syscall.Signal))
		case report, alive := <-w.guard.reports:
			if !alive {
				return w.takeOver("the guard died")
			}
			confirmed, w.guard.group = report.Kill, report.Group
			if report.Ended != nil {
				return *report.Ended
			}
		case <-watch.timer.C:
			if watch.late() {
				return w.takeOver("the guard did not act in time")
			}
		}
	}
}

// takeOver does the guard's work of killing the job.
func (w *wrapper) takeOver(reason string) outcome {
	w.dismissGuard()
	return outcome{Status: signalStatus(syscall.SIGKILL), CutShort: reason}
}

// deadlinesOf reads the clock first, so that a pause between the readings errs on the early side.
func deadlinesOf(term primus.Term) *deadlines {
	now := clock.Now()
	end := now + term.Remaining()
	return &deadlines{Stop: end - term.StopMargin(), Kill: end - term.KillMargin(), End: end}
}

// watchdog tells when the guard has overstayed. Its patience starts when it sees that the
// kill is due, so a wrapper that was frozen first reads what the guard did meanwhile.
type watchdog struct {
	timer *time.Timer
	limit time.Duration // 0 until the kill is due
}

// expect sets the timer, given when the guard must kill the job.
func (d *watchdog) expect(kill, patience time.Duration) {
	now := clock.Now()
	if now < kill {
		d.limit = 0
		d.timer.Reset(kill - now)
		return
	}
	if d.limit == 0 {
		d.limit = now + patience
	}
	d.timer.Reset(d.limit - now)
}

// late is asked when the timer fires.
func (d *watchdog) late() bool { return d.limit != 0 }
