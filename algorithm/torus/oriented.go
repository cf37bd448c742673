package torus

import (
	"github.com/primus-election/primus/algorithm/internal/marking"
	"github.com/primus-election/primus/protocol"
)

// Oriented is one node of an election by marking boundaries, after Peterson (1985). A
// candidate goes on if its square closes undisturbed, which few can, or if it both ran into
// a worse one's square and had a worse one run into its own, which at most half can.
//
// Assumes: a torus of known sides whose ports lead north, east, south and west, and distinct
// IDs. Links may reorder.
// Winner: some initiator, seldom the best.
// Bound: 8·Side·Candidates messages in each stage of the [Plan], which is below 56n in all on
// a square torus and O(n + b·log(b/a)) on one of a by b; and n-1 announcements.
type Oriented struct {
	layout *layout `primus:"const"`
	self   protocol.ID
	mark   marking.Mark
	done   bool
}

// Message is a message of [Oriented].
type Message struct {
	Kind  Kind
	Stage uint8
	// Steps is how far a Look has come, or how far a Done has still to go.
	Steps int32
	// ID is the owner of a Look, or the leader.
	ID protocol.ID
}

// NewOriented returns a node for a torus with these sides.
func NewOriented(rows, columns int) *Oriented { return &Oriented{layout: newLayout(rows, columns)} }

// Start makes an initiator a candidate.
func (o *Oriented) Start(self protocol.Self, out *protocol.Out[Message]) {
	if o.self = self.ID; self.Initiator {
		o.enter(1, out)
	}
}

// Receive handles one message.
func (o *Oriented) Receive(from protocol.Port, m Message, out *protocol.Out[Message]) {
	switch {
	case o.done:
	case m.Kind == Done && from == west:
		o.finish(m.ID, m.Steps, o.layout.rows-1, out)
	case m.Kind == Done:
		o.finish(m.ID, 0, m.Steps, out)
	default:
		switch move, to, kind := o.layout.apply(&o.mark, from, m); move {
		case walk:
			m.Steps++
			out.Send(to, m)
		case report:
			out.Send(to, Message{Kind: kind, Stage: m.Stage})
		case advance:
			o.enter(m.Stage+1, out)
		}
	}
}

func (o *Oriented) enter(stage uint8, out *protocol.Out[Message]) {
	if o.layout.won(stage) {
		o.finish(o.self, o.layout.columns-1, o.layout.rows-1, out)
		return
	}
	out.EnterStage(int(stage))
	o.Receive(protocol.NoPort, Message{Kind: Look, Stage: stage, ID: o.self}, out)
}

// finish passes the result on. The leader's row carries it eastward, and starts it up each column.
func (o *Oriented) finish(leader protocol.ID, eastward, northward int32, out *protocol.Out[Message]) {
	*o = Oriented{layout: o.layout, done: true} // What is forgotten the checker need not tell apart.
	out.Decide(leader)
	if eastward > 0 {
		out.Announce(east, Message{Kind: Done, ID: leader, Steps: eastward - 1})
	}
	if northward > 0 {
		out.Announce(north, Message{Kind: Done, ID: leader, Steps: northward - 1})
	}
}

// StageOf returns the stage of a message.
func (*Oriented) StageOf(m Message) int { return int(m.Stage) }

// Beaten reports whether the node bears another's mark.
func (o *Oriented) Beaten() bool { return o.mark.Stage > 0 && o.mark.Owner != o.self }
