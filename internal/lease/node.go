package lease

import (
	"slices"
	"time"

	"github.com/primus-election/primus/protocol"
)

// Out collects the effects of a step.
type Out = protocol.Out[Message]

// Node is one member or client of a group. It is a [protocol.Machine] and [protocol.Timed].
// Every time in it counts from its start, so the zero time is always past.
type Node struct {
	name    string
	self    Incarnation
	voters  []string // sorted
	list    uint64   // their digest
	lease   time.Duration
	born    time.Duration // on the driver's clock
	joined  bool          // a majority has answered it at some time
	refusal string        // why the node was turned away

	floor int64 // every claim must be above it
	high  int64 // the highest token heard of in any election
	voter voterState

	elections []election
	index     map[string]int
	dirty     []int         // the elections to advance before this step ends
	due       time.Duration // no election needs waking before this
	renewAt   time.Duration
	alarm     time.Duration // as last given to WakeAt

	links linkState
	waves waveState

	outbox []Item
	events []Event
}

// New returns a node that is yet to be started.
func New(c Config) (Node, error) {
	c.Voters = slices.Sorted(slices.Values(c.Voters))
	if err := c.check(); err != nil {
		return Node{}, err
	}
	n := Node{name: c.Name, self: c.Incarnation, voters: c.Voters, list: digest(c.Voters), lease: c.Lease}
	if listed(c.Voters, c.Name) {
		// Grants live in memory, so a voter waits out any that it may have given. Its own
		// lease is not enough: B grants 3 s, restarts with 0.4 s, and grants again too early.
		n.voter = voterState{stage: waiting, saved: c.Record, waitUntil: max(c.Lease, c.Record.Lease)}
		n.floor, n.high = c.Record.Ceiling, c.Record.Ceiling
	}
	return n, nil
}

// Start begins the node's life, with a link at each port below self.Degree.
func (n *Node) Start(self protocol.Self, out *Out) {
	n.born = out.Now()
	n.index = map[string]int{}
	n.due, n.renewAt, n.alarm, n.waves.owed, n.links.owed = never, never, never, never, never
	n.links.heard = make([]time.Duration, len(n.voters))
	n.do(out, func(s *step) {
		for port := range protocol.Port(self.Degree) {
			s.open(port)
		}
	})
}

// Receive handles a message. One from a port that is not up is dropped.
func (n *Node) Receive(from protocol.Port, m Message, out *Out) {
	n.do(out, func(s *step) {
		switch l := s.link(from); {
		case l == nil:
		case m.Hello != nil:
			s.meet(l, m.Hello)
		case m.Request != nil:
			s.receiveRequest(l, m)
		case m.Answer != nil:
			s.receiveAnswer(l, m)
		}
	})
}

// Wake does whatever has fallen due. Calling it early or often is harmless.
func (n *Node) Wake(out *Out) {
	n.alarm = never
	n.do(out, func(s *step) {
		s.forgetOrigins()
		s.forgetElections()
		s.due = never
		for i := range s.elections {
			if e := &s.elections[i]; e.due <= s.now {
				s.touch(e)
			} else {
				s.due = min(s.due, e.due)
			}
		}
	})
}

// step is a node in the middle of handling one event.
type step struct {
	*Node
	out *Out
	now time.Duration
}

// do handles an event, and then everything that follows from it. Handlers only note facts
// and mark elections; settle acts on them, so that all that one step has to say shares a
// request.
func (n *Node) do(out *Out, handle func(*step)) {
	if n.refusal != "" {
		return
	}
	s := step{n, out, out.Now() - n.born}
	handle(&s)
	s.settle()
}

func (s *step) settle() {
	s.endWait()
	call := s.callDue()
	s.renewDue()
	// The node answers its own requests, which may give it more to say.
	for call || len(s.dirty) > 0 {
		s.advanceDirty()
		items := s.outbox
		s.outbox = nil
		if call && len(items) == 0 {
			s.request(nil)
		}
		for batch := range slices.Chunk(items, MaxItems) {
			s.request(batch)
		}
		call = false
	}
	s.reserve()
	if at := min(s.due, s.renewAt, s.links.callAt, s.waves.forgetAt(), s.voter.due(s.now)); at != s.alarm && at < never {
		s.alarm = at
		s.out.WakeAt(s.born + at)
	}
}

func (s *step) advanceDirty() {
	if len(s.dirty) == len(s.elections) {
		s.due = never // Otherwise it may stay too early, which costs one idle wake.
	}
	for _, i := range s.dirty {
		e := &s.elections[i]
		s.advance(e)
		e.dirty = false
		s.due = min(s.due, e.due)
	}
	s.dirty = s.dirty[:0]
}

func (n *Node) peer() Peer {
	return Peer{n.name, n.self, n.floor, uint16(min(len(n.links.all), MaxLinks))}
}

func (n *Node) isClient() bool { return n.name == "" }

func (n *Node) raiseFloor(token int64) {
	n.floor = max(n.floor, token)
	n.high = max(n.high, token)
}
