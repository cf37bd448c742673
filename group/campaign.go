package group

import (
	"cmp"
	"context"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
)

// seat is this member's one place in an election, from the campaign to the release.
type seat struct {
	grant   *primus.Grant // nil until it is won
	term    lease.Term
	lost    bool
	decided chan struct{} // closed when it is won, or the job is done
	free    chan struct{} // closed when the next campaign may begin
}

// Campaign stands in an election and returns once this member leads. A second campaign in
// the same election waits until the first has ended and its term is released.
func (m *Member) Campaign(ctx context.Context, election string, c primus.Candidate) (*primus.Grant, error) {
	if err := cmp.Or(primus.CheckElection(election), c.Check(), ctx.Err()); err != nil {
		return nil, err
	}
	own := &seat{decided: make(chan struct{}), free: make(chan struct{})}
	for holder := m.sit(election, own, c); holder != own; holder = m.sit(election, own, c) {
		if err := m.await(ctx, holder.free); err != nil {
			return nil, err
		}
	}
	err := m.await(ctx, own.decided)

	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.ctx.Err() != nil:
		err = m.Err()
	case own.grant != nil:
		return own.grant, nil
	case err == nil:
		err = primus.ErrDone
	default:
		m.step(func(out *lease.Out) { m.node.Withdraw(election, out) })
	}
	m.vacate(election)
	return nil, err
}

// await waits for a channel to close, for the caller to give up, or for the store to stop.
func (s *store) await(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}

// sit stands in the election if its seat is free, and returns the seat's holder.
func (s *store) sit(election string, own *seat, c primus.Candidate) *seat {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seats[election] == nil {
		s.seats[election] = own
		s.step(func(out *lease.Out) { s.node.Stand(election, c, out) })
	}
	return s.seats[election]
}

func (s *store) vacate(election string) {
	close(s.seats[election].free)
	delete(s.seats, election)
}

func (s *store) updateSeat(e *lease.Event) {
	switch seat := s.seats[e.Election]; e.Kind {
	case lease.Won:
		receipt := lease.Receipt{Election: e.Election, Term: e.Term}
		seat.term = e.Term
		seat.grant = primus.NewGrant(primus.GrantConfig{
			Election: e.Election, Token: e.Term.Token, Reason: e.Reason, Lease: e.Lease, Deadline: e.Deadline,
			Receipt: receipt.Bytes(),
			Release: func(ctx context.Context, done bool) error { return s.resign(ctx, receipt, done) },
		})
		close(seat.decided)
	case lease.Done:
		close(seat.decided)
	case lease.Extended:
		seat.grant.SetLease(e.Lease)
		seat.grant.Extend(e.Deadline)
	case lease.Yield:
		seat.grant.Yield(e.Reason)
	case lease.Lost:
		seat.grant.Lose(e.Reason)
		seat.lost = true
	}
}

// resign releases this member's own term.
func (s *store) resign(ctx context.Context, receipt lease.Receipt, done bool) error {
	s.mu.Lock()
	lost := s.seats[receipt.Election].lost
	job := s.begin(func(id uint64, out *lease.Out) { s.node.Release(id, receipt, done, out) })
	s.vacate(receipt.Election)
	job.impatient = true // When a whole group is stopped, the last to go should not wait.
	s.mu.Unlock()
	if lost && !done {
		// No majority has answered for a lease, so it would be idle to wait for one now.
		// The machine goes on trying, while the caller stands again or leaves.
		return nil
	}
	return s.wait(ctx, job)
}
