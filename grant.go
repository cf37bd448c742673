package primus

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/primus-election/primus/internal/clock"
)

// Now reads the clock by which stores count terms: the time since the host booted,
// suspend included.
func Now() time.Duration { return clock.Now() }

// GrantConfig describes a term that a store has just won.
type GrantConfig struct {
	Election string
	// Token is above that of every earlier term, and below 2^53.
	Token int64
	// Reason says, for the log, why the election was open: "released by b", for example.
	Reason string
	// Lease is the length of a full grant, which sets how early the work is told to stop.
	Lease time.Duration
	// Deadline is when the term ends without a renewal, by Clock. A store counts it from
	// the time at which it sent its request, and takes off a tenth for drift.
	Deadline time.Duration
	// Receipt is all that [Store.Release] needs to release this term from another process.
	Receipt []byte
	// Release stops the renewals and frees the election, if the term is still this one. It
	// is called once, after the work has stopped, also when the term was lost. With done
	// set, it tells the candidates standing that the job is finished.
	Release func(ctx context.Context, done bool) error
	// Clock defaults to [Now].
	Clock func() time.Duration
}

// Grant is the store's side of a [Term]. Services never need it.
type Grant struct {
	config GrantConfig
	ctx    context.Context // ends when the work must stop
	stop   context.CancelCauseFunc
	lease  atomic.Int64

	mu       sync.Mutex
	deadline time.Duration
	over     bool
	changed  chan struct{} // made on demand, closed at the next change
	warning  *time.Timer
}

// NewGrant begins a term.
func NewGrant(config GrantConfig) *Grant {
	if config.Clock == nil {
		config.Clock = Now
	}
	g := &Grant{config: config, deadline: config.Deadline}
	g.SetLease(config.Lease)
	g.ctx, g.stop = context.WithCancelCause(context.Background())
	g.mu.Lock()
	defer g.mu.Unlock()
	g.warning = time.AfterFunc(g.untilWarning(), g.warn)
	return g
}

// Term returns the service's side of the grant.
func (g *Grant) Term() Term { return Term{g} }

// Extend moves the deadline on after a renewal. It reports false if the term has already
// lapsed, for a lapsed term never resumes.
func (g *Grant) Extend(deadline time.Duration) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.remaining() == 0 {
		return false
	}
	if deadline > g.deadline {
		g.deadline = deadline
		g.warning.Reset(g.untilWarning())
		g.notify()
	}
	return true
}

// SetLease changes the length of a full grant in mid-term, and with it the margins. Without
// that, renewals from voters with a much shorter lease could never outrun the old margin.
func (g *Grant) SetLease(lease time.Duration) { g.lease.Store(int64(lease)) }

func (g *Grant) fullGrant() time.Duration { return time.Duration(g.lease.Load()) }

// Yield asks the work to stop while the term is kept. The store goes on renewing until
// the release.
func (g *Grant) Yield(reason string) { g.stop(fmt.Errorf("%w: %s", ErrYielded, reason)) }

// Lose ends the term at once.
func (g *Grant) Lose(reason string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.end(fmt.Errorf("%w: %s", ErrLost, reason))
}

// Release ends the term and frees the election. The caller vouches that the work has
// stopped. Calls after the first do nothing.
func (g *Grant) Release(ctx context.Context, done bool) error {
	g.mu.Lock()
	g.end(fmt.Errorf("%w: released", ErrYielded))
	release := g.config.Release
	g.config.Release = nil
	g.mu.Unlock()
	if release == nil {
		return nil
	}
	return release(ctx, done)
}

func (g *Grant) end(cause error) {
	g.over = true
	g.warning.Stop()
	g.stop(cause)
	g.notify()
}

func (g *Grant) notify() {
	if g.changed != nil {
		close(g.changed)
		g.changed = nil
	}
}

// remaining returns the time left, and ends the term if there is none.
func (g *Grant) remaining() time.Duration {
	if g.over {
		return 0
	}
	left := g.deadline - g.config.Clock()
	if left <= 0 {
		g.end(fmt.Errorf("%w: it ran out without a renewal", ErrLost))
		return 0
	}
	return left
}

// untilWarning is how long the timer may sleep. Go's timers stand still during suspend,
// so it never sleeps longer than a fifth of a lease; a healthy store renews before then.
func (g *Grant) untilWarning() time.Duration {
	return min(g.deadline-g.Term().StopMargin()-g.config.Clock(), g.fullGrant()/5)
}

func (g *Grant) warn() {
	g.mu.Lock()
	defer g.mu.Unlock()
	left := g.remaining()
	if left == 0 {
		return
	}
	if wait := g.untilWarning(); wait > 0 {
		g.warning.Reset(wait)
		return
	}
	g.stop(fmt.Errorf("%w: not renewed in time, with %v left", ErrLost, left.Round(time.Millisecond)))
	g.warning.Reset(min(left, g.fullGrant()/5))
}
