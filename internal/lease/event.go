package lease

import (
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/protocol"
)

// Kind says what an [Event] reports, and which of its fields are set.
type Kind uint8

// The kinds of event.
const (
	// Won begins a term, and ends the candidacy: Election, Term, Deadline, Lease, Reason.
	// The node renews the term until [Node.Release], which must follow every Won.
	Won Kind = iota + 1
	// Extended moves a term's deadline on, or only changes its Lease: Election, Term, Deadline, Lease.
	Extended
	// Yield asks the work to stop while the term is kept: Election, Term, Reason.
	Yield
	// Lost ends a term: Election, Term, Reason. Release it all the same once the work has
	// stopped, since voters may hold its grants for another lease.
	Lost
	// Done ends a candidacy with Once set, because a leader finished the job: Election.
	Done
	// Changed tells who leads a watched election, first and at each change: Election,
	// Status.Leader.
	Changed
	// Finished ends an errand: Election, ID, and Reason if it failed. A handover sets
	// Status.Leader, and a census all of Status but the members' addresses.
	Finished
	// Probe asks the driver to test the link at Port, or every link if that is
	// [protocol.NoPort], and to redial any that is mute for Patience.
	Probe
	// WallClockWanted asks the driver to call [Node.WallClock].
	WallClockWanted
	// Warning has a Reason for the log. The same one may come again.
	Warning
	// TurnedAway says that this node would break an assumption, for a Reason. It has stopped
	// for good, and the driver should close it.
	TurnedAway
)

// Event is a result for the driver.
type Event struct {
	Kind     Kind
	Election string
	Term     Term
	// Deadline is when the term ends without a renewal, on the clock of Out.Now.
	Deadline time.Duration
	// Lease is the shortest grant behind the term. It is below the node's own lease while
	// some voter's is, and the term is renewed that much more often.
	Lease    time.Duration
	Reason   string
	ID       uint64
	Port     protocol.Port
	Patience time.Duration
	Status   primus.Status
}

// Events returns the events since the last call, in order. The slice is reused by the next
// step, so copy it before calling the node while ranging over it.
func (n *Node) Events() []Event {
	events := n.events
	n.events = n.events[:0]
	return events
}

func (n *Node) emit(e Event) { n.events = append(n.events, e) }
