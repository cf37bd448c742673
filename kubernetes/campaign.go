package kubernetes

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"time"
	"unicode/utf8"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

const (
	// listedLeases is how long a candidate stays listed. It repeats its entry once a lease.
	listedLeases  = 3
	listingJitter = 250 * time.Millisecond
)

// campaign is one call of Campaign, and then its term.
type campaign struct {
	*driver
	primus.Candidate
	election string
	// id is unique, for client-go takes a Lease with its own identity at once.
	id       string
	views    <-chan view
	unfollow context.CancelFunc

	latest view  // its election is empty before the first
	newest int64 // the highest version seen
	done   int64 // state.Done as it first stood
	before predecessor
	wrote  bool      // whether it may have left anything in the Lease
	repeat time.Time // when its entry is due again
}

func (d *driver) Campaign(ctx context.Context, election string, candidate primus.Candidate) (*primus.Grant, error) {
	if !utf8.ValidString(candidate.Advertise) {
		return nil, hosted.Unsupported("on Kubernetes the advertised value must be UTF-8 text")
	}
	c := &campaign{driver: d, Candidate: candidate, election: election, id: d.Name + "_" + rand.Text()}
	c.before = predecessor{id: c.id, lease: d.Lease}
	following, unfollow := context.WithCancel(d.Life)
	c.views, c.unfollow = d.Follow(following, election), unfollow
	grant, err := c.await(ctx)
	if err != nil {
		unfollow()
		c.withdraw(ctx)
	}
	return grant, err
}

func (c *campaign) await(ctx context.Context) (*primus.Grant, error) {
	var retry <-chan time.Time
	for {
		select {
		case v := <-c.views:
			if !c.isNews(v) {
				continue
			}
			c.see(v)
		case <-retry:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		grant, wait, err := c.step(ctx)
		if grant != nil || err != nil {
			return grant, err
		}
		retry = time.After(wait)
	}
}

// isNews reports whether the follower's view is later than what this campaign's own
// requests have shown. A read that found no Lease has no version to tell by.
func (c *campaign) isNews(v view) bool {
	return v.version > c.newest || v.version == 0 && (c.latest.election == "" || c.latest.lease != nil)
}

func (c *campaign) see(v view) {
	if c.latest.election == "" {
		c.done = v.state.Done
	}
	c.before.see(c.latest, v)
	c.latest, c.newest = v, cmp.Or(v.version, c.newest)
}

// step does what the latest view calls for, and says when to look again if nothing changes.
func (c *campaign) step(ctx context.Context) (_ *primus.Grant, wait time.Duration, _ error) {
	v, left := c.latest, c.before.left()
	switch {
	case v.err != nil:
		return nil, 0, v.err
	case c.Once && (v.state.Done > c.done || c.Since > 0 && v.state.Done >= c.Since):
		return nil, 0, primus.ErrDone
	case v.lease == nil:
		return nil, c.create(ctx), nil
	case left == 0:
		grant, wait := c.claim(ctx)
		return grant, wait, nil
	case v.state.Term.Released && !v.foreign():
		return nil, left, nil // Writing now would only get in the heir's way.
	case time.Now().After(c.repeat):
		return nil, c.list(ctx), nil
	}
	return nil, min(left, time.Until(c.repeat)), nil
}

// try makes one write and reports whether it succeeded, and if not, how long to pause.
func (c *campaign) try(ctx context.Context, change *draft) (ok bool, pause time.Duration) {
	c.wrote = true
	v, err := c.write(ctx, change)
	if ok = err == nil; errors.Is(err, errConflict) {
		v, err = c.Read(ctx, c.election)
	}
	if err != nil {
		return false, c.Pace()
	}
	c.see(v)
	return ok, 0
}

// create makes a missing Lease, held by a placeholder. That keeps client-go waiting too,
// and leaves a version by which a claim can prove that nobody has led since.
func (c *campaign) create(ctx context.Context) time.Duration {
	wait := max(c.Lease, c.before.left())
	ok, pause := c.try(ctx, c.latest.edit().acquire(record{Holder: placeholder, Lease: wait}))
	if ok {
		c.repeat = time.Time{}
		c.LogNoRecord(c.election, wait)
	}
	return pause
}

// list enters the candidate among those standing. Rivals that start together would collide
// again and again, so a failure is repeated after a random pause.
func (c *campaign) list(ctx context.Context) time.Duration {
	ok, pause := c.try(ctx, c.latest.edit().stand(c.id, time.Now().Add(listedLeases*c.Lease)))
	if c.repeat = time.Now().Add(c.Lease); !ok {
		c.repeat = time.Now().Add(pause + mathrand.N(listingJitter))
	}
	return 0
}

// claim takes the Lease if it is still as last seen. No other write can succeed on that
// version, and the next term will replace a later one, so it serves as the token.
func (c *campaign) claim(ctx context.Context) (*primus.Grant, time.Duration) {
	token, reason, sent := c.latest.version, c.before.reason, primus.Now()
	ok, pause := c.try(ctx, c.latest.edit().acquire(record{Holder: c.id, Token: token, Lease: c.Lease, Advertise: c.Advertise}))
	if !ok {
		return nil, pause
	}
	holding, stop := context.WithCancel(c.Life)
	t := &term{campaign: c, stop: stop, stopped: make(chan struct{})}
	t.grant = primus.NewGrant(primus.GrantConfig{
		Election: c.election,
		Token:    token,
		Reason:   cmp.Or(reason, hosted.ReasonVacant),
		Lease:    c.Lease,
		Deadline: c.Deadline(sent),
		Receipt:  c.receipt(c.election, c.id),
		Release:  t.release,
	})
	c.Go(func() { t.hold(holding) })
	return t.grant, 0
}

// withdraw removes the candidate's entry, and any claim whose answer was lost. Both would
// expire anyway.
func (c *campaign) withdraw(ctx context.Context) {
	if c.wrote {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Timeout())
		defer cancel()
		_ = c.Release(ctx, c.receipt(c.election, c.id), false)
	}
}
