package catalogue

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/memory"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// Spec describes a run as a user gives it. An empty field takes its first choice.
type Spec struct {
	// Algorithm is "auto", for the cheapest that fits, or a name from [All].
	Algorithm string `json:"algorithm"`
	// Topology is a generator, such as "ring:8", or a file.
	Topology string `json:"topology"`
	// IDs is random, ascending, descending, best, worst, a list, or @FILE. On a ring the
	// order is the direction of sending.
	IDs string `json:"ids,omitempty"`
	// Winner is min or max. If it is given, "auto" chooses an algorithm that elects that ID.
	Winner string `json:"winner,omitempty"`
	// Initiators is all, one (the first node), random, or a list of nodes.
	Initiators string       `json:"initiators,omitempty"`
	Schedule   sim.Schedule `json:"schedule"`
	// Unoriented shuffles each node's ports.
	Unoriented bool   `json:"unoriented,omitempty"`
	Seed       uint64 `json:"seed"`
	// LargestComponent elects in the largest part of a disconnected network.
	LargestComponent bool `json:"largest_component,omitempty"`
	// Columns names the two columns of a CSV file that hold a link's ends.
	Columns string `json:"columns,omitempty"`
}

// Conditions is what the caller of [Prepare] decides, and a [Spec] cannot. The zero value
// reads no file, so it suits a Spec from a stranger.
type Conditions struct {
	// ReadFiles allows the Spec to name files.
	ReadFiles bool
	// Network, if set, is used in place of Spec.Topology. A generated one must come from
	// the Spec's seed.
	Network *topology.Network
	// Waive accepts an algorithm whose assumptions the run breaks.
	Waive bool
	// Memory is the most bytes that a simulation may need. Zero means what the process has.
	Memory int64
}

// Run is an election that is ready for any driver.
type Run struct {
	// Spec has the algorithm's own name, also where it was chosen by "auto".
	Spec    Spec
	Entry   Entry
	Setup   election.Setup
	Options sim.Options

	unshuffled *topology.Network
	order      idOrder
	// memory is the limit in bytes, and need the estimate.
	memory, need int64
}

// NewSeed returns a random seed that is short enough to type.
func NewSeed() uint64 { return 1 + rand.Uint64N(999_999) }

// Prepare turns a description into a run. Unless ctx has ended, an error means a wrong
// description, and says what would work.
func Prepare(ctx context.Context, spec Spec, conditions Conditions) (*Run, error) {
	r, err := outline(spec, conditions)
	if err != nil {
		return nil, err
	}
	if err := r.admit(conditions.Waive); err != nil {
		return nil, err
	}
	if err := r.populate(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// outline settles all that does not depend on the algorithm.
func outline(spec Spec, conditions Conditions) (*Run, error) {
	r, err := newRun(spec, conditions)
	if err != nil {
		return nil, err
	}
	if r.order, err = r.readIDs(conditions.ReadFiles); err != nil {
		return nil, err
	}
	r.Setup.Initiators, err = chooseInitiators(&r.Setup, spec.Initiators)
	return r, err
}

// newRun settles the network.
func newRun(spec Spec, conditions Conditions) (r *Run, err error) {
	r = &Run{Spec: spec, memory: conditions.Memory}
	if r.memory <= 0 {
		r.memory = memory.Available()
	}
	if name := keyword(spec.Algorithm, auto); name != auto {
		if r.Entry, err = Find(name); err != nil {
			return nil, err
		}
	}
	winner := keyword(spec.Winner, "min")
	if winner != "min" && winner != "max" {
		return nil, fmt.Errorf("the winner %q is neither min nor max", spec.Winner)
	}
	if r.unshuffled, err = openNetwork(spec, conditions, r.memory); err != nil {
		return nil, err
	}
	r.Options.Schedule = spec.Schedule
	r.Setup = election.Setup{Network: r.unshuffled, MaxWins: winner == "max", Seed: spec.Seed}
	if spec.Unoriented {
		r.Setup.Network = r.unshuffled.Unoriented(spec.Seed)
	}
	return r, nil
}

// admit settles the algorithm, before anything is allocated for each node.
func (r *Run) admit(waive bool) (err error) {
	given := circumstancesOf(&r.Setup, r.Spec)
	if r.Entry.Name == "" {
		if r.Entry, err = given.cheapest(); err != nil {
			return err
		}
	}
	r.Spec.Algorithm = r.Entry.Name
	if err := given.refuse(r.Entry); err != nil && !waive {
		return err
	}
	return r.budget()
}

// populate gives the nodes their IDs and inputs.
func (r *Run) populate(ctx context.Context) error {
	if err := r.orderIDs(ctx); err != nil {
		return err
	}
	if err := r.Setup.Validate(); err != nil {
		return err
	}
	network := r.Setup.Network
	if r.Entry.Traits().Collects {
		r.Setup.Inputs = make([]string, network.Nodes())
		for node := range r.Setup.Inputs {
			r.Setup.Inputs[node] = network.NodeName(node)
		}
	}
	r.Options.MaxMessages = r.patience()
	return nil
}

// keyword returns a user's choice in its plain form, or the default for none.
func keyword(text, otherwise string) string {
	if text = strings.ToLower(strings.TrimSpace(text)); text != "" {
		return text
	}
	return otherwise
}
