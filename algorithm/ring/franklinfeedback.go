package ring

import (
	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// FranklinFeedback is [Franklin] with approvals. A candidate that hears better IDs approves the
// best of them, and only one that both neighbours approve stays. It has then beaten two
// candidates on either side, so at least two thirds drop out.
//
// Assumes: any ring, oriented or not, and FIFO links. Nobody sends a refusal: a candidate
// learns that no approval is coming when the next stage's probe arrives without one.
// Winner: the best ID.
// Bound: 3n messages a stage and 2n in the last, about 1.89 n lg n.
type FranklinFeedback struct {
	duellist
	// rivals holds this stage's ID from each side, or NoID.
	rivals   [2]protocol.ID
	approved [2]bool
	held     hold.Queue[Challenge]
}

// Start challenges both neighbours.
func (f *FranklinFeedback) Start(self protocol.Self, out *protocol.Out[Challenge]) {
	f.forget()
	f.duellist.Start(self, out)
}

// Receive handles a message from either side.
func (f *FranklinFeedback) Receive(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) {
	if f.relay { // A relay holds nothing.
		f.handle(from, m, out)
	} else {
		f.held.Deliver(from, m, out, f.handle)
	}
}

func (f *FranklinFeedback) handle(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) bool {
	switch own, side := m.ID == f.self, from&1; {
	case m.Kind == Elected:
		f.finish(from, m, out)
	case m.Kind == OK && own:
		f.approve(side, out)
	case m.Kind == OK || f.relay:
		out.Send(onward(from), m)
	case own:
		f.finish(from, m, out)
	case m.Stage == f.stage:
		f.rivals[side] = m.ID
		f.compare(out)
	case f.heardBoth() && !f.approved[side]: // An approval would have come before this probe.
		f.retire()
		out.Send(onward(from), m)
	default:
		return false
	}
	return true
}

func (f *FranklinFeedback) heardBoth() bool { return max(f.rivals[0], f.rivals[1]) != protocol.NoID }

// compare gives way to the better rival, if that beats this node.
func (f *FranklinFeedback) compare(out *protocol.Out[Challenge]) {
	best := min(f.rivals[0], f.rivals[1])
	if !f.heardBoth() || best > f.self {
		return
	}
	// With two candidates left, one rival is on both sides, and waits for both approvals.
	for side, rival := range f.rivals {
		if rival == best {
			out.Send(protocol.Port(side), Challenge{Kind: OK, ID: best, Stage: f.stage})
		}
	}
	f.retire()
}

func (f *FranklinFeedback) approve(side protocol.Port, out *protocol.Out[Challenge]) {
	if f.relay {
		return
	}
	if f.approved[side] = true; f.approved[1-side] {
		f.forget()
		f.advance(out)
	}
}

func (f *FranklinFeedback) retire() {
	f.lose()
	f.forget()
}

func (f *FranklinFeedback) forget() {
	f.rivals, f.approved = [2]protocol.ID{protocol.NoID, protocol.NoID}, [2]bool{}
}
