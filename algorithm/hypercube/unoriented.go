package hypercube

import (
	"github.com/primus-election/primus/algorithm/internal/marking"
	"github.com/primus-election/primus/protocol"
)

// maxDimensions keeps a set of ports within 32 bits. No larger hypercube can be built.
const maxDimensions = 30

// Unoriented is one node of a randomised election of our own design. Random walks of
// growing length thin out the candidates, as squares do on a torus. Each that is left, a
// finalist, starts a wave, and only the best wave can end. Coins change the cost, never
// whether the result is right.
//
// Assumes: n = 2^d nodes with ports in any order, and distinct IDs. Links may reorder.
// Winner: any node, since a completed walk makes a candidate of the node where it ends.
// Bound: 2·WalkLength(s) messages for each candidate of stage s, 5n for each finalist, and
// n-1 announcements. That is O(n²) at worst; about 7n is what runs show.
type Unoriented struct {
	self protocol.ID
	mark marking.Mark
	wave wave
	// final is the stage of the waves.
	final      uint8
	dimensions uint8
	done       bool
}

// Kind tells the messages of [Unoriented] apart.
type Kind uint8

// The kinds: three for the walks, three for the waves, and the result.
const (
	Look      = Kind(marking.Look)
	Saw       = Kind(marking.Saw)
	Seen      = Kind(marking.Seen)
	Map  Kind = iota
	Fill
	Ack
	Done
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	return [...]string{"look", "saw", "seen", "map", "fill", "ack", "done"}[k]
}

// Message is a message of [Unoriented].
type Message struct {
	Kind  Kind
	Stage uint8
	// Need is how many copies of a Map or Fill a node must have to pass it on.
	Need uint8
	// Child, in an Ack, says that the sender joined the wave through this link.
	Child bool
	// Steps is how far a Look has still to walk.
	Steps int32
	// Label, in a Map, holds coordinates that the receiver has in the wave's subcube.
	Label uint16
	// ID is the owner of the walk or wave, or the leader.
	ID protocol.ID
}

// WalkLength returns the steps of a walk in a stage, counted from 1.
func WalkLength(stage int) int64 {
	length := int64(1)
	for range stage - 1 {
		length += (length + 1) / 2
	}
	return length
}

// FinalStage returns the stage of the waves: the first whose walks would be longer than a
// quarter of the hypercube.
func FinalStage(dimensions int) int {
	stage := 1
	for length := int64(1); 4*length <= 1<<min(dimensions, maxDimensions); length += (length + 1) / 2 {
		stage++
	}
	return stage
}

// Start makes an initiator a candidate.
func (u *Unoriented) Start(self protocol.Self, out *protocol.Out[Message]) {
	u.self, u.wave.finalist = self.ID, protocol.NoID
	u.dimensions, u.final = uint8(min(self.Degree, maxDimensions)), uint8(FinalStage(self.Degree))
	if self.Initiator {
		u.enter(1, out)
	}
}

// Receive handles one message. A wave puts an end to all walks through its nodes.
func (u *Unoriented) Receive(from protocol.Port, m Message, out *protocol.Out[Message]) {
	switch {
	case u.done:
	case m.Kind == Done:
		u.finish(out)
	case m.Kind == Ack:
		u.acknowledged(from, m, out)
	case m.Kind == Map || m.Kind == Fill:
		u.spread(from, m, out)
	case u.wave.finalist == protocol.NoID:
		u.walk(from, m, out)
	}
}

func (u *Unoriented) enter(stage uint8, out *protocol.Out[Message]) {
	out.EnterStage(int(stage))
	if stage >= u.final {
		u.startWave(out)
		return
	}
	u.walk(protocol.NoPort, Message{Kind: Look, Stage: stage, ID: u.self, Steps: int32(WalkLength(int(stage)))}, out)
}

func (u *Unoriented) walk(from protocol.Port, m Message, out *protocol.Out[Message]) {
	switch next, to := u.mark.Handle(marking.Signal(m.Kind), m.Stage, m.ID, from); {
	case next == marking.Look && m.Steps > 0:
		m.Steps--
		out.Send(protocol.Port(out.Draw(int(u.dimensions))), m)
	case next == marking.Look || next == marking.Advance:
		u.enter(m.Stage+1, out)
	case next != marking.Drop:
		out.Send(to, Message{Kind: Kind(next), Stage: m.Stage})
	}
}

// StageOf returns the stage of a walk's message, or the final one for a wave's.
func (*Unoriented) StageOf(m Message) int { return int(m.Stage) }

// Beaten reports whether the node has joined another's wave.
func (u *Unoriented) Beaten() bool {
	return u.wave.finalist != protocol.NoID && u.wave.finalist != u.self
}

// Parent returns the port through which the node joined its wave.
func (u *Unoriented) Parent() protocol.Port {
	if !u.Beaten() {
		return protocol.NoPort
	}
	return u.wave.parent
}
