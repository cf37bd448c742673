package hypercube

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/primus-election/primus/algorithm/internal/marking"
	"github.com/primus-election/primus/protocol"
)

// wave is a node's part in a broadcast with echo that needs O(n) messages where flooding
// needs n·d. Map gives coordinates to the nodes of a small subcube. From those whose
// coordinates are a word of the Hamming code, Fill covers the subcube of all the other
// dimensions. Since the code is perfect, every node is in or beside a filled subcube.
type wave struct {
	finalist protocol.ID
	parent   protocol.Port
	// owed is the port whose Ack waits until due is 0, and owedChild what it will say.
	owed                  protocol.Port
	maps, fills, children portSet
	label                 uint16
	// due counts the messages sent and not yet acknowledged.
	due                 uint8
	labelled, owedChild bool
}

// portSet has a bit for each port.
type portSet uint32

func (s portSet) all(yield func(protocol.Port) bool) {
	for s != 0 && yield(protocol.Port(bits.TrailingZeros32(uint32(s)))) {
		s &= s - 1
	}
}

func (s portSet) String() string { return fmt.Sprint(slices.Collect(s.all)) }

func (s portSet) size() int { return bits.OnesCount32(uint32(s)) }

// mapped returns the dimensions of the small subcube: the length 2^r - 1 of the longest
// Hamming code that leaves r dimensions over.
func (u *Unoriented) mapped() int {
	r := 0
	for 1<<(r+1)+r <= int(u.dimensions) {
		r++
	}
	return 1<<r - 1
}

func isCodeword(label uint16) bool {
	syndrome := 0
	for ; label != 0; label &= label - 1 {
		syndrome ^= bits.TrailingZeros16(label) + 1
	}
	return syndrome == 0
}

func (u *Unoriented) startWave(out *protocol.Out[Message]) {
	u.join(u.self, protocol.NoPort)
	u.wave.labelled = true
	for j := range u.mapped() {
		u.sendExcept(^(1 << j), Message{Kind: Map, Need: 1, Label: 1 << j}, out)
	}
	u.seed(out)
	if u.wave.due == 0 { // There is no other node.
		u.finish(out)
	}
}

func (u *Unoriented) join(finalist protocol.ID, parent protocol.Port) {
	u.mark, u.wave = marking.Mark{}, wave{finalist: finalist, parent: parent, owed: protocol.NoPort}
}

func (u *Unoriented) sendExcept(skipped portSet, m Message, out *protocol.Out[Message]) {
	m.Stage, m.ID = u.final, u.wave.finalist
	for port := range protocol.Port(u.dimensions) {
		if skipped&(1<<port) == 0 {
			u.wave.due++
			out.Send(port, m)
		}
	}
}

// seed starts a Fill once a codeword knows all its ports within the small subcube.
func (u *Unoriented) seed(out *protocol.Out[Message]) {
	if w := &u.wave; w.labelled && w.maps.size() == u.mapped() && isCodeword(w.label) {
		u.sendExcept(w.maps, Message{Kind: Fill, Need: 1}, out)
	}
}

// spread handles a Map or a Fill. A node k steps into a subcube has k neighbours there that
// are nearer to its origin, and a node outside has one at most: Need tells them apart.
func (u *Unoriented) spread(from protocol.Port, m Message, out *protocol.Out[Message]) {
	w := &u.wave
	if m.ID > w.finalist {
		return
	}
	joined := m.ID < w.finalist
	if joined {
		u.join(m.ID, from)
	}
	idle := w.due == 0
	if m.Kind == Map {
		u.takeMap(from, m, out)
	} else if w.fills |= 1 << from; w.fills.size() == int(m.Need) {
		u.sendExcept(w.fills, Message{Kind: Fill, Need: m.Need + 1}, out)
	}
	if idle && w.due > 0 {
		w.owed, w.owedChild = from, joined
	} else {
		u.acknowledge(from, joined, out)
	}
}

func (u *Unoriented) takeMap(from protocol.Port, m Message, out *protocol.Out[Message]) {
	w := &u.wave
	if w.maps |= 1 << from; !w.labelled {
		w.label |= m.Label
		if w.labelled = w.maps.size() == int(m.Need); w.labelled {
			u.sendExcept(0, Message{Kind: Map, Need: m.Need + 1, Label: w.label}, out)
		}
	}
	u.seed(out)
}

func (u *Unoriented) acknowledge(to protocol.Port, child bool, out *protocol.Out[Message]) {
	out.Send(to, Message{Kind: Ack, Stage: u.final, ID: u.wave.finalist, Child: child})
}

func (u *Unoriented) acknowledged(from protocol.Port, m Message, out *protocol.Out[Message]) {
	w := &u.wave
	if m.ID != w.finalist {
		return
	}
	if m.Child {
		w.children |= 1 << from
	}
	switch w.due--; {
	case w.due > 0:
	case w.parent == protocol.NoPort:
		u.finish(out)
	default:
		u.acknowledge(w.owed, w.owedChild, out)
		w.owed, w.owedChild = protocol.NoPort, false
	}
}

func (u *Unoriented) finish(out *protocol.Out[Message]) {
	u.done = true
	out.Decide(u.wave.finalist)
	for child := range u.wave.children.all {
		out.Announce(child, Message{Kind: Done, ID: u.wave.finalist})
	}
	u.join(u.wave.finalist, u.wave.parent) // What is forgotten the checker need not tell apart.
}
