package storetest

import (
	"errors"
	"time"

	"github.com/primus-election/primus"
)

// handover: leadership goes where it is sent, once the old leader's work has stopped.
func handover(r *rig) {
	move := func(from *spell, to string, want ...string) *spell {
		r.Helper()
		ctx, answer := r.bounded(), make(chan primus.Leader, 1)
		r.running.Go(func() {
			leader, err := r.b.Handover(ctx, r.election, to)
			if err != nil {
				r.Errorf("Handover to %q: %v", to, err)
			}
			answer <- leader
		})
		r.told(from, primus.ErrYielded)
		r.keeps(from, r.lease/4)
		from.finish <- nil
		next := r.next(want...)
		if got := receive(r, "Handover to return", answer); got.Name != next.name || got.Token != next.Token() {
			r.Errorf("Handover returned %+v, but %s leads with token %d", got, next.name, next.Token())
		}
		return next
	}
	first := r.lead(r.a)
	r.stand(r.b)
	r.stand(r.c)
	second := move(first, "c", "c")
	r.eventually("a and b stand", func() bool {
		return r.plays(r.c, r.a, primus.RoleCandidate) && r.plays(r.c, r.b, primus.RoleCandidate)
	})
	r.undisturbed(move(second, "", "a", "b"), r.lease/4)
}

// handoverRefused: a handover that nobody can take up leaves the leader alone.
func handoverRefused(r *rig) {
	first := r.lead(r.a)
	for _, to := range []string{"", "c", "stranger"} {
		ctx := r.bounded()
		if leader, err := r.b.Handover(ctx, r.election, to); err == nil || ctx.Err() != nil {
			r.Errorf("Handover to %q, who does not stand, gave %+v, %v; want a refusal", to, leader, err)
		}
	}
	if leader, err := r.b.Handover(r.bounded(), r.election, "a"); err != nil || leader.Token != first.Token() {
		r.Errorf("Handover to the leader gave %+v, %v; want its present term", leader, err)
	}
	r.undisturbed(first, r.lease/4)
}

// once: a finished job sends home those who stood for it once, and nobody else.
func once(r *rig) {
	first := r.lead(r.a, primus.Once())
	b := r.stand(r.b, primus.Once())
	r.stand(r.c)
	r.resign(first)
	r.returns(b, nil)
	r.resign(r.next("c"))
	r.lead(r.b, primus.Once()) // It stands after the job was done, so this is a new job.
}

// onceAfterFailure: a job that failed is not done.
func onceAfterFailure(r *rig) {
	first := r.lead(r.a, primus.Once())
	r.stand(r.b, primus.Once())
	failure := errors.New("the job failed")
	first.finish <- failure
	r.returns(first.runner, failure)
	r.next("b")
}

// onceByReceipt: another process can say that a dead holder had finished the job.
func onceByReceipt(r *rig) {
	first := r.lead(r.a, primus.Once())
	b := r.stand(r.b, primus.Once())
	r.a.Close()
	if err := r.c.Release(r.bounded(), first.Receipt(), true); err != nil {
		r.Fatal(err)
	}
	r.returns(b, nil)
}

// onceWhileAway: a leader that lost its term, and is slow to stand again, does not repeat
// the job that its successor has finished meanwhile.
func onceWhileAway(r *rig) {
	first := r.lead(r.a, primus.Once())
	r.stand(r.b, primus.Once())
	if err := r.a.Release(r.bounded(), first.Receipt(), false); err != nil {
		r.Fatal(err)
	}
	if first.Valid() {
		r.Error("the term of a is valid after its own store has released it")
	}
	receive(r, "the term of a to end", first.ctx.Done())
	r.resign(r.next("b"))
	time.Sleep(r.lease / 4)
	r.resign(first)
}

// priority: the preferred candidate is next, but does not unseat the leader.
func priority(r *rig) {
	if r.config.RefusesPriority {
		r.returns(r.run(r.a, r.election, primus.Priority(1)), errors.ErrUnsupported)
		return
	}
	first := r.lead(r.a)
	r.stand(r.b, primus.Priority(1))
	r.stand(r.c, primus.Priority(2))
	r.undisturbed(first, r.lease)
	r.resign(first)
	r.next("c")
}

// preempt: only a candidate of higher priority unseats the leader.
func preempt(r *rig) {
	if r.config.RefusesPriority {
		r.returns(r.run(r.a, r.election, primus.Preempt()), errors.ErrUnsupported)
		return
	}
	first := r.lead(r.a, primus.Priority(1))
	r.stand(r.b, primus.Priority(1), primus.Preempt())
	r.undisturbed(first, r.lease/2)
	r.run(r.c, r.election, primus.Priority(2), primus.Preempt())
	r.told(first, primus.ErrYielded)
	r.keeps(first, r.lease/4)
	first.finish <- nil
	r.next("c")
}
