package catalogue

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

func (b bound[S, M, P]) Check(ctx context.Context, setup election.Setup, options check.Options) (check.Report, error) {
	return check.Run[S, M, P](ctx, b(setup.Network), setup, options)
}

// CheckReport is what the checker found out about a run, for people and for JSON.
type CheckReport struct {
	Algorithm string `json:"algorithm"`
	Topology  string `json:"topology"`
	Nodes     int    `json:"nodes"`
	Links     int64  `json:"links"`
	FIFO      bool   `json:"fifo"`
	Seed      uint64 `json:"seed"`
	// IDs goes by node number. It is nil if every arrangement was to be checked.
	IDs     []protocol.ID `json:"ids,omitempty"`
	Winner  Winner        `json:"winner"`
	Formula string        `json:"formula"`

	// OK means that all is proved. Complete means that there is an answer, be it a proof or
	// a violation; if there is none, Stopped says why.
	OK       bool   `json:"ok"`
	Complete bool   `json:"complete"`
	Stopped  string `json:"stopped,omitempty"`
	// These are as in [check.Report]. The counts of messages are nil unless all is proved.
	States  int64         `json:"states"`
	Setups  int64         `json:"setups"`
	Endings int64         `json:"endings"`
	Rounds  int           `json:"rounds,omitempty"`
	Fewest  *int64        `json:"fewest_messages"`
	Most    *int64        `json:"most_messages"`
	Leaders []protocol.ID `json:"leaders,omitempty"`

	// Violation is what goes wrong, Trace a run in which it does, and Story that run in words.
	Violation *election.Violation `json:"violation"`
	Trace     *Trace              `json:"trace"`
	Story     []string            `json:"story,omitempty"`
	// Misfit is an assumption of the algorithm that the run breaks.
	Misfit string `json:"misfit,omitempty"`
}

// Widen takes the two choices that only the checker has out of a description, the IDs "all"
// and the initiators "any", and sets them in options.
func (s *Spec) Widen(options *check.Options) {
	if keyword(s.IDs, "") == "all" {
		s.IDs, options.AllIDs = string(ascendingOrder), true
	}
	if keyword(s.Initiators, "") == "any" {
		s.Initiators, options.AnyInitiators = "all", true
	}
}

// Check tries every schedule of the run, and holds it to the entry's winner and bound. The
// run's own schedule says only whether links may reorder. The error is as for [check.Run].
// The run may be a literal, with an entry for an algorithm of the caller's own.
func (r *Run) Check(ctx context.Context, options check.Options) (CheckReport, error) {
	e, network := r.Entry, r.Setup.Network
	options.Unordered = r.Options.Schedule == sim.Unordered
	options.Bound, options.BoundUsesStages = e.Bound, e.Randomised
	options.PromiseUsesInitiators = e.Winner == BestInitiator || e.Winner == SomeInitiator
	options.Promise = func(setup *election.Setup, result election.Result) *election.Violation {
		return e.judge(setup, result, math.MaxInt64)
	}
	options.MaxBytes = cmp.Or(options.MaxBytes, min(check.DefaultMaxBytes, r.memory))
	found, err := e.Check(ctx, r.Setup, options)

	report := CheckReport{
		Algorithm: e.Name, Topology: network.Name, Nodes: network.Nodes(), Links: network.Links(),
		FIFO: !options.Unordered, Seed: r.Setup.Seed, Winner: e.Winner, Formula: e.Formula,
		States: found.States, Setups: found.Setups, Endings: found.Endings, Rounds: found.Rounds,
	}
	if !options.AllIDs {
		report.IDs = r.Setup.IDs
	}
	if misfit := circumstancesOf(&r.Setup, r.Spec).misfit(e); misfit != nil {
		report.Misfit = misfit.Error()
	}
	switch violation, wrong := errors.AsType[*election.Violation](err); {
	case err == nil:
		report.OK, report.Complete, report.Fewest, report.Most = true, true, &found.Fewest, &found.Most
		report.Leaders = found.Leaders
	case wrong:
		report.Complete, report.Violation = true, violation
		r.retell(ctx, found, &report)
	default:
		report.Stopped = err.Error()
	}
	return report, err
}

// retell puts the checker's counterexample into a report, as a trace and as a story.
func (r *Run) retell(ctx context.Context, found check.Report, report *CheckReport) {
	wrong := *r
	wrong.Setup, wrong.unshuffled = found.Setup, cmp.Or(r.unshuffled, r.Setup.Network)
	report.Trace = wrong.Trace(found.Steps)
	report.Trace.Violation, report.IDs = report.Violation, report.Trace.IDs
	// The replay's error is the violation again.
	_, _ = wrong.Replay(context.WithoutCancel(ctx), report.Trace, func(line string) { report.Story = append(report.Story, line) })
}
