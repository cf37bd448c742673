package lease

import (
	"slices"
	"time"
)

// bid is a candidate's progress towards a term.
//
// A candidate claims only on evidence that it can win: a release, or a survey in which a
// majority was willing. Otherwise one that can send but not hear would gather every grant,
// never learn of it, and keep the others out for ever.
type bid struct {
	openedAt   time.Duration // when a release was heard, or never
	willing    pledges
	sendAt     time.Duration // of the next survey, or copy of the claim
	surveyedAt time.Duration
	claimedAt  time.Duration
}

// await is the life of a candidate that has not claimed. While a leader is heard it is
// silent. When the leader goes quiet it surveys, so that by the time the grants run out it
// knows when that is, who else is alive, and which links work.
func (s *step) await(e *election) {
	if !s.passed(e, e.leader.doubtAt) {
		return
	}
	if s.passed(e, s.turn(e)) && s.claim(e) {
		e.bid.claimedAt = s.now
		s.press(e)
		return
	}
	if s.passed(e, e.bid.sendAt) {
		e.bid.sendAt = s.now + beat(s.lease)
		s.passed(e, e.bid.sendAt)
		if s.now >= s.nextSurvey(e) {
			e.survey, e.bid.surveyedAt = true, s.now
		}
	}
}

// nextSurvey has all but the front runners rest, and first of all when the leader goes quiet. It
// may only be late, and all their surveys together would cost it the term.
func (s *step) nextSurvey(e *election) time.Duration {
	if s.place(e) < frontRunners {
		return e.bid.surveyedAt + s.pause(0)
	}
	return max(e.bid.surveyedAt, e.leader.doubtAt) + s.longPause(rest(s.lease))
}

// rest is the time between the surveys of a candidate that is not among the front runners.
func rest(lease time.Duration) time.Duration { return 5 * beat(lease) }

// opened notes that the leader has released. A survey now would only get in the successor's way.
func (s *step) opened(e *election) {
	if e.phase == standing {
		e.bid.openedAt, e.bid.sendAt = s.now, s.now+beat(s.lease)
	}
}

// openAt returns when the election is open, as far as this candidate knows.
func (s *step) openAt(e *election) time.Duration {
	e.bid.willing.expire(s.now)
	willingAt := -s.agreed(e.bid.willing, func(p *pledge) time.Duration { return -p.from })
	return max(min(e.bid.openedAt, willingAt), e.leader.until)
}

func (s *step) countSurvey(e *election, a *Answer, v *Vote) {
	if v.Verdict != Yes && v.Verdict != Later {
		e.bid.willing = slices.DeleteFunc(e.bid.willing, func(p pledge) bool { return p.voter == a.From.Name })
		return
	}
	// A voter that is still willing has been so since it first said it. Otherwise each
	// survey would start the stagger again.
	p := e.bid.willing.find(a)
	if v.Wait > 0 || p.until <= s.now || p.from > s.now {
		p.from = s.now + v.Wait
	}
	p.until = s.now + memory(s.lease)
	if s.place(e) >= frontRunners {
		p.until = s.now + rest(s.lease) + beat(s.lease)
	}
}

func (n *Node) nextToken(e *election) int64 { return max(e.high, n.floor) + 1 }

// claim takes a new token, if there is one. Grants to the last count for nothing.
func (s *step) claim(e *election) bool {
	token := s.nextToken(e)
	if token > MaxToken {
		return false
	}
	s.learnToken(e, token)
	e.phase, e.term, e.bid.sendAt = claiming, term{token: token}, s.now
	return true
}

// press sends the claim, again after ever longer waits, and in the end gives it up.
func (s *step) press(e *election) {
	if s.passed(e, e.bid.claimedAt+s.lease/3) {
		s.abandon(e, standing)
		return
	}
	if s.passed(e, e.bid.sendAt) {
		s.say(e, OpClaim).Token = e.term.token
		e.bid.sendAt = s.now + s.pause(max(stagger(s.lease), s.now-e.bid.claimedAt))
		s.passed(e, e.bid.sendAt)
	}
}

func (s *step) countClaim(e *election, a *Answer, v *Vote, sent time.Duration) {
	switch v.Verdict {
	case Yes:
		if s.back(e, a, sent) {
			s.win(e)
		}
	case Later:
		e.bid.sendAt = min(e.bid.sendAt, s.now+max(v.Wait, 1))
	case TooLow:
		s.claim(e)
	}
}

// hearClaim makes way for another's claim. Of two that claim at once, the worse gives up.
func (s *step) hearClaim(e *election, other Rank) {
	e.heirUntil = 0
	if e.phase == standing || e.phase == claiming && other.compare(s.rank(e)) < 0 {
		s.standBack(e)
	}
}

// standBack drops a candidate's claim and its evidence, because another leads or is about to.
func (s *step) standBack(e *election) {
	switch e.phase {
	case claiming:
		s.abandon(e, standing)
	case standing:
		s.bidAfresh(e)
	}
}

// bidAfresh forgets all but the time of the last survey. Otherwise every claim that is slow to
// win would have the whole group survey, and be slower still.
func (s *step) bidAfresh(e *election) {
	e.bid = bid{openedAt: never, sendAt: s.now + stagger(s.lease), surveyedAt: e.bid.surveyedAt}
}

// abandon releases a claim. It stops counting votes first, so the claim can never win.
func (s *step) abandon(e *election, next phase) {
	e.release(s.ownTerm(e))
	e.phase, e.dropped, e.term = next, e.term.token, term{}
	s.bidAfresh(e)
	s.say(e, OpRelease)
}

func (s *step) withdraw(e *election) {
	switch e.phase {
	case claiming:
		s.abandon(e, idle)
	case standing:
		e.phase, e.bid, e.survey = idle, bid{}, true
	}
}
