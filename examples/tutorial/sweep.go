package main

import "github.com/primus-election/primus/protocol"

// Sweep is one node of an election on a one-way ring. Every ID goes all the way round, and a
// node whose own ID has come home takes the smallest that it has seen for the leader.
type Sweep struct{ self, best protocol.ID }

// Token carries one ID round the ring.
type Token struct{ ID protocol.ID }

// Start sends this node's ID on its way.
func (s *Sweep) Start(self protocol.Self, out *protocol.Out[Token]) {
	s.self, s.best = self.ID, self.ID
	out.Send(protocol.Next, Token{ID: self.ID})
}

// Receive passes on every ID but the node's own.
func (s *Sweep) Receive(_ protocol.Port, t Token, out *protocol.Out[Token]) {
	if t.ID == s.self {
		out.Decide(s.best)
		return
	}
	s.best = min(s.best, t.ID)
	out.Send(protocol.Next, t)
}
