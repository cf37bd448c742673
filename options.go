package primus

import (
	"context"
	"log/slog"
	"time"
)

// Option changes how [Run] stands.
type Option func(*runner)

// Advertise gives observers a value, such as the service's address, while this process leads.
func Advertise(value string) Option { return func(r *runner) { r.candidate.Advertise = value } }

// Priority makes this process preferred to those with a lower priority whenever a leader
// is chosen. The default is 0.
func Priority(priority int) Option { return func(r *runner) { r.candidate.Priority = priority } }

// Preempt makes a healthy leader of lower priority hand over to this process.
func Preempt() Option { return func(r *runner) { r.candidate.Preempt = true } }

// Once is for a job that one process should do, such as the same cron line on several
// machines. When the callback returns nil on the leader, Run returns nil in every process
// that stands with Once, without calling theirs. After a quick job the leader keeps its
// term until one lease after its Run began, so that a process that starts a little later
// is among them.
//
// A callback whose context has ended counts as interrupted, and the job is run again. One
// that has finished all the same should return [ErrDone].
func Once() Option { return func(r *runner) { r.candidate.Once = true } }

// Wait makes Run return [ErrWaited] if this process has not led within the limit.
func Wait(limit time.Duration) Option { return func(r *runner) { r.wait = limit } }

// Health makes this process stand only while check succeeds. It is tried once a lease,
// with that time limit, and a leader steps down after three failures in a row.
func Health(check func(context.Context) error) Option { return func(r *runner) { r.check = check } }

// Logger sets where Run says why each term began and ended. The default is [slog.Default].
func Logger(log *slog.Logger) Option { return func(r *runner) { r.log = log } }
