package ring

import (
	"slices"

	"github.com/primus-election/primus/protocol"
)

// LeLann is one node of the election by Le Lann (1977). Every ID goes all the way round, so
// every node learns every ID, and every input with it.
//
// Assumes: any ring, oriented or not.
// Winner: the best ID.
// Bound: exactly n² messages, and no announcements.
type LeLann struct {
	self, best protocol.ID
	// size is n, once the own ID has come home with its count of hops.
	size, known int32
	// heard files each node under the port that its ID came in on, and its hops less one.
	heard [2][]member
}

type member struct {
	id    protocol.ID // NoID in a place that is not filled
	input string
}

// Introduction carries a node's ID and input round the ring.
type Introduction struct {
	ID    protocol.ID
	Input string
	Hops  int32
}

// Start introduces this node.
func (l *LeLann) Start(self protocol.Self, out *protocol.Out[Introduction]) {
	l.self, l.best = self.ID, self.ID
	out.Send(protocol.Next, Introduction{self.ID, self.Input, 1})
}

// Receive files an introduction and passes it on.
func (l *LeLann) Receive(from protocol.Port, m Introduction, out *protocol.Out[Introduction]) {
	l.file(&l.heard[from&1], m)
	if m.ID == l.self {
		l.size = m.Hops
	} else {
		m.Hops++
		out.Send(onward(from), m)
	}
	// The own ID being home is not enough: it may have overtaken a better one.
	if l.known == l.size {
		out.Decide(l.best)
	}
}

func (l *LeLann) file(side *[]member, m Introduction) {
	if int(m.Hops) > cap(*side) {
		*side = slices.Grow(*side, int(m.Hops)) // Doubling copies less than append would.
	}
	for len(*side) < int(m.Hops) {
		*side = append(*side, member{id: protocol.NoID})
	}
	(*side)[m.Hops-1] = member{m.ID, m.Input}
	l.known, l.best = l.known+1, min(l.best, m.ID)
}

// Beaten reports whether a better ID has come by.
func (l *LeLann) Beaten() bool { return l.best != l.self }

// Inputs returns the inputs that have arrived.
func (l *LeLann) Inputs() map[protocol.ID]string {
	inputs := make(map[protocol.ID]string, l.known)
	for _, m := range slices.Concat(l.heard[:]...) {
		if m.id != protocol.NoID {
			inputs[m.id] = m.input
		}
	}
	return inputs
}
