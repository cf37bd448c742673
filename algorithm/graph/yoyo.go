package graph

import (
	"cmp"
	"slices"

	"github.com/primus-election/primus/protocol"
)

// YoYo is one node of YO-YO with pruning, as Santoro (2007) gives it. Every link points from
// the better ID to the worse, so the candidates are the sources. In each round their IDs flow
// down, and votes come back up: a No turns its link round, and a source that gets one is a
// source no more. Links and leaves that add nothing are pruned, until one node is left.
//
// Assumes: any connected network, and distinct IDs. Links may reorder.
// Winner: the best ID.
// Bound: 2m messages for the set-up and for each of at most 1 + ⌊log_φ n⌋ rounds, where φ is
// the golden ratio; and n-1 announcements.
type YoYo struct {
	self  protocol.ID
	links []yoyoLink
	// best is the best value of this round.
	best   protocol.ID
	parent protocol.Port
	// missing counts the messages of the kind awaited that are still to come.
	missing  int32
	awaiting awaited
	round    uint8
	beaten   bool
}

// awaited is what a node needs from its links before it can go on.
type awaited uint8

const (
	hellos awaited = iota
	values
	votes
	result
)

func (a awaited) String() string { return [...]string{"hellos", "values", "votes", "result"}[a] }

type yoyoLink struct {
	// value is the ID that came down this link, or NoID.
	value     protocol.ID
	direction direction
	// against means that the vote on this link was No.
	against bool
}

type direction uint8

const (
	pruned direction = iota
	inward
	outward
	toChild // pruned, with a leaf at its end that waits for the result
)

func (d direction) String() string { return [...]string{"pruned", "in", "out", "child"}[d] }

// YoYoKind tells the messages of [YoYo] apart.
type YoYoKind uint8

// The kinds. The four from YoYoYes to YoYoLeave are votes.
const (
	YoYoHello YoYoKind = iota // gives a neighbour the sender's ID
	YoYoDown                  // carries the best ID from above
	YoYoYes                   // that ID was the best seen below
	YoYoNo                    // it was not, so the link turns round
	YoYoCut                   // another link brought the same ID, so this one is pruned
	YoYoLeave                 // the sender has no other link left
	YoYoDone                  // spreads the result
)

// String returns the kind's name in lower case.
func (k YoYoKind) String() string {
	return [...]string{"hello", "down", "yes", "no", "cut", "leave", "done"}[k]
}

// YoYoMessage is a message of [YoYo]. A vote has no ID.
type YoYoMessage struct {
	Kind  YoYoKind
	Round uint8
	ID    protocol.ID
}

// Start greets the neighbours.
func (y *YoYo) Start(self protocol.Self, out *protocol.Out[YoYoMessage]) {
	*y = YoYo{self: self.ID, links: make([]yoyoLink, self.Degree), best: protocol.NoID, parent: protocol.NoPort, missing: int32(self.Degree)}
	for port := range y.links {
		y.links[port].value = protocol.NoID
		out.Send(protocol.Port(port), YoYoMessage{Kind: YoYoHello, ID: self.ID})
	}
	y.proceed(out)
}

// Receive notes a message at its link, and goes on if it was the last one awaited.
func (y *YoYo) Receive(from protocol.Port, m YoYoMessage, out *protocol.Out[YoYoMessage]) {
	switch link := &y.links[from]; m.Kind {
	case YoYoDone:
		y.finish(m.ID, out)
		return
	case YoYoDown:
		// It is early if it overtook a Hello or a No, or if other votes are still to come.
		if link.value = m.ID; y.awaiting != values {
			return
		}
	case YoYoHello:
		link.direction = [...]direction{inward, pruned, outward}[1+cmp.Compare(m.ID, y.self)]
	case YoYoNo:
		link.against = true
	case YoYoCut:
		link.direction = pruned
	case YoYoLeave:
		link.direction = toChild
	}
	y.missing--
	y.proceed(out)
}

