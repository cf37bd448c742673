//go:build unix

package supervise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/primus-election/primus"
)

// restartPause keeps a command that fails at once from spinning, and lets another member
// have the next turn.
const restartPause = time.Second

// errCutShort ends a term whose command was stopped by the guard, or for want of one.
var errCutShort = errors.New("the command was stopped for safety")

// Check says whether the job could be started here. With an error comes the exit status
// that suits it: 127 for a command that is not found, 126 for one that cannot be executed.
func (j Job) Check() (status int, err error) {
	if len(j.Command) == 0 {
		return statusNotFound, errors.New("there is no command to run")
	}
	_, err = exec.LookPath(j.Command[0])
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return cannotRun(j.Command[0], lookup.Err)
	}
	return 0, nil
}

func cannotRun(program string, cause error) (status int, err error) {
	status = statusNotExecutable
	if errors.Is(cause, fs.ErrNotExist) || errors.Is(cause, exec.ErrNotFound) {
		status = statusNotFound
	}
	return status, fmt.Errorf("cannot run %q: %w", program, cause)
}

// Run stands in an election and runs the job's command during each term that it wins.
//
// It returns when the command ends by itself, or when it has been stopped after SIGTERM,
// SIGINT, SIGQUIT or the end of ctx. The status is the command's, or 128 plus the signal
// that killed it, and 0 if it was not running. SIGHUP, SIGUSR1, SIGUSR2 and SIGWINCH are
// only passed on. With an error, the status is as from [Job.Check], or 1.
func Run(ctx context.Context, store primus.Store, election string, job Job) (status int, err error) {
	if status, err := job.Check(); err != nil {
		return status, err
	}
	if os.Getenv(stageVariable) != "" {
		return 1, errors.New("this process was started as a guard, and must call supervise.Guard")
	}
	w := &wrapper{
		store: store, election: election, job: job,
		log:   cmp.Or(job.Logger, slog.Default()),
		terms: make(chan turn), signals: make(chan os.Signal, 16),
		onTerminal: hasTerminal(),
	}
	w.ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	signal.Notify(w.signals, handledSignals()...)
	defer signal.Stop(w.signals)
	if w.children, err = adoptChildren(); err != nil {
		return 1, err
	}
	defer w.children.close()
	if err := w.replaceGuard(); err != nil {
		return 1, err
	}
	defer func() { w.dismissGuard() }()
	return w.serve()
}

// wrapper is one call of Run. One goroutine stands in the election, and hands each term to
// the other, which alone deals with the guard and with signals.
type wrapper struct {
	store    primus.Store
	election string
	job      Job
	log      *slog.Logger
	ctx      context.Context // ends when the wrapper is to exit
	stop     context.CancelCauseFunc
	children *children
	terms    chan turn

	guard      *guardHandle // nil between its dismissal and its replacement
	signals    chan os.Signal
	onTerminal bool
}

// turn is a term on its way to the guard, with the way back for its outcome.
type turn struct {
	ctx     context.Context
	term    primus.Term
	outcome chan<- outcome
}

// serve keeps a guard ready, and lends it to each term, until the standing is over.
func (w *wrapper) serve() (status int, err error) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		status, err = w.stand()
	}()
	var guardErr error
	for {
		if w.guard == nil && w.ctx.Err() == nil {
			if guardErr = w.replaceGuard(); guardErr != nil {
				w.stop(guardErr)
			}
		}
		select {
		case turn := <-w.terms:
			turn.outcome <- w.lead(turn.ctx, turn.term)
		case sig := <-w.signals:
			w.handleSignal(sig.(syscall.Signal))
		case _, alive := <-w.guard.inbox():
			if !alive {
				w.dismissGuard()
				w.log.Warn("the guard died; starting another")
			}
		case <-finished:
			if guardErr != nil {
				return 1, guardErr
			}
			return status, err
		}
	}
}

// stand takes part in the election until the wrapper is to exit.
func (w *wrapper) stand() (status int, err error) {
	for wait := w.job.Wait; ; wait = 0 {
		var last *outcome // of the term that ends the wrapper, unless it restarts
		err := primus.Run(w.ctx, w.store, w.election, func(ctx context.Context, term primus.Term) error {
			result := w.work(ctx, term)
			if result.Unasked || w.ctx.Err() != nil && result != neverStarted {
				last = &result
			}
			if result.Unasked && (ctx.Err() != nil || !term.Valid()) && !w.job.Restart {
				w.stop(nil) // Run would stand again, but the command has had its run.
			}
			return result.err()
		}, w.options(wait)...)

		switch {
		case last != nil && (!w.job.Restart || w.ctx.Err() != nil):
			return last.Status, last.startErr()
		case w.ctx.Err() != nil && w.job.Once:
			return signalStatus(stopSignal(w.ctx)), nil // 0 would say that the job is done.
		case w.ctx.Err() != nil, err == nil && last == nil:
			return 0, nil
		case last != nil:
			select {
			case <-time.After(restartPause):
			case <-w.ctx.Done():
			}
		case !errors.Is(err, errCutShort):
			return 1, err
		}
	}
}

// work returns once the command has run and the term may be released.
func (w *wrapper) work(ctx context.Context, term primus.Term) outcome {
	result := make(chan outcome)
	w.terms <- turn{ctx, term, result}
	if !provesDeath {
		// Whatever escaped gets as long as it would have had after a crash.
		defer time.Sleep(w.store.Lease())
	}
	return <-result
}

func (w *wrapper) options(wait time.Duration) []primus.Option {
	options := append(slices.Clone(w.job.Options), primus.Logger(w.log), primus.Wait(wait))
	if w.job.Once {
		options = append(options, primus.Once())
	}
	if w.job.Health != "" {
		options = append(options, primus.Health(w.checkHealth))
	}
	return options
}

// environment is what the command and the health check start from. systemd's variables are
// addressed to the wrapper, and a token from an outer wrapper would mislead.
func (w *wrapper) environment() []string {
	withheld := []string{"PRIMUS_TOKEN", "PRIMUS_NAME", "PRIMUS_ELECTION", "NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID"}
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(withheld, name)
	})
	return append(inherited, "PRIMUS_NAME="+w.store.Name(), "PRIMUS_ELECTION="+w.election)
}
