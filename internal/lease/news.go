package lease

import (
	"time"

	"github.com/primus-election/primus"
)

// view is what a node has heard about an election's terms.
type view struct {
	leader leader // the latest, even once it is over
	ended  Term   // the latest that was released
	heir   string // whom that release favoured
	done   int64  // the token of the latest that finished the job
	doneAt time.Duration

	watched bool
	shown   int64 // the token last given to the watcher, 0 for nobody, or one of the below
}

const (
	unknown = -1 // the watcher waits for a lookout
	unshown = -2 // the lookout is back
)

type leader struct {
	term      Term
	name      string
	advertise string
	doubtAt   time.Duration // when it will have missed two renewals
	doubted   bool
	until     time.Duration
}

func (s *step) news(e *election, op Op) News {
	news := News{High: e.high}
	if e.phase != idle {
		news.Standing, news.Priority, news.Preempt = !e.holds(), e.wish.Priority, e.wish.Preempt
	}
	if op != OpRenew {
		news.Ended = e.ended
		if e.heirUntil > s.now {
			news.Heir = e.heir
		}
	}
	if ago := s.now - e.doneAt; e.done > 0 && ago < keepDone*s.lease {
		news.Done, news.DoneAgo = e.done, ago
	}
	return news
}

// learn takes in another node's news, and reports whether it opened the election.
func (s *step) learn(e *election, from *Peer, news *News, lease time.Duration) (opened bool) {
	if from.Incarnation == s.self {
		return false
	}
	s.learnToken(e, news.High)
	s.learnDone(e, news.Done, news.DoneAgo)
	opened = news.Ended.Token > 0 && s.learnEnd(e, news.Ended, news.Heir)
	if from.Name != "" {
		s.noteRival(e, from, news, lease)
	}
	return opened
}

func (s *step) learnToken(e *election, token int64) {
	e.high = max(e.high, token)
	s.high = max(s.high, token)
}

// learnDone ends a candidacy that was to run once and began before the job was done. Every
// vote bears the news, so no claim can win past a majority that has had the release.
func (s *step) learnDone(e *election, token int64, ago time.Duration) {
	if token <= e.done {
		return
	}
	e.done, e.doneAt = token, s.now-ago
	s.keep(e, keepDone*s.lease-ago)
	s.leaveIfDone(e, e.since <= e.doneAt)
}

// leaveIfDone ends a candidacy that was to run once, if it stood when the job was done, or
// names a term no later than the one that did it.
func (s *step) leaveIfDone(e *election, stood bool) {
	named := e.wish.Since > 0 && e.wish.Since <= e.done
	if (e.phase == standing || e.phase == claiming) && e.wish.Once && (stood || named) {
		s.withdraw(e)
		s.emit(Event{Kind: Done, Election: e.name})
	}
}

// learnEnd applies the release of a term, and reports whether that opened the election. A
// node that never saw the term does not know the succession either, and must survey first.
func (s *step) learnEnd(e *election, t Term, heir string) bool {
	e.release(t)
	if e.phase == leading && t.covers(s.ownTerm(e)) {
		s.lose(e, "another process released it")
	}
	current := t == e.leader.term && e.leader.until > 0
	if current {
		e.leader.until, e.leader.doubtAt = 0, 0
	}
	if !current && (t.Token <= e.ended.Token || t.Token <= e.leader.term.Token) {
		return false
	}
	e.dropRival(&Peer{Incarnation: t.Holder})
	e.ended, e.heir, e.heirUntil = t, heir, 0
	if heir != "" {
		e.heirUntil = s.now + silence(s.lease)
	}
	return current
}

func (s *step) hearRelease(e *election, r *Request, it *Item) {
	if len(it.Succession) > 0 && it.News.Ended == e.ended && e.leader.until <= s.now {
		s.adopt(e, it.Succession, r.Lease)
	}
	s.nudge(e, s.now)
}

func (s *step) hearRenewal(e *election, r *Request, it *Item) {
	left := r.Lease
	if s.voter.stage != noVote {
		left = min(left, s.lease)
	}
	if s.see(e, &Sighting{Term{r.From.Incarnation, it.Token}, r.From.Name, it.Advertise, left}) {
		s.adopt(e, it.Succession, r.Lease)
	}
}

// hearOfLeader believes hearsay only of a term that is new to this node. Two nodes that kept
// telling each other of the same one would keep it alive for ever.
func (s *step) hearOfLeader(e *election, from *Peer, l *Sighting) {
	if l.Left > 0 && (l.Term.Token > e.leader.term.Token || l.Term.Holder == from.Incarnation) {
		s.see(e, l)
	}
}

// see notes a live leader, unless its term is known to be over.
func (s *step) see(e *election, l *Sighting) bool {
	if l.Term.Holder == s.self || l.Term.Token < e.leader.term.Token || e.ended.covers(l.Term) || e.isReleased(l.Term) {
		return false
	}
	s.learnToken(e, l.Term.Token)
	s.keep(e, l.Left)
	e.leader = leader{term: l.Term, name: l.Name, advertise: l.Advertise, doubtAt: s.now + silence(l.Left), until: s.now + l.Left}
	e.heirUntil, e.modestUntil = 0, 0
	s.links.ledUntil = max(s.links.ledUntil, e.leader.doubtAt)
	s.standBack(e)
	return true
}

func (s *step) sighting(e *election) Sighting {
	if e.leader.until <= s.now {
		return Sighting{}
	}
	return Sighting{e.leader.term, e.leader.name, e.leader.advertise, e.leader.until - s.now}
}

func (s *step) currentLeader(e *election) primus.Leader {
	l := s.sighting(e)
	return primus.Leader{Election: e.name, Name: l.Name, Token: l.Term.Token, Advertise: l.Advertise}
}

// follow has the links probed when the leader goes quiet, and tells a watcher of changes.
func (s *step) follow(e *election) {
	if l := &e.leader; !l.doubted && l.until > 0 && s.passed(e, l.doubtAt) {
		l.doubted = true
		s.probeAll()
	}
	if !e.watched || e.shown == unknown {
		return
	}
	s.passed(e, e.leader.until)
	if l := s.currentLeader(e); l.Token != e.shown {
		e.shown = l.Token
		s.emit(Event{Kind: Changed, Election: e.name, Status: primus.Status{Leader: l}})
	}
}

// vacancy says why the election was open.
func (s *step) vacancy(e *election) string {
	switch {
	case e.ended.Token > e.leader.term.Token:
		return "the last term was released"
	case e.leader.name == "":
		return "nobody was leading"
	case e.ended != e.leader.term:
		return "the term of " + e.leader.name + " ran out"
	case e.heir == s.name:
		return "handed over by " + e.leader.name
	}
	return "released by " + e.leader.name
}
