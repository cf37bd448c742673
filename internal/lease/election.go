package lease

import (
	"slices"
	"time"

	"github.com/primus-election/primus"
)

// phase is how far a node has come in one election.
type phase uint8

const (
	idle phase = iota
	standing
	claiming
	leading
	lapsed // the term is over, but its work may not have stopped
)

// election is a node's state in one election.
type election struct {
	name  string
	at    int // in Node.elections
	dirty bool
	due   time.Duration
	keep  time.Duration // it is not forgotten before this
	high  int64         // the highest token heard of

	ballot  // as a voter
	view    // as a listener
	rivalry // who else stands

	phase   phase
	wish    primus.Candidate
	since   time.Duration // when the candidacy began
	bid     bid
	dropped int64 // the token of the last claim given up
	term    term

	survey  bool // a survey is to leave in this step
	errands []errand
}

// How many leases an election is remembered after its last use. One whose job was done is
// kept longer, for candidates that were out of reach at the time.
const (
	keepIdle = 2
	keepDone = 100
)

// election finds or makes an election, and marks it for advancing. The pointer is good until
// another is made.
func (s *step) election(name string) *election {
	i, ok := s.index[name]
	if !ok {
		i = len(s.elections)
		s.index[name] = i
		s.elections = append(s.elections, election{name: name, at: i})
	}
	e := &s.elections[i]
	s.keep(e, keepIdle*s.lease)
	s.touch(e)
	return e
}

func (s *step) touch(e *election) {
	if !e.dirty {
		e.dirty = true
		s.dirty = append(s.dirty, e.at)
	}
}

// keep rounds up to a whole lease, so that idle elections are forgotten in batches.
func (s *step) keep(e *election, span time.Duration) {
	if until := s.now + span; until > e.keep {
		e.keep = until.Truncate(s.lease) + s.lease
	}
}

func (e *election) inUse() bool { return e.phase != idle || e.watched || len(e.errands) > 0 }

// forgetElections drops those that nobody uses. Their tokens live on in the floor.
func (s *step) forgetElections() {
	before := len(s.elections)
	s.elections = slices.DeleteFunc(s.elections, func(e election) bool {
		if e.keep > s.now || e.inUse() {
			return false
		}
		s.raiseFloor(e.high)
		return true
	})
	if len(s.elections) == before {
		return
	}
	s.elections = append([]election(nil), s.elections...)
	s.index = make(map[string]int, len(s.elections))
	for i := range s.elections {
		s.elections[i].at = i
		s.index[s.elections[i].name] = i
	}
}

// passed reports whether a time has come, and if not has the election advanced when it does.
func (s *step) passed(e *election, t time.Duration) bool {
	if t <= s.now {
		return true
	}
	e.due = min(e.due, t)
	return false
}

// advance does what the election's state and the time call for.
func (s *step) advance(e *election) {
	e.due = never
	e.rivals = slices.DeleteFunc(e.rivals, func(r rival) bool { return r.until <= s.now })
	if e.phase == claiming {
		s.press(e)
	}
	switch e.phase {
	case standing:
		s.await(e)
	case leading:
		s.hold(e)
	}
	s.runErrands(e)
	s.follow(e)
	if e.survey {
		e.survey = false
		s.say(e, OpSurvey)
	}
	if !e.inUse() {
		s.passed(e, max(e.keep, s.now+1))
	}
}

// say adds an item to this step's request, and returns it to be completed.
func (s *step) say(e *election, op Op) *Item {
	s.touch(e)
	it := Item{Election: e.name, Op: op, News: s.news(e, op)}
	if op != OpRenew {
		it.Dropped = e.dropped
	}
	s.outbox = append(s.outbox, it)
	return &s.outbox[len(s.outbox)-1]
}

// consider takes in one item of a request, the node's own included, and votes on it.
func (s *step) consider(r *Request, it *Item) Vote {
	e := s.election(it.Election)
	s.keep(e, r.Lease)
	term := Term{r.From.Incarnation, it.Token}
	s.learnToken(e, it.Token)
	if it.Dropped > 0 {
		e.release(Term{term.Holder, it.Dropped})
	}
	if s.learn(e, &r.From, &it.News, r.Lease) {
		s.opened(e)
	}
	v := Vote{Election: it.Election, Op: it.Op, Token: it.Token}
	foreign := term.Holder != s.self
	switch it.Op {
	case OpSurvey, OpCensus:
		v.Verdict, v.Wait = s.foresee(e, term.Holder)
	case OpClaim:
		if foreign && !e.isReleased(term) {
			s.hearClaim(e, Rank{r.From.Name, term.Holder, it.News.Priority})
		}
		v.Verdict, v.Wait = s.voteOnClaim(e, term, r.Lease)
	case OpRenew:
		if foreign {
			s.hearRenewal(e, r, it)
		}
		v.Verdict, v.Wait = s.voteOnRenewal(e, term, r.Lease)
	case OpRelease:
		if foreign {
			s.hearRelease(e, r, it)
		}
	case OpPlead:
		v.Verdict = s.hearPlea(e, it)
	}
	v.News = s.news(e, it.Op)
	if it.Op != OpRenew {
		v.Leader = s.sighting(e)
	}
	return v
}

// count takes in one vote on a request that this node sent at the given time.
func (s *step) count(a *Answer, v *Vote, sent time.Duration) {
	e := s.election(v.Election)
	s.learn(e, &a.From, &v.News, s.lease)
	s.hearOfLeader(e, &a.From, &v.Leader)
	switch {
	case e.phase == standing && v.Op == OpSurvey:
		s.countSurvey(e, a, v)
	case v.Token != e.term.token:
	case e.phase == claiming && v.Op == OpClaim:
		s.countClaim(e, a, v, sent)
	case e.phase == leading && v.Op == OpRenew:
		s.countRenewal(e, a, v, sent)
	}
	for i := range e.errands {
		s.countForErrand(&e.errands[i], a, v)
	}
}

// nudge has a candidate that was waiting for the group to change try again by the given time.
func (s *step) nudge(e *election, by time.Duration) {
	s.touch(e)
	if e.phase == claiming || e.phase == standing && e.bid.openedAt == never && s.place(e) < frontRunners {
		e.bid.sendAt = min(e.bid.sendAt, by)
	}
}

// nudgeAll follows a change in one member. In a large group many come together, as when all
// start, so candidates pause to let one try serve for several.
func (s *step) nudgeAll() {
	by := s.now + time.Duration(len(s.voters)/8)*stagger(s.lease)/4
	for i := range s.elections {
		e := &s.elections[i]
		s.nudge(e, by)
		for j := range e.errands {
			e.errands[j].sendAt = s.now
		}
	}
}
