package ring

import "github.com/primus-election/primus/protocol"

// FranklinOvertake is [Franklin] without a queue: a candidate that meets a probe from a higher
// stage gives up at once. One node is still elected, but a slow link can cost the best ID its
// win, as on the ring 1 3 2 4.
//
// Assumes: any ring, oriented or not.
// Winner: any node, depending on the schedule.
// Bound: 2n⌊lg n⌋ + 2n messages.
type FranklinOvertake struct{ duellist }

// Receive handles a message from either side.
func (f *FranklinOvertake) Receive(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) {
	if !f.duel(from, m, out) {
		f.lose()
		out.Send(onward(from), m)
	}
}
