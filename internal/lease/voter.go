package lease

import (
	"slices"
	"time"
)

// ballot is a voter's state in one election. With the counting in term.go and the wait in
// restart.go, the rules in this file are all that keeps two terms apart.
type ballot struct {
	highest  int64 // of the tokens granted
	grant    Term
	expiry   time.Duration
	released []Term // each holder's highest, the latest last
}

// maxReleased bounds ballot.released. Forgetting a release can delay a takeover, no more.
const maxReleased = 8

// release ends the grant to a term, and any earlier term of its holder, for good.
func (b *ballot) release(t Term) {
	// A release names its term. A claims 5, gives up and wins 6; were a late copy of the
	// first release to clear the grant, B would win beside it.
	if t.covers(b.grant) {
		b.grant, b.expiry = Term{}, 0
	}
	// It is remembered, or a request that the release overtook would revive the grant, and the
	// takeover would wait a lease.
	if !b.isReleased(t) {
		b.released = append(slices.DeleteFunc(b.released, t.covers), t)
		b.released = b.released[max(0, len(b.released)-maxReleased):]
	}
}

func (b *ballot) isReleased(t Term) bool {
	return slices.ContainsFunc(b.released, func(r Term) bool { return r.covers(t) })
}

// available says whether this node could grant anything to a holder, tokens aside.
func (s *step) available(e *election, holder Incarnation) (Verdict, time.Duration) {
	switch {
	case s.voter.stage == waiting:
		// Not even a renewal. A leads on A and B; C grants B's claim, restarts, and renews A;
		// B's grant to A ends, B grants itself, and both have a majority.
		return Later, max(0, s.voter.waitUntil-s.now)
	case s.voter.stage != voting || s.voter.saved.Lease == 0:
		return Abstain, 0
	case e.expiry > s.now && e.grant.Holder != holder:
		return Later, e.expiry - s.now
	}
	return Yes, 0
}

// foresee says how a claim with the next token would fare.
func (s *step) foresee(e *election, holder Incarnation) (Verdict, time.Duration) {
	verdict, wait := s.available(e, holder)
	if verdict == Yes && !s.reserved(s.nextToken(e)) {
		return Abstain, 0
	}
	return verdict, wait
}

func (s *step) voteOnClaim(e *election, t Term, length time.Duration) (Verdict, time.Duration) {
	if verdict, wait := s.available(e, t.Holder); verdict != Yes {
		return verdict, wait
	}
	repeated := e.grant == t && e.expiry > s.now
	if !repeated && t.Token <= max(e.highest, s.floor) {
		return TooLow, 0
	}
	if !s.reserved(t.Token) {
		return Abstain, 0
	}
	return s.give(e, t, length), 0
}

// voteOnRenewal ignores the highest token. A restart lifts that above the running term's, so
// otherwise a restarted voter would never rejoin, and a rolling restart would unseat the leader.
func (s *step) voteOnRenewal(e *election, t Term, length time.Duration) (Verdict, time.Duration) {
	if verdict, wait := s.available(e, t.Holder); verdict != Yes {
		return verdict, wait
	}
	return s.give(e, t, length), 0
}

// give grants a term. A live grant's token never goes down: were a late renewal of 5 to
// replace the grant to 6, the release of 5 would clear it.
func (s *step) give(e *election, t Term, length time.Duration) Verdict {
	if e.isReleased(t) || e.expiry > s.now && t.Token < e.grant.Token {
		return Abstain
	}
	e.highest = max(e.highest, t.Token)
	e.grant = t
	e.expiry = max(e.expiry, s.now+min(length, s.longestGrant()))
	return Yes
}
