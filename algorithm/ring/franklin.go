package ring

import (
	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// Franklin is one node of the election by Franklin (1982). In each stage a candidate compares
// itself with the nearest candidate on either side, and stays only if it beats both, so at
// least half drop out. Those become relays.
//
// Assumes: any ring, oriented or not.
// Winner: the best ID.
// Bound: 2n messages a stage, so 2n⌊lg n⌋ + 2n.
type Franklin struct {
	duellist
	held hold.Queue[Challenge]
}

// Challenge is a message of Franklin's election and its variants. Even FIFO links need the
// stage in it, since one side can be a stage ahead of the other.
type Challenge struct {
	ID    protocol.ID
	Stage int32
	Kind  Kind
}

// Receive handles a message from either side, and holds a probe that is a stage early.
func (f *Franklin) Receive(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) {
	if f.relay { // A relay holds nothing.
		f.duel(from, m, out)
	} else {
		f.held.Deliver(from, m, out, f.duel)
	}
}

// duellist is what Franklin's election and its variants share.
type duellist struct {
	self protocol.ID
	// stage stays, in a relay, at the stage that it lost in.
	stage int32
	// wins counts the sides on which this stage has gone well.
	wins  uint8
	relay bool
}

// Start challenges both neighbours.
func (d *duellist) Start(self protocol.Self, out *protocol.Out[Challenge]) {
	d.self = self.ID
	d.advance(out)
}

// Beaten reports whether the node has become a relay.
func (d *duellist) Beaten() bool { return d.relay }

// StageOf returns the stage that a message belongs to.
func (*duellist) StageOf(m Challenge) int { return int(m.Stage) }

func (d *duellist) advance(out *protocol.Out[Challenge]) {
	d.stage, d.wins = d.stage+1, 0
	out.EnterStage(int(d.stage))
	sendBothWays(Challenge{Kind: Probe, ID: d.self, Stage: d.stage}, out)
}

func (d *duellist) lose() { d.relay, d.wins = true, 0 }

// finish handles the announcement, and the node's own probes: they come home only when no
// other candidate is left.
func (d *duellist) finish(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) {
	switch {
	case m.ID != d.self:
		announce(m.ID, onward(from), m, out)
	case m.Kind == Probe:
		if d.wins++; d.wins == 2 {
			announce(d.self, 0, Challenge{Kind: Elected, ID: d.self}, out)
		}
	}
}

// duel applies Franklin's rules. It refuses a probe that reaches a candidate a stage early.
func (d *duellist) duel(from protocol.Port, m Challenge, out *protocol.Out[Challenge]) bool {
	switch {
	case m.Kind == Elected || m.ID == d.self:
		d.finish(from, m, out)
	case m.Stage > d.stage && !d.relay:
		return false
	case m.Stage > d.stage:
		out.Send(onward(from), m)
	case d.relay: // The other probe of the stage that it lost in ends here, as it would have anyway.
	case m.ID < d.self:
		d.lose()
	default:
		if d.wins++; d.wins == 2 {
			d.advance(out)
		}
	}
	return true
}
