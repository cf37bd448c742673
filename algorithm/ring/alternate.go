package ring

import "github.com/primus-election/primus/protocol"

// Alternate is one node of the election in alternating directions. Candidates send clockwise in
// odd steps and anticlockwise in even ones, and each that hears a better ID drops out. Whoever
// survives two steps has outlived a rival in the first, so the field shrinks at least as fast
// as the Fibonacci numbers do.
//
// Assumes: an oriented ring.
// Winner: the best ID.
// Bound: n·t messages for the largest t with F(t+1) ≤ n, about 1.44 n lg n.
type Alternate struct{ stepping }

// Start enters this node's ID in the first step.
func (a *Alternate) Start(self protocol.Self, out *protocol.Out[Move]) {
	a.value = self.ID
	a.advance(out)
}

// Receive handles a message from either side.
func (a *Alternate) Receive(from protocol.Port, m Move, out *protocol.Out[Move]) {
	a.receive(from, m, out, a.rule)
}

func (a *Alternate) rule(id protocol.ID, out *protocol.Out[Move]) {
	switch {
	case id == a.value:
		a.win(out)
	case id < a.value:
		a.lose()
	default:
		a.advance(out)
	}
}

func (a *Alternate) advance(out *protocol.Out[Move]) {
	to := protocol.Next
	if a.oddStep() {
		to = protocol.Previous
	}
	a.next(a.value, to, out)
	out.EnterStage(int(a.step))
}

// StageOf returns the step that a message belongs to: each is a stage.
func (*Alternate) StageOf(m Move) int { return int(m.Step) }
