package protocol

import "time"

// Out collects the effects of one step. The driver owns and reuses it, so a step
// allocates nothing; a machine uses its methods and must not keep it.
type Out[M any] struct {
	// Driver is the driver's side of the buffer. A machine never touches it.
	Driver Effects[M]
}

// Effects is what a driver tells a step, and what it reads back.
type Effects[M any] struct {
	// Node is stamped on each send, so that sends of many steps can share one buffer.
	Node int32
	// Now is the node's local time, for a [Timed] machine.
	Now time.Duration
	// Coins answers [Out.Draw].
	Coins func(n int) int

	// Sends grows by one with each message, in order.
	Sends []Send[M]
	// Noted is set when the step wrote to Notes, which most steps do not.
	Noted bool
	Notes Notes
}

// Send is one message leaving a node.
type Send[M any] struct {
	Node int32
	Port Port
	Msg  M
}

// Notes holds the effects of a step other than its sends.
type Notes struct {
	// Announced lists the indexes in Sends of the messages that are announcements.
	Announced []int
	// Stages lists the stages that the node entered.
	Stages []int
	// Verdicts counts the verdicts given, of which more than one is a fault; Verdict is
	// the last. Its role is Undecided where it follows from the ID: see [Notes.Resolve].
	Verdicts int
	Verdict  Verdict
	// Timer is set if the step asked to be woken at WakeAt.
	Timer  bool
	WakeAt time.Duration
	// Save is a record to store before this step's sends leave, or nil.
	Save []byte
}

// Resolve returns the step's verdict for the node whose ID is self.
func (n *Notes) Resolve(self ID) Verdict {
	switch v := n.Verdict; {
	case v.Role != Undecided:
		return v
	case v.Leader == self:
		return Verdict{Leader, self}
	default:
		return Verdict{Defeated, v.Leader}
	}
}

// ClearNotes forgets the notes of the last step and keeps their memory.
func (e *Effects[M]) ClearNotes() {
	e.Noted = false
	e.Notes = Notes{Announced: e.Notes.Announced[:0], Stages: e.Notes.Stages[:0]}
}

// Clear forgets all effects of the last step and keeps their memory.
func (e *Effects[M]) Clear() {
	e.Sends = e.Sends[:0]
	e.ClearNotes()
}

func (o *Out[M]) note() *Notes {
	o.Driver.Noted = true
	return &o.Driver.Notes
}

// Send sends a message of the election proper.
func (o *Out[M]) Send(to Port, m M) {
	o.Driver.Sends = append(o.Driver.Sends, Send[M]{o.Driver.Node, to, m})
}

// Announce sends a message that only spreads the result. It travels like any other, and
// is counted apart.
func (o *Out[M]) Announce(to Port, m M) {
	n := o.note()
	n.Announced = append(n.Announced, len(o.Driver.Sends))
	o.Send(to, m)
}

// Decide gives the verdict that the node with this ID leads.
func (o *Out[M]) Decide(leader ID) { o.Conclude(Verdict{Leader: leader}) }

// Conclude gives a verdict with its role spelt out, for elections in which IDs may repeat.
func (o *Out[M]) Conclude(v Verdict) {
	n := o.note()
	n.Verdicts++
	n.Verdict = v
}

// EnterStage reports that this node enters a stage as a candidate.
func (o *Out[M]) EnterStage(stage int) {
	n := o.note()
	n.Stages = append(n.Stages, stage)
}

// Draw returns a number from 0 to n-1. It is uniformly random in the simulator and on the
// network, and the checker tries every value.
func (o *Out[M]) Draw(n int) int { return o.Driver.Coins(n) }

// Now returns the node's local time. Only differences between readings mean anything.
func (o *Out[M]) Now() time.Duration { return o.Driver.Now }

// WakeAt asks for [Timed.Wake] at a local time, in place of any earlier request.
func (o *Out[M]) WakeAt(t time.Duration) {
	n := o.note()
	n.Timer, n.WakeAt = true, t
}

// Save replaces the node's stored record. The write finishes before this step's sends leave.
func (o *Out[M]) Save(record []byte) { o.note().Save = record }
