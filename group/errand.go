package group

import (
	"context"
	"errors"
	"fmt"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/link"
)

// errand is a command that the machine repeats until enough of the group has answered.
type errand struct {
	id     uint64
	over   chan struct{}
	status primus.Status
	err    error
	// impatient is set if the errand is to fail as soon as nobody can be reached.
	impatient bool
}

// begin gives the machine an errand. The caller holds the lock.
func (s *store) begin(start func(id uint64, out *lease.Out)) *errand {
	s.lastErrand++
	job := &errand{id: s.lastErrand, over: make(chan struct{})}
	s.errands[job.id] = job
	s.step(func(out *lease.Out) { start(job.id, out) })
	return job
}

func (s *store) finish(id uint64, status primus.Status, failure string) {
	job := s.errands[id]
	if job == nil {
		return
	}
	if job.status = status; failure != "" {
		job.err = errors.New(failure)
	}
	delete(s.errands, id)
	close(job.over)
}

// failHopeless ends the impatient errands of a store that has no link, and has just failed to reach
// each voter. A command should say so at once, and not when its time is up.
func (s *store) failHopeless() {
	if len(s.links) > 0 || len(s.outages) == 0 {
		return
	}
	for id, job := range s.errands {
		hopeless := job.impatient
		for _, o := range s.outages {
			hopeless = hopeless && o.failedAfter >= id
		}
		if hopeless {
			s.finish(id, primus.Status{}, "")
			job.err = s.withOutages(errors.New("the group cannot be reached"))
		}
	}
}

// wait returns how an errand ended.
func (s *store) wait(ctx context.Context, job *errand) error {
	err := s.await(ctx, job.over)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.errands[job.id] == nil:
		return job.err
	case s.ctx.Err() == nil:
		err = s.withOutages(err)
	}
	delete(s.errands, job.id)
	return err
}

// ask runs an errand in an election to its end.
func (s *store) ask(ctx context.Context, election string, impatient bool, start func(id uint64, out *lease.Out)) (primus.Status, error) {
	if err := primus.CheckElection(election); err != nil {
		return primus.Status{}, err
	}
	s.mu.Lock()
	job := s.begin(start)
	job.impatient = impatient
	s.mu.Unlock()
	s.connect()
	if err := s.wait(ctx, job); err != nil {
		s.do(func(out *lease.Out) { s.node.Cancel(job.id, election, out) })
		return primus.Status{}, err
	}
	return job.status, nil
}

// Status asks every member for its part in an election.
func (s *store) Status(ctx context.Context, election string) (primus.Status, error) {
	status, err := s.ask(ctx, election, s.isClient(), func(id uint64, out *lease.Out) { s.node.Census(id, election, out) })
	for i := range status.Members {
		status.Members[i].Address = s.config.Peers[status.Members[i].Name]
	}
	return status, err
}

// Handover asks the leader to step down in favour of the named candidate, or of any other
// if to is empty, and returns the new leader.
func (s *store) Handover(ctx context.Context, election, to string) (primus.Leader, error) {
	if err := link.CheckName(to); to != "" && err != nil {
		return primus.Leader{}, fmt.Errorf("the successor: %w", err)
	}
	status, err := s.ask(ctx, election, s.isClient(), func(id uint64, out *lease.Out) { s.node.Handover(id, election, to, out) })
	return status.Leader, err
}

// Release ends the term that a [primus.Term.Receipt] names. The caller vouches that its work
// has stopped. It returns once a majority of voters has the news, and waits for no others,
// unless done is set: then every candidate that it knows of must have it too.
func (s *store) Release(ctx context.Context, receipt []byte, done bool) error {
	r, err := lease.ParseReceipt(receipt)
	if err != nil {
		return fmt.Errorf("the receipt: %w", err)
	}
	_, err = s.ask(ctx, r.Election, false, func(id uint64, out *lease.Out) {
		// The machine stops renewing a term of its own without an event, so end it here.
		if seat := s.seats[r.Election]; seat != nil && seat.grant != nil && seat.term == r.Term {
			seat.grant.Lose("it was released by its receipt")
		}
		s.node.Release(id, r, done, out)
	})
	return err
}
