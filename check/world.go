package check

import (
	"encoding/binary"
	"slices"

	"github.com/primus-election/primus/protocol"
)

// world is the state of the whole network after a trail of steps. Taking a step and taking
// it back cost the same on a network of any size.
type world struct {
	*system
	locals []*local
	links  []link
	trail  []step
	// messages counts those sent on the trail, announcements aside.
	messages int64
}

type step struct {
	*move
	outcome *outcome
}

// link holds the messages under way from queue[head] on: oldest first if it keeps order,
// and otherwise sorted, since their order is then no part of the state.
type link struct {
	queue []*message
	head  int
}

func (l *link) waiting() []*message { return l.queue[l.head:] }

func (l *link) push(m *message, sorted bool) {
	l.queue = append(l.queue, m)
	if sorted {
		settle(l.waiting(), len(l.waiting())-1)
	}
}

func (l *link) unpush(m *message, sorted bool) {
	if sorted {
		waiting := l.waiting()
		i := slices.Index(waiting, m)
		copy(waiting[i:], waiting[i+1:])
	}
	l.queue = l.queue[:len(l.queue)-1]
}

func (l *link) pop(m *message) {
	if waiting := l.waiting(); waiting[0] != m {
		copy(waiting[1:], waiting[:slices.Index(waiting, m)])
	}
	l.head++
}

func (l *link) unpop(m *message, sorted bool) {
	l.head--
	l.queue[l.head] = m
	if sorted {
		settle(l.waiting(), 0)
	}
}

// settle moves one message to its place among others that are sorted.
func settle(messages []*message, i int) {
	for ; i > 0 && messages[i].key < messages[i-1].key; i-- {
		messages[i], messages[i-1] = messages[i-1], messages[i]
	}
	for ; i+1 < len(messages) && messages[i+1].key < messages[i].key; i++ {
		messages[i], messages[i+1] = messages[i+1], messages[i]
	}
}

func (s *system) newWorld() *world {
	w := &world{system: s, locals: make([]*local, len(s.nodes)), links: make([]link, len(s.ends))}
	for i := range s.nodes {
		w.locals[i] = s.nodes[i].asleep
	}
	return w
}

// link returns the link that a move's message arrives on.
func (m *move) link() int { return m.from.node.inbox + int(m.port) }

func (w *world) take(s step) {
	if s.msg != nil {
		w.links[s.link()].pop(s.msg)
	}
	for _, send := range s.outcome.sends {
		w.links[send.link].push(send.msg, w.options.Unordered)
	}
	w.locals[s.from.node.index] = s.outcome.to
	w.messages += s.outcome.messages
	w.trail = append(w.trail, s)
}

// rewind takes steps back until so many are left.
func (w *world) rewind(length int) {
	for _, s := range slices.Backward(w.trail[length:]) {
		for _, send := range slices.Backward(s.outcome.sends) {
			w.links[send.link].unpush(send.msg, w.options.Unordered)
		}
		if s.msg != nil {
			w.links[s.link()].unpop(s.msg, w.options.Unordered)
		}
		w.locals[s.from.node.index] = s.from
		w.messages -= s.outcome.messages
	}
	w.trail = w.trail[:length]
}

// deliverable returns the messages that a link may deliver next.
func (w *world) deliverable(link int) []*message {
	waiting := w.links[link].waiting()
	if w.options.Unordered {
		return waiting
	}
	return waiting[:min(len(waiting), 1)]
}

// movesAt yields what can happen next at one node.
func (w *world) movesAt(index int, yield func(*move) bool) {
	at := w.locals[index]
	n := at.node
	if !at.awake && n.initiator && !yield(w.move(at, protocol.NoPort, nil)) {
		return
	}
	for port := range n.degree {
		var last *message
		for _, msg := range w.deliverable(n.inbox + port) {
			if msg != last && !yield(w.move(at, protocol.Port(port), msg)) {
				return
			}
			last = msg
		}
	}
}

func (w *world) appendMovesAt(moves []*move, index int) []*move {
	w.movesAt(index, func(m *move) bool {
		moves = append(moves, m)
		return true
	})
	return moves
}

// appendMoves appends all that can happen next.
func (w *world) appendMoves(moves []*move) []*move {
	for index := range w.locals {
		moves = w.appendMovesAt(moves, index)
	}
	return moves
}

// appendKey encodes the state exactly: the number of each local, and then of each message
// under way. An even number names a message, and an odd one how many links further on the
// next messages are.
func (w *world) appendKey(key []byte) []byte {
	for _, l := range w.locals {
		key = binary.AppendUvarint(key, l.id)
	}
	last := 0
	for i := range w.links {
		for _, msg := range w.links[i].waiting() {
			if i != last {
				key, last = binary.AppendUvarint(key, uint64(i-last)<<1|1), i
			}
			key = binary.AppendUvarint(key, msg.id<<1)
		}
	}
	return key
}
