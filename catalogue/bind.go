package catalogue

import (
	"context"
	"reflect"

	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// Drivers runs one algorithm on each driver. It does not ask whether the algorithm's
// assumptions hold.
type Drivers interface {
	// Traits describes the algorithm's types.
	Traits() Traits
	// Simulate is [sim.Run].
	Simulate(ctx context.Context, setup election.Setup, options sim.Options) (election.Result, error)
	// Elect is [network.Run].
	Elect(ctx context.Context, setup election.Setup, options network.Options) (election.Result, error)
	// Check is [check.Run].
	Check(ctx context.Context, setup election.Setup, options check.Options) (check.Report, error)
	// Stepper is [sim.NewStepper].
	Stepper(setup election.Setup, options sim.Options) (*sim.Stepper, error)
}

// Traits is what an algorithm's types tell about it.
type Traits struct {
	// StateBytes and MessageBytes are the sizes of a node's struct and of a message in flight.
	StateBytes, MessageBytes int
	// Staged, Spans and Collects are set for a [protocol.Staged], a [protocol.Spanning] and a
	// [protocol.Collector] algorithm.
	Staged, Spans, Collects bool
}

// Bind returns the drivers of an algorithm whose nodes all begin as one value.
func Bind[S, M any, P protocol.Machine[S, M]](algorithm P) Drivers {
	return BindTo[S, M, P](func(*topology.Network) P { return algorithm })
}

// BindTo returns the drivers of an algorithm whose nodes know something of the network,
// such as its size.
func BindTo[S, M any, P protocol.Machine[S, M]](algorithm func(*topology.Network) P) Drivers {
	return bound[S, M, P](algorithm)
}

type bound[S, M any, P protocol.Machine[S, M]] func(*topology.Network) P

func (bound[S, M, P]) Traits() Traits {
	t := Traits{StateBytes: int(reflect.TypeFor[S]().Size()), MessageBytes: int(reflect.TypeFor[protocol.Send[M]]().Size())}
	var node P
	_, t.Staged = any(node).(protocol.Staged[M])
	_, t.Spans = any(node).(protocol.Spanning)
	_, t.Collects = any(node).(protocol.Collector)
	return t
}

func (b bound[S, M, P]) Simulate(ctx context.Context, setup election.Setup, options sim.Options) (election.Result, error) {
	return sim.Run[S, M, P](ctx, b(setup.Network), setup, options)
}

func (b bound[S, M, P]) Stepper(setup election.Setup, options sim.Options) (*sim.Stepper, error) {
	return sim.NewStepper[S, M, P](b(setup.Network), setup, options)
}
