// Package hypercube holds the elections on hypercubes: one for ports that are numbered by
// dimension, and one for ports in any order. Both cost a few messages a node, although each
// node has lg n links.
package hypercube

import (
	"math/bits"

	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// Oriented is one node of HyperElect, by Flocchini and Mans (1996). It is a knockout
// tournament: stage s pairs the champions of two subcubes that differ in dimension s-1. A
// loser remembers the way to its winner, and so steers later challenges there.
//
// Assumes: n = 2^d nodes whose port j crosses dimension j, and distinct IDs. Links may reorder.
// Winner: the best ID.
// Bound: 6n - d² - 3d - 6 messages, and n-1 announcements.
type Oriented struct {
	self protocol.ID
	held hold.Queue[Match]
	// toWinner has a bit for each dimension between this node and the one that beat it.
	toWinner     uint32
	dimensions   uint8
	stage        uint8
	beaten, done bool
}

// Match is a champion's challenge. With Done it names the leader instead.
type Match struct {
	ID protocol.ID
	// Crossed has a bit for each dimension in which the challenger differs from the
	// receiver. Crossing one twice cancels, which keeps the routes short.
	Crossed uint32
	// Route has a bit for each dimension still to cross.
	Route uint32
	Stage uint8
	Done  bool
}

// Start enters the first stage.
func (o *Oriented) Start(self protocol.Self, out *protocol.Out[Match]) {
	o.self, o.dimensions = self.ID, uint8(min(self.Degree, maxDimensions))
	o.advance(out)
}

// Receive handles a challenge, or the result.
func (o *Oriented) Receive(from protocol.Port, m Match, out *protocol.Out[Match]) {
	o.held.Deliver(from, m, out, o.duel)
}

func (o *Oriented) duel(from protocol.Port, m Match, out *protocol.Out[Match]) bool {
	switch {
	case o.done:
	case m.Done:
		o.finish(m.ID, from, out)
	case m.Route != 0:
		forward(m, out)
	case o.beaten:
		m.Route = o.toWinner
		forward(m, out)
	case m.Stage > o.stage:
		return false
	case m.ID < o.self:
		o.beaten, o.toWinner = true, m.Crossed
	default:
		o.advance(out)
	}
	return true
}

// forward sends a match across the lowest dimension of its route.
func forward(m Match, out *protocol.Out[Match]) {
	dimension := bits.TrailingZeros32(m.Route)
	m.Route ^= 1 << dimension
	m.Crossed ^= 1 << dimension
	out.Send(protocol.Port(dimension), m)
}

func (o *Oriented) advance(out *protocol.Out[Match]) {
	if o.stage == o.dimensions {
		o.finish(o.self, protocol.Port(o.dimensions), out)
		return
	}
	o.stage++
	out.EnterStage(int(o.stage))
	forward(Match{ID: o.self, Route: 1 << (o.stage - 1), Stage: o.stage}, out)
}

// finish passes the result across the dimensions below the one that it came by.
func (o *Oriented) finish(leader protocol.ID, from protocol.Port, out *protocol.Out[Match]) {
	*o = Oriented{held: o.held, beaten: o.beaten, done: true} // What is forgotten the checker need not tell apart.
	out.Decide(leader)
	for port := range from {
		out.Announce(port, Match{ID: leader, Done: true})
	}
}

// StageOf returns the stage of a match.
func (*Oriented) StageOf(m Match) int { return int(m.Stage) }

// Beaten reports whether the node has lost a duel.
func (o *Oriented) Beaten() bool { return o.beaten }
