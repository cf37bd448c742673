package lease

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// compatible reports whether every majority of one sorted list meets every majority of the
// other: they are equal, or one is the other and one more name. Of the same size is not
// enough: with ABC and ABD, A with C and B with D both win.
func compatible(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(b)-len(a) <= 1 && !slices.ContainsFunc(a, func(name string) bool { return !listed(b, name) })
}

// admit checks this member against a voter that answered a request sent at the given time.
// A starting member calls the roll throughout its wait, so it is the newcomer that finds a
// conflict and stops, before it has granted anything. Only an answer will do: a link that is
// still open may lead to a process that is dead.
func (s *step) admit(a *Answer, sent time.Duration) {
	if s.isClient() || a.Lease == 0 || a.From.Incarnation == s.self {
		return
	}
	if s.voter.stage == waiting && s.voter.saved == (Record{}) {
		// Its lost grants may have been as long as the others' are.
		s.voter.waitUntil = max(s.voter.waitUntil, a.Lease)
	}
	newcomer := s.voter.stage == waiting || s.voter.stage == noVote && s.now < s.lease
	junior := a.Age >= sent
	yields := newcomer && (junior || !a.Starting || s.voter.stage == noVote)
	switch {
	case a.From.Name == s.name && (yields || junior && !a.Starting):
		// A with one B, and C with another B, would both win.
		s.turnAway(fmt.Sprintf("another process is already the voter %q; give each member its own name", s.name))
	case len(a.Voters) > 0 && !compatible(s.voters, a.Voters):
		conflict := fmt.Sprintf("the voters here are %s, but at %s they are %s; add or remove one voter at a time",
			strings.Join(s.voters, ","), a.From.Name, strings.Join(a.Voters, ","))
		// A member that has been part of a group stays, or one stale voter that came back
		// would stop all the others.
		if yields || junior && !s.joined {
			s.turnAway(conflict)
		} else if s.now >= s.links.warnAt {
			s.links.warnAt = s.now + 10*s.lease
			s.emit(Event{Kind: Warning, Reason: conflict})
		}
	}
}

func (s *step) turnAway(reason string) {
	s.refusal = reason
	for i := range s.elections {
		e := &s.elections[i]
		s.touch(e)
		s.withdraw(e)
		if e.phase == leading {
			s.lose(e, reason)
		}
	}
	s.emit(Event{Kind: TurnedAway, Reason: reason})
}

var (
	errStarting   = errors.New("starting: a voter waits one lease before it votes")
	errNoMajority = errors.New("no majority of the voters can be reached")
)

// Ready returns nil if the node can take part at the given time, on the clock of Out.Now,
// and otherwise the reason. It changes nothing.
func (n *Node) Ready(now time.Duration) error {
	now -= n.born
	switch {
	case n.refusal != "":
		return errors.New(n.refusal)
	case n.Starting():
		return errStarting
	case n.voter.failure != "" && n.voter.saved.Ceiling <= n.high:
		return errors.New("cannot vote for a new leader until the state can be saved: " + n.voter.failure)
	case now >= n.links.ledUntil && !n.majorityOf(func(voter string) bool { return n.reaches(voter, now) }):
		return errNoMajority
	}
	return nil
}
