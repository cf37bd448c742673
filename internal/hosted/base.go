// Package hosted is what the stores on somebody else's server, etcd and kubernetes, have in
// common: their settings, their readiness, and all of [primus.Store] that can be said in
// terms of views of an election.
package hosted

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/primus-election/primus"
)

// Limits of the settings.
const (
	maxNameLength = 253
	minLease      = time.Second
	maxLease      = 24 * time.Hour
)

// Settings is what a store's options set.
type Settings struct {
	// Name defaults to the host's.
	Name  string
	Lease time.Duration
	// Log defaults to slog.Default.
	Log *slog.Logger
}

// Base is one store's settings, lifetime and readiness.
type Base struct {
	Settings
	// Life ends when the store is closed.
	Life context.Context

	kind    string
	end     context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	heard    time.Time // when the server last answered
	outage   error
	speaking bool               // whether faults are logged
	told     time.Time          // when an outage last was
	refusals map[string]refusal // by what was asked
}

// NewBase checks the settings of a store. Its messages call the server kind.
func NewBase(kind string, s Settings) (b *Base, err error) {
	if s.Name == "" {
		if s.Name, err = os.Hostname(); err != nil {
			return nil, fmt.Errorf("this member needs a name: %w", err)
		}
	}
	if len(s.Name) > maxNameLength || !utf8.ValidString(s.Name) {
		return nil, fmt.Errorf("a member's name must be UTF-8 text of at most %d bytes, not %.300q", maxNameLength, s.Name)
	}
	if s.Lease < minLease || s.Lease > maxLease {
		return nil, fmt.Errorf("a lease on %s must be between %v and %v, not %v", kind, minLease, maxLease, s.Lease)
	}
	if s.Log == nil {
		s.Log = slog.Default()
	}
	b = &Base{Settings: s, kind: kind, refusals: map[string]refusal{}}
	b.Life, b.end = context.WithCancel(context.Background())
	return b, nil
}

// Pace is the time between two renewals, and between two tries of what failed.
func (b *Base) Pace() time.Duration { return b.Lease / 10 }

// Haste is the time before a renewal that failed is tried again.
func (b *Base) Haste() time.Duration { return b.Pace() / 4 }

// Timeout bounds one request, so that a term outlives one that hangs.
func (b *Base) Timeout() time.Duration { return b.Lease / 4 }

// Deadline returns the end of a term whose last successful request was sent at the given
// time: a lease later, less a tenth for drift.
func (b *Base) Deadline(sent time.Duration) time.Duration { return sent + b.Lease - b.Lease/10 }

// Go runs f, for which closing the store waits. Call it only while opening the store,
// within a campaign, or from another such f.
func (b *Base) Go(f func()) { b.running.Go(f) }

// bound returns a context that also ends with the store, and keeps Close waiting until done
// is called.
func (b *Base) bound(ctx context.Context) (_ context.Context, done func(), _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.Life.Err() != nil {
		return nil, nil, primus.ErrClosed
	}
	b.running.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(b.Life, cancel)
	return ctx, func() { stop(); cancel(); b.running.Done() }, nil
}

// blame puts ErrClosed in place of the cancellation that closing the store caused.
func (b *Base) blame(err error) error {
	if b.Life.Err() != nil && errors.Is(err, context.Canceled) {
		return primus.ErrClosed
	}
	return err
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Send reports whether the value was taken before ctx ended.
func Send[V any](ctx context.Context, to chan<- V, value V) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// Resign makes the request that frees a term. If that is lost, a successor is only late,
// unless it says that the job is done: then the job would run again, so it is repeated
// until ctx ends.
func (b *Base) Resign(ctx context.Context, done bool, request func() error) error {
	err := twice(ctx, request)
	for err != nil && done && b.Life.Err() == nil && Sleep(ctx, b.Haste()) {
		err = request()
	}
	return err
}

// twice repeats a request that failed, since the next may reach another server or use a
// fresh connection.
func twice(ctx context.Context, request func() error) error {
	if err := request(); err == nil || ctx.Err() != nil {
		return err
	}
	return request()
}
