package torus

import (
	"slices"

	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/algorithm/internal/marking"
	"github.com/primus-election/primus/protocol"
)

// Unoriented is one node of the election of [Oriented] without a compass, after Mans (1997).
// Each node first learns its neighbours' neighbours. That is enough for a Look to carry a
// compass of its own from node to node, and a square is a square however it is turned.
//
// Assumes: a torus of known sides with ports in any order, and distinct IDs. Links may reorder.
// Winner: some initiator, seldom the best.
// Bound: 8n messages more than [Oriented], and 3n+1 announcements.
type Unoriented struct {
	layout *layout `primus:"const"`
	self   protocol.ID
	mark   marking.Mark
	// neighbours holds the ID behind each port, and lists that node's own neighbours.
	neighbours      Frame
	lists           [directions]Frame
	held            hold.Queue[Framed]
	hellos, listed  uint8
	initiator, done bool
}

// Frame holds the IDs of a node's four neighbours.
type Frame [directions]protocol.ID

// Framed is a message of [Unoriented]: a [Message] with a frame. The ID of a Hello is its
// sender's.
type Framed struct {
	Kind  Kind
	Stage uint8
	Steps int32
	ID    protocol.ID
	// Frame is, in a List, the sender's neighbours by port. In a Look it is the receiver's
	// neighbours to the north, east, south and west, by the owner's compass.
	Frame Frame
}

// NewUnoriented returns a node for a torus with these sides.
func NewUnoriented(rows, columns int) *Unoriented {
	return &Unoriented{layout: newLayout(rows, columns)}
}

// Start greets the neighbours.
func (u *Unoriented) Start(self protocol.Self, out *protocol.Out[Framed]) {
	u.self, u.initiator = self.ID, self.Initiator
	for port := range directions {
		out.Send(port, Framed{Kind: Hello, ID: self.ID})
	}
}

// Receive handles one message. The squares wait until the set-up is complete.
func (u *Unoriented) Receive(from protocol.Port, m Framed, out *protocol.Out[Framed]) {
	switch {
	case u.done || from >= directions:
	case m.Kind == Done:
		u.finish(from, m.ID, out)
	case m.Kind == Hello || m.Kind == List:
		u.setUp(from, m, out)
	case !u.ready():
		u.held.Add(from, m)
	default:
		u.square(from, m, out)
	}
}

func (u *Unoriented) ready() bool { return u.hellos+u.listed == uint8(2*directions) }

func (u *Unoriented) setUp(from protocol.Port, m Framed, out *protocol.Out[Framed]) {
	if m.Kind == List { // It may overtake the Hello.
		u.lists[from] = m.Frame
		u.listed++
	} else {
		u.neighbours[from] = m.ID
		if u.hellos++; u.hellos == uint8(directions) {
			for port := range directions {
				out.Send(port, Framed{Kind: List, Frame: u.neighbours})
			}
		}
	}
	if !u.ready() {
		return
	}
	if u.initiator {
		u.enter(1, out)
	}
	for _, held := range u.held {
		u.Receive(held.From, held.Msg, out)
	}
	u.held = nil
}

func (u *Unoriented) enter(stage uint8, out *protocol.Out[Framed]) {
	if u.layout.won(stage) {
		u.finish(protocol.NoPort, u.self, out)
		return
	}
	out.EnterStage(int(stage))
	u.square(protocol.NoPort, Framed{Kind: Look, Stage: stage, ID: u.self, Frame: u.firstFrame()}, out)
}

func (u *Unoriented) square(from protocol.Port, m Framed, out *protocol.Out[Framed]) {
	switch move, to, kind := u.layout.apply(&u.mark, from, Message{m.Kind, m.Stage, m.Steps, m.ID}); move {
	case walk:
		out.Send(u.portTo(m.Frame[to]), Framed{Look, m.Stage, m.Steps + 1, m.ID, u.carry(m.Frame, to)})
	case report:
		out.Send(to, Framed{Kind: kind, Stage: m.Stage})
	case advance:
		u.enter(m.Stage+1, out)
	}
}

// portTo returns the port of a neighbour. On a torus with distinct IDs there always is one.
func (u *Unoriented) portTo(id protocol.ID) protocol.Port {
	return protocol.Port(max(0, slices.Index(u.neighbours[:], id)))
}

// corner returns the node other than this one that is next to the neighbours behind both
// ports, or NoID. Neighbours at a right angle have one; opposite ones only on a side of 4.
func (u *Unoriented) corner(a, b protocol.Port) protocol.ID {
	for _, id := range &u.lists[a] {
		if id != u.self && slices.Contains(u.lists[b][:], id) {
			return id
		}
	}
	return protocol.NoID
}

// firstFrame makes up a compass in which north and south are neighbours that share no
// corner. Only the torus of 4 by 4 has no such two, and there every order is as good.
func (u *Unoriented) firstFrame() Frame {
	n := u.neighbours
	switch {
	case u.corner(0, 1) == protocol.NoID || u.corner(2, 3) == protocol.NoID:
		return Frame{n[0], n[2], n[1], n[3]}
	case u.corner(0, 3) == protocol.NoID || u.corner(1, 2) == protocol.NoID:
		return Frame{n[0], n[1], n[3], n[2]}
	}
	return n
}

// carry returns the frame of the neighbour that lies in one direction of this node's frame.
func (u *Unoriented) carry(frame Frame, ahead protocol.Port) Frame {
	right, behind, left := (ahead+1)%directions, (ahead+2)%directions, (ahead+3)%directions
	port := u.portTo(frame[ahead])
	var next Frame
	next[behind] = u.self
	next[right] = u.corner(port, u.portTo(frame[right]))
	next[left] = u.corner(port, u.portTo(frame[left]))
	for _, id := range &u.lists[port] {
		if id != u.self && id != next[right] && id != next[left] {
			next[ahead] = id
		}
	}
	return next
}

func (u *Unoriented) finish(from protocol.Port, leader protocol.ID, out *protocol.Out[Framed]) {
	*u = Unoriented{layout: u.layout, done: true}
	out.Decide(leader)
	for port := range directions {
		if port != from {
			out.Announce(port, Framed{Kind: Done, ID: leader})
		}
	}
}

// StageOf returns the stage of a message, or 0 for the set-up.
func (*Unoriented) StageOf(m Framed) int { return int(m.Stage) }

// Beaten reports whether the node never stood, or bears another's mark.
func (u *Unoriented) Beaten() bool {
	return !u.initiator || u.mark.Stage > 0 && u.mark.Owner != u.self
}
