// Package check tries every schedule of an election, on the very code that the simulator
// and the network run. It knows no particular algorithm: any [protocol.Machine] will do.
//
// [Run] covers every order of starts and deliveries and every value of every draw. It
// proves that there are never two leaders, that every run ends, and that all nodes then
// have a verdict and agree on one leader, or all find that none can be chosen. On request
// it also proves a promised winner and a bound. Otherwise it returns a short run that goes
// wrong, which a stepper of package sim repeats.
//
// The proof is for one network, and links that lose nothing. It is only as good as the
// algorithm is pure: one that reads a clock or a global variable, or whose effects depend
// on the order of a range over a map, has runs that the checker does not see.
//
// [Search] is a plain search of any other model, such as one with time and faults.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// DefaultRounds is how often a node may draw unless [Options] says otherwise.
const DefaultRounds = 3

// maxSize is the most nodes and ports that a network may have together.
const maxSize = 1 << 20

// ErrIncomplete is wrapped by the error of a check that stopped before it had an answer.
var ErrIncomplete = errors.New("the check is incomplete")

// Options widens or narrows a check. The zero value is every schedule on FIFO links.
type Options struct {
	// Unordered lets a message overtake others on its link.
	Unordered bool
	// AllIDs checks every arrangement of the set-up's IDs.
	AllIDs bool
	// AnyInitiators checks every non-empty subset of the set-up's initiators.
	AnyInitiators bool
	// Rounds is how often each node may draw; a run is followed no further at a node that
	// wants to draw again. Zero means DefaultRounds.
	Rounds int

	// Promise, if set, judges each way in which the election can end. Of the result it gets
	// the leader and Stuck.
	Promise func(setup *election.Setup, result election.Result) *election.Violation
	// PromiseUsesInitiators narrows the initiators that Promise sees to those that did wake
	// by themselves, before a message came. It makes the search larger.
	PromiseUsesInitiators bool
	// Bound, if set, returns the most messages that a run may send, announcements aside.
	Bound func(setup *election.Setup, stages []election.Stage) int64
	// BoundUsesStages gives Bound the candidates of each stage of a run, in place of nil.
	BoundUsesStages bool

	// Unreduced visits every state, and not only enough of them to reach every end.
	Unreduced bool
	Limits
}

// Report is what a check found.
type Report struct {
	// States counts the states visited. A reduced search remembers only those at which it
	// had a choice, and counts the others each time that it passes them.
	States int64
	// Setups counts the arrangements of IDs and initiators that were proved, and Endings the
	// distinct states in which their runs end.
	Setups, Endings int64
	// Fewest and Most are the messages of the cheapest and the costliest of those runs,
	// announcements aside.
	Fewest, Most int64
	// Leaders lists the IDs that win in some run, in ascending order.
	Leaders []protocol.ID
	// Rounds is the limit on draws if some run went beyond it, and otherwise 0.
	Rounds int

	// Setup and Steps are the run that goes wrong, if there is one.
	Setup election.Setup
	Steps []election.Step
}

// Run checks an election in which every node begins as a copy of algorithm. The error is
// nil only if all is proved. It is an [*election.Violation] if a run goes wrong, and wraps
// [ErrIncomplete] if a limit came first; any other error is a refusal to begin.
func Run[S, M any, P protocol.Machine[S, M]](ctx context.Context, algorithm P, setup election.Setup, options Options) (Report, error) {
	if err := setup.Validate(); err != nil {
		return Report{}, err
	}
	if network := setup.Network; int64(network.Nodes())+network.Ports() > maxSize {
		return Report{}, fmt.Errorf("%s is too large to check: the limit is %d nodes and ports together", network.Name, maxSize)
	}
	if options.Rounds < 0 {
		return Report{}, fmt.Errorf("the number of rounds must be at least 1, not %d", options.Rounds)
	}
	options.Rounds = cmp.Or(options.Rounds, DefaultRounds)
	code, err := newMachine[S, M, P](algorithm)
	if err != nil {
		return Report{}, err
	}
	b := newBudget(ctx, options.Limits)
	defer b.close()
	return checkAll(b, code, setup, &options)
}
