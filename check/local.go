package check

import (
	"sync/atomic"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// The algorithm runs once for each state of a node and each event in it. The result is kept
// as a graph of locals and moves, so the search itself only follows pointers, and two
// states or messages are equal exactly if they are the same pointer.

// node is one node of the network, with all its states that are known so far.
type node struct {
	index     int
	initiator bool
	// inbox is the first of its links, of which it has one for each port.
	inbox, degree int
	asleep        *local
	locals        map[string]*local
}

// local is one state of one node.
type local struct {
	node *node
	// core is the id of the same local with nothing heard.
	id, core uint64
	// state is nil while the node sleeps, and once it has halted.
	state any
	record
	moves moveSet

	// open has a bit for each port, modulo 64, on which a message may arrive while the node
	// stays here. For sent, see [causality].
	open, sent uint64
	// known holds the moves from here that the reduction has been proved against.
	known []*move
}

// record is what the checker remembers about a node besides the algorithm's state.
type record struct {
	verdict protocol.Verdict
	awake   bool
	// halted is set when the node runs out of rounds or fails. It then ignores all messages.
	halted bool
	draws  int
	// started, for waking by itself, and stages, each a rune, are kept only on request.
	started bool
	stages  string
	// heard is a digest of the messages received, in any order, or 0. See [prove].
	heard uint64
}

type message struct {
	id, digest uint64
	key        string
	body       any
}

// move is one event in one state of a node: a message on a port, or a start if msg is nil.
type move struct {
	from *local
	msg  *message
	// outcomes has one entry for each way that the event's draws can fall.
	outcomes []outcome
	port     protocol.Port
	// taken is set once a run has made this move.
	taken atomic.Bool
	claim
}

type outcome struct {
	to    *local
	sends []send
	// messages counts the sends that are no announcements.
	messages int64
	rare     *rarity
}

// rarity holds what few outcomes have.
type rarity struct {
	draws []int
	fault *election.Violation
}

func (o *outcome) fault() *election.Violation {
	if o.rare == nil {
		return nil
	}
	return o.rare.fault
}

type send struct {
	link int
	msg  *message
}

// moveSet is a hash set of the moves from one local. Readers take no lock; writers hold
// the system's.
type moveSet struct {
	slots atomic.Pointer[[]atomic.Pointer[move]]
	count int
}

// probe returns the slot that holds a move, or the empty one where it belongs.
func probe(slots []atomic.Pointer[move], port protocol.Port, msg *message) (*atomic.Pointer[move], *move) {
	hash := uint64(port) << 20
	if msg != nil {
		hash += msg.id
	}
	for i := hash * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		slot := &slots[i&uint64(len(slots)-1)]
		if m := slot.Load(); m == nil || m.msg == msg && m.port == port {
			return slot, m
		}
	}
}

func (s *moveSet) find(port protocol.Port, msg *message) *move {
	slots := s.slots.Load()
	if slots == nil {
		return nil
	}
	_, m := probe(*slots, port, msg)
	return m
}

func (s *moveSet) add(m *move) {
	slots := s.slots.Load()
	if s.count++; slots == nil || s.count > len(*slots)*3/4 {
		size := 4
		if slots != nil {
			size = 2 * len(*slots)
		}
		slots = new(make([]atomic.Pointer[move], size))
		for old := range s.all {
			slot, _ := probe(*slots, old.port, old.msg)
			slot.Store(old)
		}
		s.slots.Store(slots)
	}
	slot, _ := probe(*slots, m.port, m.msg)
	slot.Store(m)
}

func (s *moveSet) all(yield func(*move) bool) {
	if slots := s.slots.Load(); slots != nil {
		for i := range *slots {
			if m := (*slots)[i].Load(); m != nil && !yield(m) {
				return
			}
		}
	}
}
