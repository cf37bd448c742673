package ring

import "github.com/primus-election/primus/protocol"

// PetersonFibonacci is one node of Peterson's improved election (1982): [Alternate] on a one-way
// ring, with the same count on every ring. Where that would send backwards, the better value
// moves forwards to the next candidate instead.
//
// Assumes: a one-way ring.
// Winner: the best ID, whose owner learns it from the announcement.
// Bound: n·t messages for the largest t with F(t+1) ≤ n, about 1.44 n lg n.
type PetersonFibonacci struct{ stepping }

// Start enters this node's ID in the first step.
func (p *PetersonFibonacci) Start(self protocol.Self, out *protocol.Out[Move]) {
	p.standFor(self.ID, out)
}

// Receive handles a message from the previous node.
func (p *PetersonFibonacci) Receive(from protocol.Port, m Move, out *protocol.Out[Move]) {
	p.receive(from, m, out, p.rule)
}

func (p *PetersonFibonacci) rule(id protocol.ID, out *protocol.Out[Move]) {
	switch {
	case id == p.value:
		p.win(out)
	case p.oddStep() == (p.value < id): // An odd step keeps the own value, an even one the newcomer.
		p.standFor(min(id, p.value), out)
	default:
		p.lose()
	}
}

func (p *PetersonFibonacci) standFor(id protocol.ID, out *protocol.Out[Move]) {
	p.value = id
	p.next(id, protocol.Next, out)
	out.EnterStage(int(p.step))
}

// StageOf returns the step that a message belongs to: each is a stage.
func (*PetersonFibonacci) StageOf(m Move) int { return int(m.Step) }
