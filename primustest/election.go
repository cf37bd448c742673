package primustest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/primus-election/primus"
)

// election is one job's state. The cluster's lock guards it.
type election struct {
	cluster  *Cluster
	name     string
	standing []*campaign // oldest first
	term     *term
	heir     *campaign       // chosen by a handover
	reason   string          // why there is no term
	done     int64           // the token of the latest term that finished a job that runs once
	history  []primus.Leader // every change, so that a slow observer misses none
}

// campaign is one call of Campaign. It is over once grant or err is set.
type campaign struct {
	primus.Candidate
	store *Store
	grant *primus.Grant
	err   error
}

// term is the cluster's record of a won campaign, which outlives a lost grant.
type term struct {
	*campaign
	token   int64
	expires time.Duration
	timer   *time.Timer
}

func (e *election) leader() primus.Leader {
	if e.term == nil {
		return primus.Leader{Election: e.name}
	}
	return primus.Leader{Election: e.name, Name: e.term.store.name, Token: e.term.token, Advertise: e.term.Advertise}
}

// settle fills a vacancy, or asks the leader to make way for a preempting candidate.
func (e *election) settle() {
	if e.term != nil {
		if c := e.best(func(c *campaign) bool { return c.Preempt && c.Priority > e.term.Priority }); c != nil {
			e.term.grant.Yield("preempted by " + c.store.name)
		}
		return
	}
	next := e.best(func(c *campaign) bool { return c == e.heir })
	if next == nil {
		next = e.best(func(*campaign) bool { return true })
	}
	e.heir = nil
	if next != nil {
		e.begin(next)
	}
}

// best returns the connected candidate of the highest priority among those that fit, or nil.
func (e *election) best(fits func(*campaign) bool) (best *campaign) {
	for _, c := range e.standing {
		if c.store.fault() == nil && fits(c) && (best == nil || c.Priority > best.Priority) {
			best = c
		}
	}
	return best
}

func (e *election) withdraw(c *campaign) {
	e.standing = slices.DeleteFunc(e.standing, func(other *campaign) bool { return other == c })
}

func (e *election) begin(c *campaign) {
	cluster := e.cluster
	cluster.token++
	t := &term{campaign: c, token: cluster.token, expires: cluster.now() + cluster.lease}
	c.grant = primus.NewGrant(primus.GrantConfig{
		Election: e.name,
		Token:    t.token,
		Reason:   e.reason,
		Lease:    cluster.lease,
		Deadline: t.expires - cluster.lease/10,
		Receipt:  fmt.Appendf(nil, receiptFormat, e.name, t.token),
		Clock:    cluster.now,
		Release: func(_ context.Context, done bool) error {
			return c.store.release(e.name, t.token, done)
		},
	})
	t.timer = time.AfterFunc(cluster.lease/10, func() { e.renew(t) })
	e.withdraw(c)
	e.term = t
	e.history = append(e.history, e.leader())
}

// renew runs ten times a lease for as long as t is the election's term.
func (e *election) renew(t *term) {
	c := e.cluster
	c.change(func() {
		if e.term != t {
			return
		}
		now := c.now()
		if t.store.fault() == nil && t.grant.Extend(now+c.lease-c.lease/10) {
			t.expires = now + c.lease
		}
		if now >= t.expires {
			e.end("the term of "+t.store.name+" ran out", false)
			return
		}
		t.timer.Reset(min(c.lease/10, t.expires-now))
	})
}

// end closes the term. With done set, so it does the campaigns that stand only once.
func (e *election) end(reason string, done bool) {
	e.term.timer.Stop()
	e.term.grant.Lose(reason)
	if done {
		e.done = e.term.token
	}
	e.term, e.reason = nil, reason
	e.history = append(e.history, e.leader())
	for _, c := range slices.Clone(e.standing) {
		if done && c.Once {
			c.err = primus.ErrDone
			e.withdraw(c)
		}
	}
}

// handOver asks the leader to step down for the named candidate, or for any other.
func (e *election) handOver(to string) error {
	if e.term == nil {
		return fmt.Errorf("election %q has no leader to step down", e.name)
	}
	e.heir = e.best(func(c *campaign) bool { return to == "" || c.store.name == to })
	switch {
	case e.heir != nil:
		e.term.grant.Yield("handing over to " + e.heir.store.name)
		return nil
	case to == "":
		return fmt.Errorf("no other candidate stands in election %q", e.name)
	}
	return fmt.Errorf("no candidate named %q stands in election %q", to, e.name)
}
