package lease

import (
	"slices"
	"time"
)

// term is this node's own claim or term.
type term struct {
	token     int64
	grants    pledges
	deadline  time.Duration
	length    time.Duration // of the shortest grant
	yielding  bool
	heir      string
	best      Rank // of the candidates that have voted on a renewal
	preempted bool
}

func (n *Node) ownTerm(e *election) Term { return Term{n.self, e.term.token} }

func (e *election) holds() bool { return e.phase == leading || e.phase == lapsed }

// back counts a grant, and reports whether it moved the deadline on: the time until which a
// majority is sure to hold grants to this term.
func (s *step) back(e *election, a *Answer, sent time.Duration) bool {
	// The voter's lease counts where it is shorter. A (3 s) claims; B (0.4 s) grants and
	// forgets; C wins with B.
	length := min(s.lease, a.Lease)
	if length == 0 {
		return false
	}
	// The grant began after the request was sent, on a clock that may be a tenth faster.
	t := &e.term
	p := t.grants.find(a)
	p.until, p.length = max(p.until, sent+length-length/10), length
	t.grants.expire(s.now)
	t.length = s.lease
	later := 0
	for i := range t.grants {
		t.length = min(t.length, t.grants[i].length)
		if t.grants[i].until > t.deadline {
			later++
		}
	}
	if later < majority(s.voters) {
		return false
	}
	deadline := s.agreed(t.grants, func(p *pledge) time.Duration { return p.until })
	if deadline <= t.deadline {
		return false
	}
	t.deadline = deadline
	return true
}

// win begins a term, and renews it at once, which is how the others learn of it.
func (s *step) win(e *election) {
	reason := s.vacancy(e)
	e.phase, e.bid = leading, bid{}
	s.report(e, Won, reason)
	s.renew(e)
}

func (s *step) countRenewal(e *election, a *Answer, v *Vote, sent time.Duration) {
	// A lapsed term never resumes: another may have come and gone in the gap.
	if s.now >= e.term.deadline {
		return
	}
	if before := e.term.length; v.Verdict == Yes && (s.back(e, a, sent) || e.term.length != before) {
		s.report(e, Extended, "")
	}
	// Only a vote preempts, since it proves that the candidate can hear as well as send.
	if !v.News.Standing {
		return
	}
	if r := (Rank{a.From.Name, a.From.Incarnation, v.News.Priority}); e.term.best.Name == "" || r.compare(e.term.best) < 0 {
		e.term.best = r
	}
	if v.News.Preempt && v.News.Priority > e.wish.Priority {
		e.term.preempted = true
		s.yield(e, "preempted by "+a.From.Name)
	}
}

func (s *step) report(e *election, kind Kind, reason string) {
	t := &e.term
	e.leader = leader{term: s.ownTerm(e), name: s.name, advertise: e.wish.Advertise, until: t.deadline, doubted: true}
	s.links.ledUntil = max(s.links.ledUntil, s.now+silence(t.length))
	s.emit(Event{Kind: kind, Election: e.name, Term: s.ownTerm(e), Deadline: s.born + t.deadline, Lease: t.length, Reason: reason})
}

// hold keeps a term until its deadline.
func (s *step) hold(e *election) {
	if s.passed(e, e.term.deadline) {
		s.lose(e, "no majority of voters renewed it in time")
		return
	}
	s.renewAt = min(s.renewAt, s.now+beat(e.term.length))
}

// renewDue renews all of the node's terms together.
func (s *step) renewDue() {
	if s.now < s.renewAt {
		return
	}
	s.renewAt = never
	for i := range s.elections {
		if e := &s.elections[i]; e.phase == leading {
			s.touch(e)
			if s.now < e.term.deadline {
				s.renew(e)
			}
		}
	}
}

func (s *step) renew(e *election) {
	it := s.say(e, OpRenew)
	it.Token, it.Advertise, it.Succession = e.term.token, e.wish.Advertise, s.succession(e)
}

func (s *step) lose(e *election, reason string) {
	e.phase = lapsed
	s.emit(Event{Kind: Lost, Election: e.name, Term: s.ownTerm(e), Reason: reason})
}

func (s *step) yield(e *election, reason string) {
	if !e.term.yielding {
		e.term.yielding = true
		s.emit(Event{Kind: Yield, Election: e.name, Term: s.ownTerm(e), Reason: reason})
	}
}

// hearPlea yields, if the plea is to this node's term and somebody can take over. A plea
// names its term, or a repeated one would unseat the successor too.
func (s *step) hearPlea(e *election, it *Item) Verdict {
	if e.phase != leading || it.Token != e.term.token {
		return Abstain
	}
	if !s.hasRival(e, it.Heir) {
		return NoHeir
	}
	if it.Heir == "" {
		s.yield(e, "asked to hand over")
	} else {
		e.term.heir = it.Heir
		s.yield(e, "asked to hand over to "+it.Heir)
	}
	return Yes
}

// stepDown ends this node's term and returns the heir to name in its release. Should the
// node stand again at once, those that were waiting come first.
func (s *step) stepDown(e *election) (heir string) {
	if e.phase == leading && s.hasRival(e, "") {
		e.modestUntil = s.now + time.Duration(min(len(e.rivals), maxSuccession)+1)*stagger(s.lease)
		if e.term.yielding {
			e.modestUntil = s.now + silence(s.lease)
		}
	}
	// A preempted leader names its heir. Otherwise a worse candidate with a shorter stagger could
	// slip in first, be preempted in turn, and so on for ever.
	if e.term.preempted && e.term.heir == "" {
		e.term.heir = e.term.best.Name
	}
	if slices.ContainsFunc(e.rivals, func(r rival) bool { return r.Name == e.term.heir }) {
		heir = e.term.heir
	}
	e.phase, e.term = idle, term{}
	return heir
}
