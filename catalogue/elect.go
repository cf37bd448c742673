package catalogue

import (
	"context"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/network"
)

func (b bound[S, M, P]) Elect(ctx context.Context, setup election.Setup, options network.Options) (election.Result, error) {
	return network.Run[S, M, P](ctx, b(setup.Network), setup, options)
}

// Elect runs the election over real links, and reports the nodes under the peers' names. If
// it goes wrong, the error is the report's Violation.
func (r *Run) Elect(ctx context.Context, options network.Options) (Report, error) {
	options.Algorithm, options.MaxMessages = r.Entry.Name, r.Options.MaxMessages
	result, err := r.Entry.Elect(ctx, r.Setup, options)
	named, renamed := *r, *r.Setup.Network
	if names, err := network.Names(&renamed, options.Peers); err == nil {
		renamed.Names, named.Setup.Network = names, &renamed
	}
	report := named.Report(result, err)
	if report.Violation != nil {
		return report, report.Violation
	}
	return report, err
}
