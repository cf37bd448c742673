package ring

import "github.com/primus-election/primus/protocol"

// ItaiRodeh is one node of the election by Itai and Rodeh (1981), which needs no IDs. Candidates
// draw numbers and race them as in [ChangRoberts]; those who tie for the smallest draw again.
// There is never a second leader, and the election ends with probability 1.
//
// Assumes: a one-way ring whose size is known. IDs may repeat, and serve only as a label in the
// announcement.
// Winner: any node, by chance.
// Bound: n messages for each draw. No number of rounds is certain, but the mean is 2 or less.
type ItaiRodeh struct {
	// Nodes is the size of the ring.
	Nodes int32 `primus:"const"`

	// round and draw are 0 in a relay.
	round, draw  int32
	relay, leads bool
	label        protocol.ID
}

// Lot is a token with a candidate's draw, or the announcement with the leader's label.
type Lot struct {
	Leader            protocol.ID
	Round, Draw, Hops int32
	// Tie is set once another candidate has drawn the same.
	Tie  bool
	Kind Kind
}

// Start makes this node's first draw.
func (i *ItaiRodeh) Start(self protocol.Self, out *protocol.Out[Lot]) {
	i.label = self.ID
	i.redraw(out)
}

func (i *ItaiRodeh) redraw(out *protocol.Out[Lot]) {
	i.round, i.draw = i.round+1, int32(out.Draw(int(max(i.Nodes, 2))))
	out.EnterStage(int(i.round))
	out.Send(protocol.Next, Lot{Kind: Token, Round: i.round, Draw: i.draw, Hops: 1})
}

// Receive handles a message from the previous node.
func (i *ItaiRodeh) Receive(_ protocol.Port, m Lot, out *protocol.Out[Lot]) {
	switch home := m.Hops == i.Nodes; {
	case m.Kind == Elected && i.leads:
	case m.Kind == Elected:
		out.Conclude(protocol.Verdict{Role: protocol.Defeated, Leader: m.Leader})
		out.Announce(protocol.Next, m)
	case home && i.relay: // A better token has overtaken the own one.
	case home && m.Tie:
		i.redraw(out)
	case home:
		i.leads = true
		out.Conclude(protocol.Verdict{Role: protocol.Leader, Leader: i.label})
		out.Announce(protocol.Next, Lot{Kind: Elected, Leader: i.label})
	case i.relay || m.Round > i.round || m.Round == i.round && m.Draw < i.draw:
		i.relay, i.round, i.draw = true, 0, 0
		m.Hops++
		out.Send(protocol.Next, m)
	case m.Round == i.round && m.Draw == i.draw:
		m.Hops, m.Tie = m.Hops+1, true
		out.Send(protocol.Next, m)
	}
}

// Beaten reports whether the node has become a relay.
func (i *ItaiRodeh) Beaten() bool { return i.relay }

// StageOf returns the round that a message belongs to.
func (*ItaiRodeh) StageOf(m Lot) int { return int(m.Round) }
