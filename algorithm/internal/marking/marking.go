// Package marking thins out candidates by letting each mark a trail: a square on a torus,
// a random walk on a hypercube. A trail that is completed undisturbed earns the next stage.
// Of those that run into one another, a candidate goes on only if it met a worse one and a
// worse one met it, so at most half of them do.
package marking

import "github.com/primus-election/primus/protocol"

// Signal is a message of the marking, or what a node is to do about one.
type Signal uint8

// The first three are messages.
const (
	Look    Signal = iota // extends a trail
	Saw                   // tells a candidate that its trail ended at a worse one's
	Seen                  // tells a candidate that a worse one's trail ended at its own
	Advance               // this node enters the next stage
	Drop                  // nothing follows

)

// Mark is the trail of the highest stage that has reached a node; within a stage the first
// one stays. The zero value is no mark.
type Mark struct {
	Owner protocol.ID
	// Back leads towards the owner, and is NoPort there.
	Back  protocol.Port
	Stage uint8
	// Saw and Seen are what the owner has been told in this stage.
	Saw, Seen bool
}

// Handle applies a message that came in on a port, or the node's own first Look of a stage
// on NoPort. It answers Look if the trail may go on from here, and Saw or Seen with the
// port on which to send that.
func (m *Mark) Handle(signal Signal, stage uint8, id protocol.ID, from protocol.Port) (Signal, protocol.Port) {
	if signal == Look && stage > m.Stage {
		*m = Mark{Owner: id, Back: from, Stage: stage}
	}
	switch {
	case stage != m.Stage:
		return Drop, protocol.NoPort
	case signal != Look:
		return m.tellOwner(signal)
	case id == m.Owner:
		return Look, protocol.NoPort
	case id > m.Owner:
		return m.tellOwner(Seen)
	}
	return Saw, from
}

func (m *Mark) tellOwner(news Signal) (Signal, protocol.Port) {
	if m.Back != protocol.NoPort {
		return news, m.Back
	}
	m.Saw, m.Seen = m.Saw || news == Saw, m.Seen || news == Seen
	if m.Saw && m.Seen {
		return Advance, protocol.NoPort
	}
	return Drop, protocol.NoPort
}
