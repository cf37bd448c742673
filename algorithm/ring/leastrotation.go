package ring

import (
	"slices"

	"github.com/primus-election/primus/protocol"
)

// LeastRotation is one node of an election among IDs that may repeat. Every node learns the
// whole ring as it reads from there in the direction of sending, and the smallest reading wins.
// If the ring repeats itself, several nodes are alike in all that they can ever learn, so no
// deterministic algorithm can tell them apart (Angluin, 1980): every node ends as
// [protocol.Stuck].
//
// Assumes: a one-way ring whose size is known.
// Winner: a node with the best ID.
// Bound: exactly n² messages, and no announcements.
type LeastRotation struct {
	// Nodes is the size of the ring.
	Nodes int32 `primus:"const"`

	known int32
	// leaderAhead is how many hops ahead the leader is, after the verdict.
	leaderAhead int32
	// ahead holds the ID that is so many hops ahead, or NoID until it has arrived.
	ahead []protocol.ID
}

// Reading carries an ID once round the ring.
type Reading struct {
	ID   protocol.ID
	Hops int32
}

// Start sends this node's ID round.
func (l *LeastRotation) Start(self protocol.Self, out *protocol.Out[Reading]) {
	l.ahead = slices.Repeat([]protocol.ID{protocol.NoID}, int(l.Nodes))
	out.Send(protocol.Next, Reading{self.ID, 1})
}

// Receive files an ID and passes it on.
func (l *LeastRotation) Receive(_ protocol.Port, m Reading, out *protocol.Out[Reading]) {
	l.ahead[l.Nodes-m.Hops] = m.ID
	if m.Hops < l.Nodes {
		out.Send(protocol.Next, Reading{m.ID, m.Hops + 1})
	}
	if l.known++; l.known != l.Nodes {
		return
	}
	start, unique := leastRotation(l.ahead)
	switch {
	case !unique:
		out.Conclude(protocol.Verdict{Role: protocol.Stuck})
	case start == 0:
		out.Conclude(protocol.Verdict{Role: protocol.Leader, Leader: l.ahead[0]})
	default:
		l.leaderAhead = int32(start)
		out.Conclude(protocol.Verdict{Role: protocol.Defeated, Leader: l.ahead[start]})
	}
}

// leastRotation returns where the smallest rotation starts, in linear time. Of two starts that
// agree for some places and then differ, the larger one is out, and so is each start within
// its matched stretch.
func leastRotation(ids []protocol.ID) (start int, unique bool) {
	n := len(ids)
	rival := 1
	for matched := 0; rival < n; {
		if matched == n {
			return start, false
		}
		switch a, b := ids[(start+matched)%n], ids[(rival+matched)%n]; {
		case a == b:
			matched++
		case a < b:
			rival, matched = rival+matched+1, 0
		default:
			start = max(start+matched+1, rival)
			rival, matched = start+1, 0
		}
	}
	return start, true
}
