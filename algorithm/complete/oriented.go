package complete

import "github.com/primus-election/primus/protocol"

// Oriented is one node of the election by Loui, Matsushita and West (1986). The nodes lie
// on a ring, on which candidates compare themselves with their neighbour on one side, then
// on the other, and so on. A node beaten in one phase relays in the next; after that the
// links across the ring jump over it, so a phase costs only as much as it has candidates.
//
// Assumes: a complete network in which port p leads p+1 places clockwise, and distinct IDs.
// Links may reorder.
// Winner: the best ID.
// Bound: 3.62n + 1 messages, and n-1 announcements.
type Oriented struct {
	// chords holds the length of each port's link, or is nil if there is every length.
	chords *[]int `primus:"const"`
	self   protocol.ID
	// early is a probe of the next phase that waits for this one to end, if its Phase is set.
	early Probe
	nodes int32
	// gap is the distance to the candidate last heard from.
	gap          int32
	phase        uint8
	beaten, done bool
}

// Probe carries a candidate's ID, clockwise in odd phases, or with Done the winner's.
type Probe struct {
	ID protocol.ID
	// Distance is how many places from its candidate the probe's next stop lies, and Left
	// how many of those are still to go.
	Distance, Left int32
	Phase          uint8
	Done           bool
}

// Start enters the first phase.
func (o *Oriented) Start(self protocol.Self, out *protocol.Out[Probe]) {
	if o.chords == nil {
		o.nodes = int32(self.Degree + 1)
	}
	o.self, o.gap = self.ID, 1
	if o.nodes == 1 {
		o.finish(o.self, 0, out)
		return
	}
	o.advance(out)
}

// Receive handles a probe, or the result.
func (o *Oriented) Receive(_ protocol.Port, m Probe, out *protocol.Out[Probe]) {
	switch {
	case o.done:
	case m.Done:
		o.finish(m.ID, m.Left, out)
	case m.Left > 0:
		o.hop(m, out)
	case o.beaten:
		o.sendOverGap(m, out)
	case m.Phase > o.phase:
		o.early = m
	case m.ID == o.self:
		o.finish(o.self, o.nodes-1, out)
	default:
		o.compare(m, out)
	}
}

func (o *Oriented) compare(m Probe, out *protocol.Out[Probe]) {
	if o.gap, o.beaten = m.Distance, m.ID < o.self; !o.beaten {
		o.advance(out)
	}
	if early := o.early; early.Phase > 0 {
		o.early = Probe{}
		o.Receive(protocol.NoPort, early, out)
	}
}

func (o *Oriented) advance(out *protocol.Out[Probe]) {
	o.phase++
	out.EnterStage(int(o.phase))
	o.sendOverGap(Probe{ID: o.self, Phase: o.phase}, out)
}

func (o *Oriented) sendOverGap(m Probe, out *protocol.Out[Probe]) {
	m.Distance += o.gap
	m.Left = o.gap
	o.hop(m, out)
}

// hop takes the longest link that does not overshoot. The ports are symmetric: the last
// leads as far anticlockwise as the first does clockwise.
func (o *Oriented) hop(m Probe, out *protocol.Out[Probe]) {
	port, length, ports := o.longestWithin(int(m.Left))
	if m.Left -= int32(length); m.Phase%2 == 0 {
		port = ports - 1 - port
	}
	out.Send(protocol.Port(port), m)
}

// finish passes the result to the next node while any are left to tell.
func (o *Oriented) finish(leader protocol.ID, left int32, out *protocol.Out[Probe]) {
	*o = Oriented{chords: o.chords, beaten: o.beaten, done: true} // What is forgotten the checker need not tell apart.
	out.Decide(leader)
	if left > 0 {
		out.Announce(0, Probe{ID: leader, Left: left - 1, Done: true})
	}
}

// StageOf returns the phase of a probe.
func (*Oriented) StageOf(m Probe) int { return int(m.Phase) }

// Beaten reports whether the node has met a better ID.
func (o *Oriented) Beaten() bool { return o.beaten }
