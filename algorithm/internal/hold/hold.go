// Package hold keeps the messages that reach a node before it is ready for them.
package hold

import (
	"slices"

	"github.com/primus-election/primus/protocol"
)

// Queue is a node's held messages, oldest first. The zero value is empty.
type Queue[M any] []Held[M]

// Held is a message that waits, with the port that it came in on.
type Held[M any] struct {
	From protocol.Port
	Msg  M
}

// Handler applies a node's rules to a message. To have the message held it returns false,
// and must then have changed nothing.
type Handler[M any] func(from protocol.Port, m M, out *protocol.Out[M]) bool

// Deliver offers a new message to handle and holds it if refused. Otherwise the node's state
// may have changed, so the held messages are offered again.
func (q *Queue[M]) Deliver(from protocol.Port, m M, out *protocol.Out[M], handle Handler[M]) {
	if !handle(from, m, out) {
		*q = append(*q, Held[M]{from, m})
	} else if len(*q) > 0 {
		q.retry(out, handle)
	}
}

// retry offers the held messages, starting again from the oldest after each one that is
// taken, until all that are left are refused.
func (q *Queue[M]) retry(out *protocol.Out[M], handle Handler[M]) {
	for i := 0; i < len(*q); i++ {
		if held := (*q)[i]; handle(held.From, held.Msg, out) {
			*q = slices.Delete(*q, i, i+1)
			i = -1
		}
	}
}
