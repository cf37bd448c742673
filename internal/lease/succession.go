package lease

import (
	"bytes"
	"cmp"
	"slices"
	"time"
)

// rivalry is what a node knows of the other candidates. It decides only who claims first.
type rivalry struct {
	rivals      []rival       // the best first
	heirUntil   time.Duration // the heir of the last release has the field to itself until then
	modestUntil time.Duration // this node stepped down, and lets the others go first
}

type rival struct {
	Rank
	until time.Duration
}

// frontRunners is how many of the best candidates survey at every beat while nobody leads.
const frontRunners = 3

// compare is negative if r goes before other.
func (r Rank) compare(other Rank) int {
	switch {
	case r.Priority != other.Priority:
		return cmp.Compare(other.Priority, r.Priority)
	case r.Name != other.Name:
		return cmp.Compare(r.Name, other.Name)
	}
	return bytes.Compare(r.Incarnation[:], other.Incarnation[:])
}

func (n *Node) rank(e *election) Rank { return Rank{n.name, n.self, e.wish.Priority} }

func (e *election) seat(r Rank) int {
	i, _ := slices.BinarySearchFunc(e.rivals, r, func(a rival, b Rank) int { return a.compare(b) })
	return i
}

// place counts the rivals that go first. It is bounded, and so is the delay that any number
// of dead ones can cause.
func (s *step) place(e *election) int { return min(e.seat(s.rank(e)), maxSuccession) }

// turn returns when this candidate should claim.
func (s *step) turn(e *election) time.Duration {
	open := s.openAt(e)
	if e.heirUntil > s.now && e.heir == s.name {
		return open
	}
	if len(e.rivals) == 0 {
		e.modestUntil = 0
	}
	place := s.place(e)
	if place >= frontRunners {
		open += s.strain() // They are many, and would all claim before they hear the first.
	}
	return max(open+time.Duration(place)*stagger(s.lease), e.heirUntil, e.modestUntil)
}

// noteRival records whether another member stands.
func (s *step) noteRival(e *election, from *Peer, news *News, lease time.Duration) {
	if !news.Standing {
		e.dropRival(from)
		return
	}
	// Under strain rivals survey less often. Were they forgotten, all would be front runners.
	r := rival{Rank{from.Name, from.Incarnation, news.Priority}, s.now + memory(lease) + s.strain()}
	if i := e.seat(r.Rank); i < len(e.rivals) && e.rivals[i].Rank == r.Rank {
		e.rivals[i] = r
		return
	}
	e.rivals = slices.DeleteFunc(e.rivals, func(old rival) bool { return old.Incarnation == r.Incarnation })
	e.rivals = slices.Insert(e.rivals, e.seat(r.Rank), r)
}

func (e *election) dropRival(p *Peer) {
	e.rivals = slices.DeleteFunc(e.rivals, func(r rival) bool { return r.Incarnation == p.Incarnation })
	if p.Name == e.heir {
		e.heirUntil = 0
	}
}

// hasRival reports whether the named member stands, or any if the name is empty.
func (s *step) hasRival(e *election, name string) bool {
	return slices.ContainsFunc(e.rivals, func(r rival) bool { return r.until > s.now && (name == "" || r.Name == name) })
}

// succession returns the best candidates. The list is short so that a renewal's size does
// not grow with the group.
func (s *step) succession(e *election) []Rank {
	var ranks []Rank
	for _, r := range e.rivals {
		if r.until > s.now && len(ranks) < maxSuccession {
			if ranks == nil {
				ranks = make([]Rank, 0, min(len(e.rivals), maxSuccession))
			}
			ranks = append(ranks, r.Rank)
		}
	}
	return ranks
}

// adopt takes a leader's word for who stands.
func (s *step) adopt(e *election, succession []Rank, lease time.Duration) {
	e.rivals = e.rivals[:0]
	for _, r := range succession {
		if r.Incarnation != s.self {
			e.rivals = append(e.rivals, rival{r, s.now + memory(lease)})
		}
	}
}
