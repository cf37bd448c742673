package graph

import (
	"github.com/primus-election/primus/algorithm/internal/ports"
	"github.com/primus-election/primus/protocol"
)

// Echo is one node of the echo algorithm with extinction, after Chang (1982). Every node starts
// a wave, joins any better wave that reaches it, and lets worse ones die. It echoes to its parent
// once it has heard its wave on every link. Only the best wave comes back whole, and it leaves a
// spanning tree.
//
// Assumes: a connected network with distinct IDs. Links may reorder.
// Winner: the best ID, which is the root of the tree.
// Bound: the sum over all nodes of degree times rank, where the best ID has rank 1, so at most
// 2mn messages on m links; and n - 1 announcements.
type Echo struct {
	self, wave protocol.ID
	parent     protocol.Port
	// heard counts the links on which this wave, or its echo, has arrived.
	degree, heard int32
	children      ports.Set
}

// Ripple is a message of [Echo]. An echo names its wave too, or it could count for a later one.
type Ripple struct {
	ID   protocol.ID
	Kind WaveKind
}

// Start sets off this node's wave.
func (e *Echo) Start(self protocol.Self, out *protocol.Out[Ripple]) {
	e.self, e.degree = self.ID, int32(self.Degree)
	e.join(self.ID, protocol.NoPort, out)
	e.proceed(out)
}

// Receive handles a message from a neighbour.
func (e *Echo) Receive(from protocol.Port, m Ripple, out *protocol.Out[Ripple]) {
	switch {
	case m.Kind == WaveElected:
		e.announce(m.ID, out)
		return
	case m.ID > e.wave:
		return
	case m.ID < e.wave:
		e.join(m.ID, from, out)
	case m.Kind == WaveEcho:
		e.children.Add(from)
	}
	e.heard++
	e.proceed(out)
}

func (e *Echo) join(wave protocol.ID, parent protocol.Port, out *protocol.Out[Ripple]) {
	e.wave, e.parent, e.heard = wave, parent, 0
	e.children.Clear() // The old wave's children would make a cycle for the announcement.
	spreadWave(Ripple{Kind: WaveOut, ID: wave}, e.degree, parent, out)
}

func (e *Echo) proceed(out *protocol.Out[Ripple]) {
	switch {
	case e.heard != e.degree:
	case e.wave == e.self:
		e.announce(e.self, out)
	default:
		out.Send(e.parent, Ripple{Kind: WaveEcho, ID: e.wave})
	}
}

func (e *Echo) announce(leader protocol.ID, out *protocol.Out[Ripple]) {
	out.Decide(leader)
	for child := range e.children.All {
		out.Announce(child, Ripple{Kind: WaveElected, ID: leader})
	}
}

// Parent returns the port on which the node's present wave first came.
func (e *Echo) Parent() protocol.Port {
	if !e.Beaten() {
		return protocol.NoPort
	}
	return e.parent
}

// Beaten reports whether the node has joined another's wave.
func (e *Echo) Beaten() bool { return e.wave != e.self }
