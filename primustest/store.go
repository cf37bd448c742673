package primustest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/primus-election/primus"
)

// ErrDisconnected is what a store reports between [Store.Disconnect] and [Store.Reconnect].
var ErrDisconnected = errors.New("disconnected by the test")

const receiptFormat = "primustest %q %d"

// Store is one member of a [Cluster].
type Store struct {
	cluster *Cluster
	name    string

	// The cluster's lock guards these.
	disconnected, closed bool
}

var _ primus.Store = (*Store)(nil)

// Disconnect begins an outage for this member. Its terms run out unrenewed and cannot be
// released, it wins nothing, and its observers hear nothing.
func (s *Store) Disconnect() { s.cluster.change(func() { s.disconnected = true }) }

// Reconnect ends the outage.
func (s *Store) Reconnect() { s.cluster.change(func() { s.disconnected = false }) }

// Campaign implements [primus.Store]. Among equal priorities, the longest standing wins.
func (s *Store) Campaign(ctx context.Context, name string, candidate primus.Candidate) (*primus.Grant, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var e *election
	c := &campaign{Candidate: candidate, store: s}
	s.cluster.change(func() {
		e = s.cluster.election(name)
		if c.Once && c.Since > 0 && c.Since <= e.done {
			c.err = primus.ErrDone
			return
		}
		e.standing = append(e.standing, c)
	})
	err := s.await(ctx, func() bool { return c.grant != nil || c.err != nil })
	if err == nil {
		return c.grant, c.err
	}
	s.cluster.change(func() {
		e.withdraw(c)
		if e.term != nil && e.term.campaign == c { // It won as it was giving up.
			e.end("released by "+s.name, false)
		}
	})
	return nil, err
}

// Observe implements [primus.Store].
func (s *Store) Observe(ctx context.Context, name string) iter.Seq2[primus.Leader, error] {
	return func(yield func(primus.Leader, error) bool) {
		var news []primus.Leader
		seen := -1
		hear := func() bool {
			if s.disconnected {
				return false
			}
			e := s.cluster.election(name)
			if news = []primus.Leader{e.leader()}; seen >= 0 {
				news = e.history[seen:]
			}
			seen = len(e.history)
			return len(news) > 0
		}
		for {
			if err := s.await(ctx, hear); err != nil {
				if ctx.Err() == nil {
					yield(primus.Leader{}, err)
				}
				return
			}
			for _, leader := range news {
				if !yield(leader, nil) {
					return
				}
			}
		}
	}
}

// Status implements [primus.Store]. It lists the open members in the order of joining.
func (s *Store) Status(_ context.Context, name string) (primus.Status, error) {
	s.cluster.mu.Lock()
	defer s.cluster.mu.Unlock()
	if err := s.fault(); err != nil {
		return primus.Status{}, err
	}
	e := s.cluster.election(name)
	status := primus.Status{Leader: e.leader()}
	for _, other := range s.cluster.stores {
		if other.closed {
			continue
		}
		member := primus.Member{Name: other.name, Role: primus.RoleWitness}
		if e.term != nil && e.term.store == other {
			member.Role, member.Priority = primus.RoleLeader, e.term.Priority
		} else if i := slices.IndexFunc(e.standing, func(c *campaign) bool { return c.store == other }); i >= 0 {
			member.Role, member.Priority = primus.RoleCandidate, e.standing[i].Priority
		}
		status.Members = append(status.Members, member)
	}
	return status, nil
}

// Handover implements [primus.Store].
func (s *Store) Handover(ctx context.Context, name, to string) (leader primus.Leader, err error) {
	var e *election
	var old primus.Leader
	stays := false
	s.cluster.change(func() {
		e = s.cluster.election(name)
		old = e.leader()
		stays = to != "" && old.Name == to
		if err = s.fault(); err == nil && !stays {
			err = e.handOver(to)
		}
	})
	if err != nil {
		return primus.Leader{}, err
	}
	err = s.await(ctx, func() bool {
		leader = e.leader()
		return stays || leader.Token > old.Token
	})
	return leader, err
}

// Release implements [primus.Store].
func (s *Store) Release(_ context.Context, receipt []byte, done bool) error {
	var name string
	var token int64
	if _, err := fmt.Sscanf(string(receipt), receiptFormat, &name, &token); err != nil {
		return fmt.Errorf("not a receipt of primustest: %w", err)
	}
	return s.release(name, token, done)
}

func (s *Store) release(name string, token int64, done bool) (err error) {
	s.cluster.change(func() {
		if s.disconnected {
			err = ErrDisconnected
		} else if e := s.cluster.election(name); e.term != nil && e.term.token == token {
			e.end("released by "+e.term.store.name, done)
		}
	})
	return err
}

// Name implements [primus.Store].
func (s *Store) Name() string { return s.name }

// Lease implements [primus.Store].
func (s *Store) Lease() time.Duration { return s.cluster.lease }

// Ready implements [primus.Store].
func (s *Store) Ready() error {
	s.cluster.mu.Lock()
	defer s.cluster.mu.Unlock()
	return s.fault()
}

// Close implements [primus.Store].
func (s *Store) Close() error {
	s.cluster.change(func() {
		s.closed = true
		for _, e := range s.cluster.elections {
			if e.term != nil && e.term.store == s {
				e.term.grant.Lose(primus.ErrClosed.Error())
			}
		}
	})
	return nil
}

func (s *Store) fault() error {
	switch {
	case s.closed:
		return primus.ErrClosed
	case s.disconnected:
		return ErrDisconnected
	}
	return nil
}

// await calls done under the cluster's lock, at every change, until it reports true.
func (s *Store) await(ctx context.Context, done func() bool) error {
	for {
		s.cluster.mu.Lock()
		closed, changed := s.closed, s.cluster.changed
		finished := !closed && done()
		s.cluster.mu.Unlock()
		switch {
		case closed:
			return primus.ErrClosed
		case finished:
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
