package catalogue

import (
	"context"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/network"
)

func (b bound[S, M, P]) Elect(ctx context.Context, setup election.Setup, options network.Options) (election.Result, error) {
	return network.Run[S, M, P](ctx, b(setup.Network), setup, options)
}
