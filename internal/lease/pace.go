package lease

import "time"

// In a large group on busy processors, every remedy for a late answer makes the others later:
// a repeated request, a survey, a roll call, a link dialled again. So all of them slow down as
// answers do. In a group of less than eight, none does.

// crowd is by how much the group's size multiplies the lag of its answers.
func (s *step) crowd() time.Duration { return time.Duration(max(len(s.links.all), len(s.voters)) / 8) }

// answered notes that a neighbour has answered a request that left at the given time. The lag
// fades at the same pace for each round, however many answer it.
func (s *step) answered(sent time.Duration) {
	s.links.echoed = max(s.links.echoed, sent)
	s.links.lag = max(s.now-sent, s.links.lag-s.links.lag/8/max(s.crowd(), 1))
}

// pause stretches the time between requests that a takeover may be waiting for, and so never
// to a whole lease. It also counts the time for which nobody has answered at all.
func (s *step) pause(usual time.Duration) time.Duration {
	lag := min(max(s.links.lag, s.now-s.links.owed), s.lease)
	return max(usual, min(lag*s.crowd(), 8*beat(s.lease)))
}

// strain is how long the group needs to get through one request from each of its members.
func (s *step) strain() time.Duration { return min(s.links.lag, s.lease/2) * s.crowd() }

// longPause stretches the time between requests that no takeover waits for.
func (s *step) longPause(usual time.Duration) time.Duration { return max(s.pause(usual), s.strain()) }

// worthWide reports whether a majority has been missed for long enough to make a request wide.
// Among 50 members that costs as much as a thousand renewals, so relayed answers get time. A
// leader must still try twice before its work is stopped, but a client's errand is worth no
// risk to a term.
func (s *step) worthWide(missed time.Duration) bool {
	if s.isClient() && s.crowd() > 1 {
		return false
	}
	return missed >= min(2*stagger(s.lease)*s.crowd(), silence(s.lease))
}
