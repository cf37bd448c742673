package ring

import "github.com/primus-election/primus/protocol"

// ChangRoberts is one node of the election by Chang and Roberts (1979). A node forwards
// only IDs that beat its own, so the best ID alone completes the circle.
//
// Assumes: distinct IDs on a one-way ring, whose size no node needs to know. Links may reorder.
// Winner: the best ID.
// Bound: n(n+1)/2 messages, n·H(n) on average over all orders, and n announcements.
type ChangRoberts struct{ self protocol.ID }

// Nominee carries an ID round the ring: in the race, or as the winner once Elected is set.
type Nominee struct {
	ID      protocol.ID
	Elected bool
}

// Start nominates this node.
func (c *ChangRoberts) Start(self protocol.Self, out *protocol.Out[Nominee]) {
	c.self = self.ID
	out.Send(protocol.Next, Nominee{ID: self.ID})
}

// Receive handles a nominee from the previous node.
func (c *ChangRoberts) Receive(_ protocol.Port, m Nominee, out *protocol.Out[Nominee]) {
	switch {
	case !m.Elected && m.ID < c.self:
		out.Send(protocol.Next, m)
	case m.Elected != (m.ID == c.self): // The own ID is home, or another's victory passes by.
		out.Decide(m.ID)
		out.Announce(protocol.Next, Nominee{ID: m.ID, Elected: true})
	}
}
