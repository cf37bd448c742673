package graph

import (
	"math/bits"
	"slices"

	"github.com/primus-election/primus/protocol"
)

// KKM is one node of the election by Korach, Kutten and Moran (1990), which turns any
// traversal into an election. Each initiator's token annexes nodes along the traversal. On
// meeting the trail of a rival of its level it chases that rival or waits for it, and two
// that meet merge into one token of the next level. A token that finishes has seen everyone.
//
// Assumes: a network that the traversal suits, distinct IDs, and links that keep their order.
// Winner: any node, namely the one where the last merge happens.
// Bound: (⌊lg k⌋+1)(F+n) messages for k initiators, and F announcements, where F bounds the
// hops of traversals that keep to disjoint sets of nodes.
type KKM[T any] struct {
	traversal Traversal[T] `primus:"const"`
	self      protocol.ID
	// owner and level are those of the token that annexed this node.
	owner  protocol.ID
	memory T
	used   portSet
	// last is the port by which that token last left, until a chaser has followed it.
	last   protocol.Port
	degree int32
	level  int8
	// waiting means that a token of this level rests here.
	waiting, done bool
}

// TokenKind says what a [Token] is doing.
type TokenKind uint8

// The kinds. Proclaiming spreads the news that ID leads.
const (
	Annexing TokenKind = iota
	Chasing
	Proclaiming
)

// String returns the kind's name in lower case.
func (k TokenKind) String() string { return [...]string{"annexing", "chasing", "proclaiming"}[k] }

// Token is the message of [KKM]. ID is that of the node that made it.
type Token struct {
	Kind  TokenKind
	Level int8
	Hops  int32
	ID    protocol.ID
}

// NewKKM returns a node that elects by this traversal.
func NewKKM[T any](traversal Traversal[T]) *KKM[T] { return &KKM[T]{traversal: traversal} }

// Start sends out an initiator's token.
func (k *KKM[T]) Start(self protocol.Self, out *protocol.Out[Token]) {
	k.self, k.degree, k.level, k.owner, k.last = self.ID, int32(self.Degree), -1, protocol.NoID, protocol.NoPort
	if self.Initiator {
		k.launch(out)
	}
}

// Receive handles a token. The order of the cases matters.
func (k *KKM[T]) Receive(from protocol.Port, t Token, out *protocol.Out[Token]) {
	switch {
	case k.done:
	case t.Kind == Proclaiming:
		k.finish(from, t.ID, out)
	case t.Level < k.level:
	case t.Level > k.level:
		k.adopt(from, t, out)
	case k.waiting:
		k.launch(out)
	case k.last == protocol.NoPort: // A chaser is on its way already.
		k.waiting = true
	case t.Kind == Annexing && t.ID == k.owner:
		k.step(from, t, out)
	case t.Kind == Chasing || t.ID < k.owner:
		t.Kind = Chasing
		out.Send(k.last, t)
		k.last = protocol.NoPort
	default:
		k.waiting = true
	}
}

// launch makes a token one level above the node's.
func (k *KKM[T]) launch(out *protocol.Out[Token]) {
	t := Token{Level: k.level + 1, ID: k.self}
	out.EnterStage(k.StageOf(t))
	k.adopt(protocol.NoPort, t, out)
}

func (k *KKM[T]) adopt(from protocol.Port, t Token, out *protocol.Out[Token]) {
	var blank T
	k.level, k.owner, k.waiting, k.memory = t.Level, t.ID, false, blank
	k.used = portSet{beyond: k.used.beyond[:0]}
	k.step(from, t, out)
}

func (k *KKM[T]) step(from protocol.Port, t Token, out *protocol.Out[Token]) {
	k.last = k.traversal(Visit{From: from, Hops: int(t.Hops), Degree: int(k.degree), Origin: t.ID == k.self}, &k.memory)
	if k.last < 0 {
		k.finish(protocol.NoPort, k.self, out)
		return
	}
	k.used.add(k.last)
	t.Hops++
	out.Send(k.last, t)
}

// finish spreads the result along the links of the winning walk.
func (k *KKM[T]) finish(from protocol.Port, leader protocol.ID, out *protocol.Out[Token]) {
	out.Decide(leader)
	k.used.each(func(port protocol.Port) {
		if port != from {
			out.Announce(port, Token{Kind: Proclaiming, ID: leader})
		}
	})
	*k = KKM[T]{traversal: k.traversal, done: true} // What is forgotten the checker need not tell apart.
}

// StageOf returns a token's level plus one.
func (*KKM[T]) StageOf(t Token) int { return int(t.Level) + 1 }

// portSet takes room for the ports that it holds and not for the degree, since most nodes
// of a complete network use one port of very many.
type portSet struct {
	first64 uint64
	beyond  []protocol.Port
}

func (s *portSet) add(port protocol.Port) {
	if port < 64 {
		s.first64 |= 1 << port
	} else {
		s.beyond = append(s.beyond, port)
	}
}

func (s *portSet) each(visit func(protocol.Port)) {
	for rest := s.first64; rest != 0; rest &= rest - 1 {
		visit(protocol.Port(bits.TrailingZeros64(rest)))
	}
	slices.Sort(s.beyond)
	s.beyond = slices.Compact(s.beyond)
	for _, port := range s.beyond {
		visit(port)
	}
}
