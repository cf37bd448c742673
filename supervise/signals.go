//go:build unix

package supervise

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/term"
)

// handledSignals are caught by the wrapper, which passes them on, and by the guard, which
// only has to survive them. Caught signals, unlike ignored ones, are back to normal in the
// command.
func handledSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH}
	if !signal.Ignored(syscall.SIGHUP) { // It is under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// signalled is the cause of a stop that a signal asked for.
type signalled syscall.Signal

func (s signalled) Error() string { return syscall.Signal(s).String() }

// handleSignal begins the wrapper's exit at the first signal that asks for it, and passes
// every other one on. SIGHUP means "reload" unless the terminal has really gone.
func (w *wrapper) handleSignal(sig syscall.Signal) {
	hungUp := sig == syscall.SIGHUP && w.onTerminal && !hasTerminal()
	stops := hungUp || sig == syscall.SIGTERM || sig == syscall.SIGINT || sig == syscall.SIGQUIT
	switch {
	case stops && w.ctx.Err() == nil:
		w.stop(signalled(sig))
	case w.guard != nil:
		// A terminal would tell the whole group, but a reload is for the main process.
		w.guard.send(order{Signal: sig, ToGroup: stops || sig == syscall.SIGWINCH})
	}
}

// stopSignal returns the signal with which to stop the command now that ctx has ended.
func stopSignal(ctx context.Context) syscall.Signal {
	if sig, ok := errors.AsType[signalled](context.Cause(ctx)); ok {
		return syscall.Signal(sig)
	}
	return syscall.SIGTERM
}

// signalStatus is how shells report death by a signal.
func signalStatus(sig syscall.Signal) int { return 128 + int(sig) }

func hasTerminal() bool {
	return slices.ContainsFunc([]int{syscall.Stdin, syscall.Stdout, syscall.Stderr}, term.IsTerminal)
}
