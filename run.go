package primus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"
)

// ErrWaited is returned by [Run] when the time given to [Wait] has passed without a term.
var ErrWaited = errors.New("gave up waiting to lead")

// Run stands in an election and calls work each time that this process leads, never twice
// at once. The context given to work ends before anyone else can lead, and
// [context.Cause] says why. Until work has returned the term is renewed, and only then is
// it released.
//
// When a term is lost or handed over, Run stands again. It returns when work returns
// unasked, with work's result; when ctx ends, with work's error if that is more than the
// cancellation, and otherwise ctx's; or when the store refuses the campaign.
func Run(ctx context.Context, store Store, election string, work func(context.Context, Term) error, options ...Option) error {
	r := runner{store: store, election: election, work: work, log: slog.Default(), began: time.Now()}
	for _, option := range options {
		option(&r)
	}
	if err := cmp.Or(CheckElection(election), r.candidate.Check()); err != nil {
		return err
	}
	r.log = r.log.With("election", election)
	if r.check != nil {
		r.health = watchHealth(ctx, r.check, store.Lease(), r.log)
		defer r.health.close()
	}
	if r.check != nil && r.candidate.Once {
		watching, stop := context.WithCancel(ctx)
		defer stop()
		go r.noteFirstTerm(watching)
	}
	for {
		grant, err := r.campaign(ctx)
		if errors.Is(err, ErrDone) {
			r.log.Info("the job was done by another member")
			return nil
		}
		if err != nil {
			return err
		}
		r.wait = 0 // It bounds the wait for the first term only.
		r.since.CompareAndSwap(0, grant.config.Token)
		if again, err := r.lead(ctx, grant); !again {
			return err
		}
	}
}

// runner is one call of Run.
type runner struct {
	store     Store
	election  string
	work      func(context.Context, Term) error
	candidate Candidate
	wait      time.Duration
	check     func(context.Context) error
	log       *slog.Logger

	began  time.Time
	health *health
	since  atomic.Int64 // for [Candidate.Since]
}

// noteFirstTerm lets a process that is unhealthy, and so does not stand, find out later that
// the job was done meanwhile.
func (r *runner) noteFirstTerm(ctx context.Context) {
	for leader := range r.store.Observe(ctx, r.election) {
		if leader.Token > 0 {
			r.since.CompareAndSwap(0, leader.Token)
			return
		}
	}
}

// campaign stands whenever this process is healthy, until it wins.
func (r *runner) campaign(ctx context.Context) (*Grant, error) {
	waiting := ctx
	if r.wait > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, r.wait)
		defer cancel()
	}
	for waiting.Err() == nil {
		standing, withdraw := r.health.whileHealthy(waiting)
		if standing.Err() != nil {
			withdraw()
			continue
		}
		candidate := r.candidate
		candidate.Since = r.since.Load()
		grant, err := r.store.Campaign(standing, r.election, candidate)
		withdrawn := standing.Err() != nil
		withdraw()
		if err == nil || !withdrawn || errors.Is(err, ErrDone) {
			return grant, err
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := r.store.Ready(); err != nil {
		return nil, fmt.Errorf("%w after %v: %w", ErrWaited, r.wait, err)
	}
	return nil, fmt.Errorf("%w after %v", ErrWaited, r.wait)
}

// lead does the work for one term, releases it, and reports whether to stand again.
func (r *runner) lead(ctx context.Context, grant *Grant) (again bool, err error) {
	term := grant.Term()
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(grant.ctx, func() { stop(context.Cause(grant.ctx)) })()
	defer r.health.whenFailing(grant.Yield)()
	// After a panic nobody vouches for the work, so the term is left to run out.
	defer grant.Lose("the work panicked")

	// A term can be all but over on arrival, if the process was frozen as it won.
	if term.Remaining() <= term.StopMargin() {
		grant.Lose("it was won too late to use")
	}
	if ctx.Err() == nil && grant.ctx.Err() == nil {
		r.log.Info("term began", "token", term.Token(), "reason", grant.config.Reason)
		err = r.work(working, term)
	}

	term.Remaining() // Ends the term now if it ran out during a suspend.
	cause := context.Cause(grant.ctx)
	switch {
	case errors.Is(err, ErrDone):
	case ctx.Err() != nil:
		r.release(ctx, grant, false, "asked to stop", err)
		if err == nil || errors.Is(err, context.Canceled) {
			err = ctx.Err()
		}
		return false, err
	case cause != nil:
		r.release(ctx, grant, false, cause.Error(), err)
		return true, nil
	case err != nil:
		r.release(ctx, grant, false, "the work failed", err)
		return false, err
	}
	if r.candidate.Once {
		select {
		case <-time.After(r.store.Lease() - time.Since(r.began)):
		case <-working.Done():
		}
	}
	r.release(ctx, grant, r.candidate.Once, "the work finished", nil)
	return false, nil
}

// release frees the election first and logs afterwards, so that a slow log never delays
// the successor.
func (r *runner) release(ctx context.Context, grant *Grant, done bool, reason string, workErr error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.store.Lease()/2)
	defer cancel()
	err := grant.Release(ctx, done)
	log := r.log.With("token", grant.config.Token)
	if workErr != nil && !errors.Is(workErr, context.Canceled) {
		log = log.With("error", workErr)
	}
	log.Info("term ended", "reason", reason)
	if err != nil {
		log.Warn("the term was not released, so a successor waits for it to run out", "cause", err)
	}
}
