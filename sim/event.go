package sim

import (
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// Message is one hop of one message, as a [Stepper] reports it.
type Message struct {
	// Number counts the run's messages from 0, in the order of sending.
	Number           int
	From, To         int
	FromPort, ToPort protocol.Port
	// Sent is the tick of sending, and Due the tick at which the schedule delivers it.
	Sent, Due int64
	// Body is the algorithm's message. The IDs in it are as algorithms see them: see
	// [election.Setup.Translate].
	Body         any
	Announcement bool
	// Stage is the stage that the message belongs to, or 0.
	Stage int
}

// Event is what happened in one step.
type Event struct {
	// Step repeats this event, with its draws filled in.
	election.Step
	Time int64
	// Woke is true if the node was asleep before.
	Woke bool
	// Received is nil when an initiator wakes by itself.
	Received *Message
	Sent     []*Message
	// Stages lists the stages that the node entered.
	Stages []int
	// Verdict is the one given in this step, if any, with the ID as the user knows it.
	Verdict protocol.Verdict
}
