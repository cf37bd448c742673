// Package tree holds the election on trees.
package tree

import "github.com/primus-election/primus/protocol"

// Saturation is one node of the election by saturation. The leaves report first, and a node
// that has heard from all neighbours but one reports the best ID so far to that one. The
// reports meet on one link, whose two ends then know the best ID of all, and spread it.
//
// Assumes: a tree with distinct IDs. Links may reorder.
// Winner: the best ID.
// Bound: exactly 2n + k - 2 messages with k initiators, and n - 2 announcements; none if n is 1.
type Saturation struct {
	self, best protocol.ID
	// silentSum adds up the ports that have not reported, so it names the last of them.
	silentSum      int64
	degree, silent int32
	parent         protocol.Port
}

// Kind says what a message is for.
type Kind uint8

// The kinds of message.
const (
	Wake    Kind = iota // gets sleeping leaves to report
	Up                  // reports the best ID of a subtree
	Elected             // the announcement
)

// String returns the name of the constant.
func (k Kind) String() string { return [...]string{"Wake", "Up", "Elected"}[k] }

// Message is a message of [Saturation].
type Message struct {
	ID   protocol.ID
	Kind Kind
}

// Start wakes the neighbours, and reports at once if this node is a leaf.
func (s *Saturation) Start(self protocol.Self, out *protocol.Out[Message]) {
	degree := int32(self.Degree)
	*s = Saturation{
		self: self.ID, best: self.ID, parent: protocol.NoPort,
		degree: degree, silent: degree, silentSum: int64(degree) * int64(degree-1) / 2,
	}
	for port := range protocol.Port(degree) {
		if port != self.WokenBy {
			out.Send(port, Message{Kind: Wake})
		}
	}
	s.proceed(out)
}

// Receive handles a message from a neighbour.
func (s *Saturation) Receive(from protocol.Port, m Message, out *protocol.Out[Message]) {
	switch m.Kind {
	case Wake: // Start has done all that it asks.
	case Up:
		s.best, s.silent, s.silentSum = min(s.best, m.ID), s.silent-1, s.silentSum-int64(from)
		s.proceed(out)
	case Elected:
		s.best = m.ID
		s.announce(out)
	}
}

func (s *Saturation) proceed(out *protocol.Out[Message]) {
	switch s.silent {
	case 1:
		s.parent = protocol.Port(s.silentSum)
		out.Send(s.parent, Message{Kind: Up, ID: s.best})
	case 0:
		s.announce(out)
	}
}

// announce tells all neighbours but the parent, which knows already.
func (s *Saturation) announce(out *protocol.Out[Message]) {
	out.Decide(s.best)
	for port := range protocol.Port(s.degree) {
		if port != s.parent {
			out.Announce(port, Message{Kind: Elected, ID: s.best})
		}
	}
}

// Parent returns the port that the node has reported on.
func (s *Saturation) Parent() protocol.Port {
	if s.degree == 0 { // It is asleep, or alone.
		return protocol.NoPort
	}
	return s.parent
}

// Beaten reports whether the node has heard of a better ID.
func (s *Saturation) Beaten() bool { return s.best != s.self }
