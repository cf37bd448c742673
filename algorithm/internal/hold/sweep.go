package hold

import "github.com/primus-election/primus/protocol"

// Add holds a message without offering it.
func (q *Queue[M]) Add(from protocol.Port, m M) { *q = append(*q, Held[M]{from, m}) }

// Sweep offers each held message once, oldest first. It takes linear time where
// retry takes quadratic, which matters to a node that may hold one for each port.
func (q *Queue[M]) Sweep(out *protocol.Out[M], handle Handler[M]) {
	kept := (*q)[:0]
	for _, held := range *q {
		if !handle(held.From, held.Msg, out) {
			kept = append(kept, held)
		}
	}
	*q = kept
}
