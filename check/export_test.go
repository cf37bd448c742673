package check

import (
	"context"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// RunRecalling is Run by the second of the ways in [prove] alone, which small networks never need.
func RunRecalling[S, M any, P protocol.Machine[S, M]](ctx context.Context, algorithm P, setup election.Setup, options Options) (Report, error) {
	code, err := newMachine[S, M, P](algorithm)
	if err != nil {
		return Report{}, err
	}
	b := newBudget(ctx, options.Limits)
	defer b.close()
	p := prover{system: newSystem(b, code, setup, &options)}
	p.recalls = true
	return p.finish(1, nil)
}