func (y *YoYo) proceed(out *protocol.Out[YoYoMessage]) {
	for y.missing == 0 && y.awaiting != result {
		switch y.awaiting {
		case hellos:
			y.nextRound()
		case values:
			y.sendDown(out)
		default:
			y.vote(out)
		}
	}
}

// nextRound turns round the links on which a No was sent or received.
func (y *YoYo) nextRound() {
	y.awaiting, y.best = values, protocol.NoID
	y.round++
	for i := range y.links {
		link := &y.links[i]
		if link.against {
			link.direction, link.against = inward+outward-link.direction, false
		}
		y.beaten = y.beaten || link.direction == inward
		if link.direction == inward && link.value == protocol.NoID {
			y.missing++
		}
	}
}

func (y *YoYo) sendDown(out *protocol.Out[YoYoMessage]) {
	for _, link := range y.links {
		if link.direction == inward {
			y.best = min(y.best, link.value)
		}
	}
	if y.best == protocol.NoID {
		y.best = y.self
		out.EnterStage(int(y.round))
	}
	y.awaiting = votes
	for port, link := range y.links {
		if link.direction == outward {
			y.missing++
			out.Send(protocol.Port(port), YoYoMessage{YoYoDown, y.round, y.best})
		}
	}
}

// offer is a value with the port that brought it.
type offer struct {
	value protocol.ID
	port  protocol.Port
}

// vote answers every value of the round, now that the votes from below are in.
func (y *YoYo) vote(out *protocol.Out[YoYoMessage]) {
	offers, below, opposed := make([]offer, 0, usualDegree), false, false
	for port := range y.links {
		switch link := &y.links[port]; link.direction {
		case inward:
			offers, link.value = append(offers, offer{link.value, protocol.Port(port)}), protocol.NoID
		case outward:
			below, opposed = true, opposed || link.against
		}
	}
	switch offers = y.cutRepeats(offers, out); {
	case !below && len(offers) == 0:
		y.finish(y.self, out)
	case !below && len(offers) == 1:
		y.awaiting, y.parent = result, offers[0].port
		y.answer(y.parent, YoYoLeave, out)
	default:
		for _, o := range offers {
			if o.value == y.best && !opposed {
				y.answer(o.port, YoYoYes, out)
			} else {
				y.answer(o.port, YoYoNo, out)
			}
		}
		y.nextRound()
	}
}

// cutRepeats prunes all but one of the links that brought each value, and returns the rest.
func (y *YoYo) cutRepeats(offers []offer, out *protocol.Out[YoYoMessage]) []offer {
	slices.SortFunc(offers, func(a, b offer) int { return cmp.Compare(a.value, b.value) })
	kept := offers[:0]
	for _, o := range offers {
		if len(kept) > 0 && kept[len(kept)-1].value == o.value {
			y.answer(o.port, YoYoCut, out)
		} else {
			kept = append(kept, o)
		}
	}
	return kept
}

// answer sends a vote, and applies it to this end of the link.
func (y *YoYo) answer(port protocol.Port, vote YoYoKind, out *protocol.Out[YoYoMessage]) {
	if y.links[port].against = vote == YoYoNo; vote == YoYoCut || vote == YoYoLeave {
		y.links[port].direction = pruned
	}
	out.Send(port, YoYoMessage{Kind: vote, Round: y.round})
}

func (y *YoYo) finish(leader protocol.ID, out *protocol.Out[YoYoMessage]) {
	y.awaiting = result
	out.Decide(leader)
	for port, link := range y.links {
		if link.direction == toChild {
			out.Announce(protocol.Port(port), YoYoMessage{Kind: YoYoDone, ID: leader})
		}
	}
}

// StageOf returns the round of a message, or 0 for a Hello.
func (*YoYo) StageOf(m YoYoMessage) int { return int(m.Round) }

// Parent returns the port by which the node left as a leaf, or NoPort until it has.
func (y *YoYo) Parent() protocol.Port {
	if y.awaiting != result {
		return protocol.NoPort
	}
	return y.parent
}

// Beaten reports whether the node has had an incoming link, and so is no source.
func (y *YoYo) Beaten() bool { return y.beaten }
