package ring

import "github.com/primus-election/primus/protocol"

// Peterson is one node of the election by Peterson, and by Dolev, Klawe and Rodeh (both 1982):
// [Franklin] on a one-way ring. In the two steps of a stage a candidate learns the values of the
// two candidates behind it. If the nearer is the best of the three, the candidate stands for
// that value from then on; if not, it becomes a relay.
//
// Assumes: a one-way ring.
// Winner: the best ID, whose owner learns it from the announcement.
// Bound: 2n⌊lg n⌋ + n messages.
type Peterson struct {
	stepping
	// nearer is the value of the candidate just behind during an even step, and else NoID.
	nearer protocol.ID
}

// Start enters this node's ID in the first stage.
func (p *Peterson) Start(self protocol.Self, out *protocol.Out[Move]) { p.standFor(self.ID, out) }

// Receive handles a message from the previous node.
func (p *Peterson) Receive(from protocol.Port, m Move, out *protocol.Out[Move]) {
	p.receive(from, m, out, p.rule)
}

func (p *Peterson) rule(id protocol.ID, out *protocol.Out[Move]) {
	switch {
	case p.oddStep() && id == p.value:
		p.win(out)
	case p.oddStep():
		p.nearer = id
		p.next(id, protocol.Next, out)
	case p.nearer < p.value && p.nearer < id:
		p.standFor(p.nearer, out)
	default:
		p.nearer = protocol.NoID
		p.lose()
	}
}

func (p *Peterson) standFor(id protocol.ID, out *protocol.Out[Move]) {
	p.value, p.nearer = id, protocol.NoID
	p.next(id, protocol.Next, out)
	out.EnterStage(p.StageOf(Move{Step: p.step}))
}

// StageOf returns the stage that a message belongs to.
func (*Peterson) StageOf(m Move) int { return int(m.Step+1) / 2 }
