package ring

import "github.com/primus-election/primus/protocol"

// HighamPrzytycka is one node of the election by Higham and Przytycka (1996), also called
// MinMax+. Tokens compete, not nodes: a token meets the trace of the one ahead of it, and the
// smaller survives an odd round and the larger an even one. Two shortcuts move a token to the
// next round before it has met its rival.
//
// Assumes: a one-way ring, and FIFO links.
// Winner: the owner of the surviving token. The ring fixes it, and it is seldom the best ID.
// Bound: 1.271 n lg n + O(n) messages. That 2n covers the linear term is measured, not proved.
type HighamPrzytycka struct {
	// lastID and lastRound are those of the token that the node sent last.
	lastID    protocol.ID
	lastRound uint16
	announcer bool
}

// Runner is a token or the announcement. In an odd round, a token that goes HopsLeft more hops
// without meeting a rival is promoted.
type Runner struct {
	ID       protocol.ID
	HopsLeft int32
	Round    uint16
	Kind     Kind
}

// Start enters this node's token in the first round.
func (h *HighamPrzytycka) Start(self protocol.Self, out *protocol.Out[Runner]) {
	h.promote(Runner{Kind: Token, ID: self.ID}, out)
}

// Receive handles a message from the previous node.
func (h *HighamPrzytycka) Receive(_ protocol.Port, m Runner, out *protocol.Out[Runner]) {
	switch odd, larger := m.Round%2 == 1, m.ID > h.lastID; {
	case m.Kind == Elected && h.announcer:
	case m.Kind == Elected:
		announce(m.ID, protocol.Next, m, out)
	case m.ID == h.lastID: // No other token has passed during its lap.
		h.announcer = true
		announce(m.ID, protocol.Next, Runner{Kind: Elected, ID: m.ID}, out)
	case m.Round == h.lastRound && odd == larger: // It has lost its comparison.
	case m.Round == h.lastRound,
		odd && m.HopsLeft == 1,
		!odd && m.Round == h.lastRound+1 && larger: // Its rival is no larger than what passed here.
		h.promote(m, out)
	default:
		m.HopsLeft = max(m.HopsLeft-1, 0)
		h.pass(m, out)
	}
}

func (h *HighamPrzytycka) promote(m Runner, out *protocol.Out[Runner]) {
	m.Round, m.HopsLeft = m.Round+1, 0
	if m.Round%2 == 1 {
		m.HopsLeft = fibonacci(int(m.Round) + 2)
	}
	out.EnterStage(int(m.Round))
	h.pass(m, out)
}

func (h *HighamPrzytycka) pass(m Runner, out *protocol.Out[Runner]) {
	h.lastID, h.lastRound = m.ID, m.Round
	out.Send(protocol.Next, m)
}

// StageOf returns the round that a message belongs to.
func (*HighamPrzytycka) StageOf(m Runner) int { return int(m.Round) }

// fibonacci returns F(k), where F(1) = F(2) = 1.
func fibonacci(k int) int32 {
	a, b := int32(0), int32(1)
	for range k {
		a, b = b, a+b
	}
	return a
}
