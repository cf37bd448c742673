package ring

import "github.com/primus-election/primus/protocol"

// HirschbergSinclair is one node of the election by Hirschberg and Sinclair (1980). In each
// stage a candidate probes twice as far both ways, and goes on only if both probes are answered.
// A loser is never told: it waits for a reply that does not come.
//
// Assumes: any ring, oriented or not.
// Winner: the best ID.
// Bound: 8n⌈lg n⌉ - 3n messages, or 2 on a ring of one.
type HirschbergSinclair struct {
	self           protocol.ID
	stage, returns uint8
}

// Scout is a probe that may go HopsLeft more hops, its reply, or the announcement.
type Scout struct {
	ID       protocol.ID
	HopsLeft int32
	Stage    uint8
	Kind     Kind
}

// Start probes both neighbours.
func (h *HirschbergSinclair) Start(self protocol.Self, out *protocol.Out[Scout]) {
	h.self = self.ID
	h.advance(out)
}

func (h *HirschbergSinclair) advance(out *protocol.Out[Scout]) {
	reach := int32(1) << h.stage
	h.stage, h.returns = h.stage+1, 0
	out.EnterStage(int(h.stage))
	sendBothWays(Scout{Kind: Probe, ID: h.self, Stage: h.stage, HopsLeft: reach}, out)
}

// Receive handles a message from either side.
func (h *HirschbergSinclair) Receive(from protocol.Port, m Scout, out *protocol.Out[Scout]) {
	switch {
	case m.ID == h.self: // It comes before the hop limit, or a ring of 2^k would take a stage more.
		h.welcome(m.Kind, out)
	case m.Kind == Elected:
		announce(m.ID, onward(from), m, out)
	case m.Kind == Reply:
		out.Send(onward(from), m)
	case m.ID > h.self: // The probe ends here, unanswered.
	case m.HopsLeft > 1:
		m.HopsLeft--
		out.Send(onward(from), m)
	default:
		out.Send(from, Scout{Kind: Reply, ID: m.ID, Stage: m.Stage})
	}
}

// welcome counts the node's own messages as they come back, one from each side.
func (h *HirschbergSinclair) welcome(kind Kind, out *protocol.Out[Scout]) {
	if kind == Elected {
		return
	}
	switch h.returns++; {
	case h.returns != 2:
	case kind == Probe:
		announce(h.self, 0, Scout{Kind: Elected, ID: h.self}, out)
	default:
		h.advance(out)
	}
}

// StageOf returns the stage that a message belongs to.
func (*HirschbergSinclair) StageOf(m Scout) int { return int(m.Stage) }
