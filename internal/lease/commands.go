package lease

import (
	"slices"

	"github.com/primus-election/primus"
)

// Stand makes a member a candidate, until [Won], [Done] or [Node.Withdraw]. A node has one
// candidacy or term in an election at a time: Stand does nothing during either, nor between
// [Lost] and the release. The caller checks names and values against the limits of package
// primus, here and in every command.
func (n *Node) Stand(election string, c primus.Candidate, out *Out) {
	n.do(out, func(s *step) {
		if e := s.election(election); e.phase == idle && !s.isClient() {
			e.phase, e.wish, e.since = standing, c, s.now
			e.bid = bid{openedAt: never, sendAt: s.now + beat(s.lease), surveyedAt: s.now}
			// The next vote tells a live leader as much, and spares a large group n² messages.
			e.survey = s.crowd() == 0 || s.now >= e.leader.doubtAt
			s.leaveIfDone(e, false)
		}
	})
}

// Withdraw ends a candidacy, and gives up any claim. It does nothing to a term.
func (n *Node) Withdraw(election string, out *Out) {
	n.do(out, func(s *step) { s.withdraw(s.election(election)) })
}

// Watch has [Changed] report the election's leader as soon as it is known, even if the
// election was watched already, and then every change until [Node.Unwatch].
func (n *Node) Watch(election string, out *Out) {
	n.do(out, func(s *step) {
		e := s.election(election)
		e.watched, e.shown = true, unknown
		if !slices.ContainsFunc(e.errands, isLookout) {
			s.begin(e, errand{kind: lookout})
		}
	})
}

// Unwatch undoes [Node.Watch].
func (n *Node) Unwatch(election string, out *Out) {
	n.do(out, func(s *step) {
		e := s.election(election)
		e.watched = false
		e.errands = slices.DeleteFunc(e.errands, isLookout)
	})
}

// Release frees a term, this node's or a dead process's, whose work has stopped. With done
// set, it tells the candidates standing that the job is finished.
//
// It is an errand: the node repeats it, also on links that come up later, until [Finished]
// reports the caller's id. That is once a majority of voters and the next candidate have it,
// or with done set every candidate, so a process should wait for it before it exits. It fails
// after a lease, or at once if the term is this node's, not done, and no member is linked.
// The node may stand again at once.
func (n *Node) Release(id uint64, r Receipt, done bool, out *Out) {
	n.do(out, func(s *step) {
		e := s.election(r.Election)
		job := errand{kind: release, id: id, term: r.Term, done: done}
		if e.holds() && r.Term == s.ownTerm(e) {
			job.heir = s.stepDown(e)
		}
		if done {
			s.learnDone(e, r.Term.Token, 0)
		}
		if s.learnEnd(e, r.Term, job.heir) {
			s.opened(e)
		}
		s.begin(e, job)
	})
}

// Handover is an errand that asks the leader to step down for the named candidate, or for any
// if to is empty, and finishes with the next leader. It fails if nobody leads, if there is no
// such candidate, or if another wins. It has no time limit.
func (n *Node) Handover(id uint64, election, to string, out *Out) {
	n.do(out, func(s *step) { s.begin(s.election(election), errand{kind: handover, id: id, heir: to}) })
}

// Census is an errand that asks every member for its part in an election. It finishes when
// all have answered, or a fifth of a lease after the first. It has no time limit until then.
func (n *Node) Census(id uint64, election string, out *Out) {
	n.do(out, func(s *step) { s.begin(s.election(election), errand{kind: census, id: id}) })
}

// Cancel drops an errand, without an event.
func (n *Node) Cancel(id uint64, election string, out *Out) {
	n.do(out, func(s *step) {
		e := s.election(election)
		e.errands = slices.DeleteFunc(e.errands, func(job errand) bool { return job.id == id && !isLookout(job) })
	})
}
