package storetest

import (
	"context"
	"time"

	"github.com/primus-election/primus"
)

// renewal: a term outlasts its lease, also while its work is stopping, and ends at the release.
func renewal(r *rig) {
	first := r.lead(r.a)
	r.stand(r.b)
	first.cancel()
	r.keeps(first, 2*r.lease)
	if left := first.Remaining(); left > r.lease-r.lease/10 {
		r.Errorf("the term has %v left of a lease of %v, so it allows nothing for drift", left, r.lease)
	}
	first.finish <- nil
	r.returns(first.runner, context.Canceled)
	r.next("b")
}

// contention: members that all want to lead, again and again, do so one at a time.
func contention(r *rig) {
	members := map[string]Member{"a": r.a, "b": r.b, "c": r.c}
	for _, m := range members {
		r.run(m, r.election)
	}
	for range 12 {
		s := r.next("a", "b", "c")
		r.resign(s)
		r.run(members[s.name], r.election)
	}
}

// withdrawal: a cancelled campaign leaves nothing that stands in another's way.
func withdrawal(r *rig) {
	first := r.lead(r.a)
	b := r.stand(r.b)
	r.stand(r.c)
	b.cancel()
	r.returns(b, context.Canceled)
	r.eventually("b is no longer listed", func() bool { return !r.plays(r.a, r.b, primus.RoleCandidate) })
	r.resign(first)
	r.next("c")
}

// separateElections: elections share nothing, even if one's name begins with the other's.
func separateElections(r *rig) {
	r.run(r.a, r.election)
	r.run(r.a, r.election+"0")
	r.run(r.b, r.election+".x")
	terms := []*spell{r.next("a", "b"), r.next("a", "b"), r.next("a", "b")}
	r.resign(terms[0])
	r.undisturbed(terms[1], r.lease/4)
	r.undisturbed(terms[2], 0)
}

// twoCampaigns: a second campaign of one store in one election waits its turn, or is refused.
func twoCampaigns(r *rig) {
	first := r.lead(r.a)
	second := r.run(r.a, r.election)
	r.undisturbed(first, r.lease/2)
	if len(second.result) == 0 {
		r.resign(first)
		r.next("a")
	} else if <-second.result == nil {
		r.Error("the second Run returned nil without having led")
	}
}

// receipt: another process can release a term, and that term only.
func receipt(r *rig) {
	release := func(s *spell) {
		r.Helper()
		if err := r.c.Release(r.bounded(), s.Receipt(), false); err != nil {
			r.Fatalf("Release of term %d: %v", s.Token(), err)
		}
	}
	old := r.lead(r.a)
	r.resign(old)
	current := r.lead(r.a)
	r.stand(r.b)
	release(old)
	for _, bad := range []string{"", "not a receipt"} {
		if r.c.Release(r.bounded(), []byte(bad), false) == nil {
			r.Errorf("Release accepted the receipt %q", bad)
		}
	}
	r.undisturbed(current, r.lease/2)

	r.a.Close()
	release(current)
	successor := r.next("b")
	release(current)
	r.undisturbed(successor, r.lease/2)
}

// closing: Close ends all that the store does, but frees nothing under running work.
func closing(r *rig) {
	first := r.lead(r.a)
	r.run(r.b, r.election+"-other")
	r.next("b")
	waiting := r.run(r.a, r.election+"-other")
	news := r.observe(r.a)
	r.stand(r.b)

	promised := time.Now().Add(first.Remaining())
	if err := r.a.Close(); err != nil {
		r.Errorf("Close: %v", err)
	}
	r.told(first, primus.ErrLost)
	r.returns(waiting, primus.ErrClosed)
	for receive(r, "Observe to end", news) != nil {
		continue
	}
	if r.a.Ready() == nil {
		r.Error("a closed store says that it is ready")
	}
	r.next("b")
	if early := time.Until(promised); early > 0 {
		r.Errorf("b began %v before the closed store's term would have run out", early)
	}
}

// outage: a leader that is cut off stops by itself, says why, and can lead again later.
func outage(r *rig) {
	if r.a.Cut == nil {
		r.Skip("the members cannot be cut off")
	}
	first := r.lead(r.a)
	r.stand(r.b)
	r.a.Cut()
	second := r.next("b")
	r.told(first, primus.ErrLost)
	first.finish <- nil
	r.eventually("Ready reports the outage", func() bool { return r.a.Ready() != nil })
	r.a.Heal()
	r.eventually("a is ready again", func() bool { return r.a.Ready() == nil })
	r.undisturbed(second, r.lease/2)
	r.resign(second)
	r.next("a")
}
