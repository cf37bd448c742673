package viewer

import (
	"time"

	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

// life is what became of a group, in milliseconds. web/chronicle.js describes its JSON.
type life struct {
	Members   []string `json:"members"`
	Lease     int      `json:"lease"`
	Duration  int      `json:"duration"`
	Spans     []*span  `json:"spans"`
	Letters   []letter `json:"letters"`
	Violation string   `json:"violation,omitempty"`

	group  *leasesim.Group
	open   map[place]*span
	killed int // the member whose guard acted last
}

// span is something that is true of a member for a while.
type span struct {
	Kind     string `json:"kind"`
	Member   int    `json:"member"`
	Other    int    `json:"other"`
	From     int    `json:"from"`
	To       int    `json:"to"`
	Token    int64  `json:"token"`
	Renewed  column `json:"renewed"`
	Expiries column `json:"expiries"`
}

// place holds at most one span at a time. Only a link has a peer.
type place struct {
	kind         string
	member, peer int
}

type letter struct {
	From    int    `json:"from"`
	To      int    `json:"to"`
	Sent    int    `json:"sent"`
	Arrives int    `json:"arrives"`
	Kind    string `json:"kind"`
}

func milliseconds(d time.Duration) int { return int(d.Milliseconds()) }

func newLife(group *leasesim.Group, names []string, duration time.Duration) *life {
	l := &life{
		Members: names, Lease: milliseconds(groupLease), Duration: milliseconds(duration),
		Spans: []*span{}, Letters: []letter{}, group: group, open: map[place]*span{},
	}
	group.OnPacket = l.post
	return l
}

func (l *life) kill(member int) {
	l.killed = member
	l.group.Kill(member)
}

// post keeps a message. A guard runs beside its member, and is drawn there.
func (l *life) post(p leasesim.Packet) {
	drawnAt := func(node int) int {
		if node >= len(l.Members) {
			return l.killed
		}
		return node
	}
	if from, to := drawnAt(p.From), drawnAt(p.To); !p.Lost && from != to {
		l.Letters = append(l.Letters, letter{from, to, milliseconds(p.Sent), milliseconds(p.Arrives), p.Msg.String()})
	}
}

// observe opens and closes the spans of each member by what holds now.
func (l *life) observe(now int) {
	g := l.group
	for member := range l.Members {
		state := g.State(member)
		l.note(place{kind: "down", member: member}, state == faults.Down, member, 0, now)
		l.note(place{kind: "frozen", member: member}, state == faults.Frozen, member, 0, now)
		l.note(place{kind: "starting", member: member}, state == faults.Running && g.Node(member).Starting(), member, 0, now)

		holder, token, expiry, granted := g.Grant(member, groupElection)
		l.note(place{kind: "grant", member: member}, granted, holder, token, now).extend(now, expiry)

		// Each member is asked by itself, so that two leaders would be drawn as two.
		var term leasesim.Term
		for _, t := range g.Terms {
			if t.Member == member && g.Valid(t) {
				term = *t
			}
		}
		l.note(place{kind: "term", member: member}, term.Token != 0, member, term.Token, now).extend(now, term.Ends)
	}
}

// note records whether something holds in a place now, and returns its span if it does.
func (l *life) note(at place, holds bool, other int, token int64, now int) *span {
	s := l.open[at]
	if s != nil && (!holds || s.Other != other || s.Token != token) {
		s.To, s = now, nil
		delete(l.open, at)
	}
	if s == nil && holds {
		s = &span{Kind: at.kind, Member: at.member, Other: other, From: now, To: l.Duration + 1, Token: token}
		l.open[at], l.Spans = s, append(l.Spans, s)
	}
	return s
}

// extend records when a span, if there is one, now runs out.
func (s *span) extend(now int, expiry time.Duration) {
	if s != nil && (s.Expiries == nil || int(s.Expiries[len(s.Expiries)-1]) != milliseconds(expiry)) {
		s.Renewed.add(now)
		s.Expiries.add(milliseconds(expiry))
	}
}
