// Package supervise keeps a command running while, and only while, this process leads.
//
// The process that calls [Run] is the wrapper: it holds the term. Ahead of time it starts a
// guard, which is the same program in a session of its own, and the guard starts the
// command. The guard knows each deadline, so it stops the command in time whatever becomes
// of the wrapper; if the guard fails, the wrapper does its work.
//
// Promised on Linux: every process that descends from the command is dead before the term
// is released, and has been sent SIGKILL before an unrenewed term ends. That proof is what
// lets the guard release the term of a killed wrapper at once.
//
// Not promised: anything about work that the command hands to another daemon, processes
// that this user may not signal, or a host that is frozen as a whole. Those need the fencing
// token. On macOS only the command's process group is stopped, so no term is released
// early. On Windows, Run refuses.
//
// The caller's duties:
//
//  1. Call [Guard], and nothing else, when the program's first argument is [GuardCommand].
//  2. Call Run only once at a time. It handles the process's signals, and takes any new
//     child process outside this process's session for a part of the job.
package supervise

import (
	"log/slog"
	"time"

	"github.com/primus-election/primus"
)

// GuardCommand is the only argument with which [Run] starts this program as a guard.
const GuardCommand = "guard"

// DefaultGrace is a usual value for [Job.Grace].
const DefaultGrace = 10 * time.Second

// Job says what to run and how.
type Job struct {
	// Command is the program and its arguments. It shares this process's standard streams
	// and environment, and also gets PRIMUS_TOKEN, PRIMUS_NAME and PRIMUS_ELECTION.
	Command []string
	// Grace is the time between SIGTERM and SIGKILL while the term is kept. With 0 the
	// command is killed at once.
	Grace time.Duration
	// Restart stands again, after a pause, when the command ends by itself.
	Restart bool
	// Once and Wait are [primus.Once] and [primus.Wait].
	Once bool
	Wait time.Duration
	// Health is a shell command to use as the check of [primus.Health], if not empty.
	Health string
	// Options are further options for [primus.Run], such as [primus.Priority].
	Options []primus.Option
	// StoreConfig is what the function given to [Guard] needs to open the same store. It
	// travels through a pipe, so it may hold secrets.
	StoreConfig []byte
	// OnTerm, if set, is told of each term as the command is started. It must not block.
	OnTerm func(primus.Term)
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// The statuses with which shells report a command that could not be started.
const (
	statusNotExecutable = 126
	statusNotFound      = 127
)
