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

// step runs the handlers of one event, and fills in what they did.
func (w *world[S, M, P]) step(event *Event, coins func(int) int) {
	effects := &w.out.Driver
	effects.Node, effects.Coins = int32(event.Node), coins
	self := w.setup.Self(event.Node, event.Port)
	w.handle(self, event)
	for _, send := range effects.Sends {
		m := &Message{From: event.Node, FromPort: send.Port, Body: send.Msg}
		if w.staged != nil {
			m.Stage = w.staged.StageOf(send.Msg)
		}
		event.Sent = append(event.Sent, m)
	}
	for _, i := range effects.Notes.Announced {
		event.Sent[i].Announcement, event.Sent[i].Stage = true, 0
	}
	event.Stages = append(event.Stages, effects.Notes.Stages...)
	if effects.Notes.Verdicts > 0 {
		event.Verdict = effects.Notes.Resolve(self.ID)
		event.Verdict.Leader = w.setup.Translate(event.Verdict.Leader)
	}
	w.note()
	w.count(effects.Sends)
	effects.Clear()
}

// handle makes a violation of a panic, so that a trace which ends in one can be replayed.
func (w *world[S, M, P]) handle(self protocol.Self, event *Event) {
	defer func() {
		if cause := recover(); cause != nil {
			w.tally.Fail(election.Violate(election.Misuse, "%s panicked: %v", w.setup.Describe(event.Node), cause))
		}
	}()
	node := P(&w.nodes[event.Node])
	if event.Woke = !w.awake[event.Node]; event.Woke {
		w.awake[event.Node] = true
		node.Start(self, &w.out)
	}
	if event.Received != nil {
		body, _ := event.Received.Body.(M)
		node.Receive(event.Port, body, &w.out)
	}
}
