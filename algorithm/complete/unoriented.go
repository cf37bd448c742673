package complete

import (
	"math/bits"

	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// Unoriented is one node of CompleteElect, after Afek and Gafni (1985) and Humblet (1984).
// A candidate captures its neighbours one by one, and takes a node from its owner only by
// beating that owner in size. Territories are disjoint, so at most n/s candidates reach
// size s, and the first to hold a majority leads.
//
// Assumes: a complete network with ports in any order, and distinct IDs. Links may reorder.
// Winner: some initiator, often not the best.
// Bound: 4·(n/1 + n/2 + ... + n/(n/2)) messages, about 2.8·n·lg n, and n-1 announcements.
type Unoriented struct {
	self protocol.ID
	// waiting holds the captures behind the one that the owner is being asked about.
	waiting hold.Queue[Contest]
	nodes   int32
	// size counts the nodes captured, this one included. It stays as it is after a defeat:
	// a node that then yielded to everyone would let too many candidates grow.
	size int32
	// owner is the port of the node's captor, and attacker that of the capture being asked about.
	owner, attacker protocol.Port
	alive, done     bool
}

// ContestKind tells the messages of [Unoriented] apart.
type ContestKind uint8

// The kinds. A captured node passes a Capture to its owner as an Ask, and is told to Yield
// or to Resist. An attacker that wins gets an Accept; one that loses hears nothing more.
const (
	Capture ContestKind = iota
	Accept
	Ask
	Yield
	Resist
	Done
)

// String returns the kind's name in lower case.
func (k ContestKind) String() string {
	return [...]string{"capture", "accept", "ask", "yield", "resist", "done"}[k]
}

// Contest is a message of [Unoriented]. Size and ID are the attacker's, or ID the leader's.
type Contest struct {
	Kind ContestKind
	Size int32
	ID   protocol.ID
}

// Start makes an initiator a candidate that holds only itself.
func (u *Unoriented) Start(self protocol.Self, out *protocol.Out[Contest]) {
	u.self, u.nodes, u.owner, u.attacker = self.ID, int32(self.Degree+1), protocol.NoPort, protocol.NoPort
	if u.alive = self.Initiator; u.alive {
		u.grow(out)
	}
}

// Receive handles one message.
func (u *Unoriented) Receive(from protocol.Port, m Contest, out *protocol.Out[Contest]) {
	switch {
	case u.done:
	case m.Kind == Done:
		u.finish(m.ID, out)
	case m.Kind == Capture && u.attacker != protocol.NoPort:
		u.waiting.Add(from, m)
	case m.Kind == Capture:
		u.defend(from, m, out)
	case m.Kind == Accept && u.alive:
		u.grow(out)
	case m.Kind == Ask && u.yields(m): // Never queued: two nodes might wait for each other.
		out.Send(from, m.as(Yield))
	case m.Kind == Ask:
		out.Send(from, m.as(Resist))
	case m.Kind == Yield || m.Kind == Resist:
		u.answered(m, out)
	}
}

func (m Contest) as(kind ContestKind) Contest { return Contest{kind, m.Size, m.ID} }

func (u *Unoriented) grow(out *protocol.Out[Contest]) {
	if u.size++; 2*u.size > u.nodes {
		for port := range protocol.Port(u.nodes - 1) {
			out.Announce(port, Contest{Kind: Done, ID: u.self})
		}
		u.finish(u.self, out)
		return
	}
	capture := Contest{Capture, u.size, u.self}
	if u.size&(u.size-1) == 0 {
		out.EnterStage(u.StageOf(capture))
	}
	out.Send(protocol.Port(u.size-1), capture)
}

func (u *Unoriented) finish(leader protocol.ID, out *protocol.Out[Contest]) {
	*u = Unoriented{alive: leader == u.self, done: true} // What is forgotten the checker need not tell apart.
	out.Decide(leader)
}

// yields reports whether the attacker is the stronger, and if so gives up the own campaign.
func (u *Unoriented) yields(m Contest) bool {
	stronger := m.Size > u.size || m.Size == u.size && m.ID < u.self
	u.alive = u.alive && !stronger
	return stronger
}

func (u *Unoriented) defend(from protocol.Port, m Contest, out *protocol.Out[Contest]) {
	if u.owner != protocol.NoPort {
		u.attacker = from
		out.Send(u.owner, m.as(Ask))
	} else if u.yields(m) {
		u.owner = from
		out.Send(from, m.as(Accept))
	}
}

func (u *Unoriented) answered(m Contest, out *protocol.Out[Contest]) {
	if m.Kind == Yield {
		u.owner = u.attacker
		out.Send(u.owner, m.as(Accept))
	}
	if u.attacker = protocol.NoPort; len(u.waiting) > 0 {
		next := u.waiting[0]
		u.waiting = u.waiting[1:]
		u.defend(next.From, next.Msg, out)
	}
}

// StageOf returns s for an attacker that holds from 2^(s-1) to 2^s - 1 nodes.
func (*Unoriented) StageOf(m Contest) int { return bits.Len32(uint32(m.Size)) }

// Beaten reports whether the node has yielded, or never stood.
func (u *Unoriented) Beaten() bool { return !u.alive }
