package graph

import "github.com/primus-election/primus/protocol"

// GHSKind tells the messages of [GHS] apart.
type GHSKind uint8

// The kinds.
const (
	GHSHello    GHSKind = iota // gives a neighbour the sender's ID
	GHSConnect                 // asks to join two fragments by this link
	GHSInitiate                // spreads a fragment's level and name
	GHSTest                    // asks whether this link leaves the fragment
	GHSAccept                  // it does
	GHSReject                  // it does not
	GHSReport                  // brings a subtree's lightest outgoing link towards the core
	GHSMove                    // travels from the core to the lightest of all
	GHSDone                    // spreads the result
)

// String returns the kind's name in lower case.
func (k GHSKind) String() string {
	return [...]string{"hello", "connect", "initiate", "test", "accept", "reject", "report", "move", "done"}[k]
}

// GHSMessage is a message of [GHS].
type GHSMessage struct {
	Kind GHSKind
	// Level is that of the fragment on whose behalf the message travels.
	Level uint8
	// Finding, in an Initiate, starts the search for an outgoing link.
	Finding bool
	// Port, in a Hello, is the sender's, so that both ends choose alike among parallel links.
	Port protocol.Port
	// Weight is the fragment's name or, in a Report, that of the lightest link found.
	Weight Weight
	// ID is the sender of a Hello or an Accept, the best in a reporting subtree, or the leader.
	ID protocol.ID
}

// Weight is the IDs at the ends of a link. Weights compare by Better, then by Worse.
type Weight struct{ Better, Worse protocol.ID }

func weightOf(a, b protocol.ID) Weight { return Weight{min(a, b), max(a, b)} }

// infinite stands for no link.
var infinite = Weight{protocol.NoID, protocol.NoID}

func (w Weight) less(other Weight) bool {
	return w.Better < other.Better || w.Better == other.Better && w.Worse < other.Worse
}
