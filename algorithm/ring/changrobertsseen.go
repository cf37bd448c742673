package ring

import "github.com/primus-election/primus/protocol"

// ChangRobertsSeen is [ChangRoberts] with a memory: a node forwards only IDs that beat every
// ID that it has forwarded before. That saves messages where one ID overtakes another, so on
// FIFO links the two send the same.
//
// Assumes: a one-way ring.
// Winner: the best ID.
// Bound: n(n+1)/2 messages.
type ChangRobertsSeen struct {
	ChangRoberts
	best protocol.ID
}

// Start nominates this node.
func (c *ChangRobertsSeen) Start(self protocol.Self, out *protocol.Out[Nominee]) {
	c.best = self.ID
	c.ChangRoberts.Start(self, out)
}

// Receive handles a nominee from the previous node.
func (c *ChangRobertsSeen) Receive(from protocol.Port, m Nominee, out *protocol.Out[Nominee]) {
	if m.Elected || m.ID == c.self || m.ID < c.best {
		c.best = min(c.best, m.ID)
		c.ChangRoberts.Receive(from, m, out)
	}
}

// Beaten reports whether a better ID has come by.
func (c *ChangRobertsSeen) Beaten() bool { return c.best != c.self }
