package complete

import "github.com/primus-election/primus/protocol"

// Lamport is one node of an election by Lamport's mutual exclusion (1978): whoever enters the
// critical section first leads, and never leaves it. Every node sends all others a request with
// its logical time, and enters if all have acknowledged it and none has asked earlier.
//
// Assumes: a complete network with distinct IDs, and FIFO links. An acknowledgement that
// overtakes its sender's request lets both nodes of a pair enter.
// Winner: the best initiator, since a node that a request wakes is later than that request.
// Bound: exactly 2n(n-1) messages, and n - 1 announcements.
type Lamport struct {
	self   protocol.ID
	degree int32
	// time is that of the own request. It and acks are 0 before that, and once beaten.
	time, acks int32
	beaten     bool
}

// LamportMessage is a message of [Lamport].
type LamportMessage struct {
	ID   protocol.ID
	Time int32
	Kind LamportKind
}

// LamportKind says what a [LamportMessage] is for.
type LamportKind uint8

// The kinds of message.
const (
	LamportRequest LamportKind = iota
	LamportAck
	LamportElected
)

// String returns "Request", "Ack" or "Elected".
func (k LamportKind) String() string { return [...]string{"Request", "Ack", "Elected"}[k] }

// Start makes an initiator's request. Another node takes its time from the request that woke it.
func (l *Lamport) Start(self protocol.Self, out *protocol.Out[LamportMessage]) {
	l.self, l.degree = self.ID, int32(self.Degree)
	if self.Initiator {
		l.request(1, out)
	}
}

// Receive handles a message from another node.
func (l *Lamport) Receive(from protocol.Port, m LamportMessage, out *protocol.Out[LamportMessage]) {
	switch m.Kind {
	case LamportRequest:
		if l.time == 0 && !l.beaten {
			l.request(m.Time+1, out)
		}
		if m.Time < l.time || m.Time == l.time && m.ID < l.self {
			l.beaten, l.time, l.acks = true, 0, 0
		}
		out.Send(from, LamportMessage{Kind: LamportAck})
	case LamportAck:
		if !l.beaten {
			l.acks++
			l.tryToEnter(out)
		}
	case LamportElected:
		out.Decide(m.ID)
	}
}

func (l *Lamport) request(time int32, out *protocol.Out[LamportMessage]) {
	l.time = time
	for port := range protocol.Port(l.degree) {
		out.Send(port, LamportMessage{Kind: LamportRequest, ID: l.self, Time: time})
	}
	l.tryToEnter(out)
}

func (l *Lamport) tryToEnter(out *protocol.Out[LamportMessage]) {
	if l.acks != l.degree {
		return
	}
	out.Decide(l.self)
	for port := range protocol.Port(l.degree) {
		out.Announce(port, LamportMessage{Kind: LamportElected, ID: l.self})
	}
}

// Beaten reports whether an earlier request has arrived.
func (l *Lamport) Beaten() bool { return l.beaten }
