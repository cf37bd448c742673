// Package catalogue lists the election algorithms with what each assumes and promises, and
// binds each to the three drivers, so that callers choose one by name while its messages
// stay typed.
package catalogue

import (
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

// Entry is one algorithm.
type Entry struct {
	Name string
	// Summary explains the idea in a few plain sentences.
	Summary string
	// Source credits the authors.
	Source string

	// Network is the kind that it needs; General means any connected network.
	Network topology.Kind
	// Oriented means that it needs the generator's port numbers.
	Oriented bool
	// FIFO means that it needs links that keep their order.
	FIFO bool
	// RepeatedIDs means that it does without distinct IDs.
	RepeatedIDs bool
	// Randomised means that it draws.
	Randomised bool

	Winner Winner
	// Formula is the bound as text.
	Formula string
	// Bound returns the most messages that a run may send, announcements aside. Only a
	// randomised algorithm's bound depends on the stages of the run, which are nil before it.
	Bound func(setup *election.Setup, stages []election.Stage) int64
	// Exact means that every run sends just as many as its bound.
	Exact bool
	// Best and Worst return the cheapest and the costliest known order of the IDs 1 to n,
	// with smaller being better. Where they are nil, an order is found by trial.
	Best, Worst func(network *topology.Network) []protocol.ID
	// Memory estimates the bytes that a simulation needs besides the nodes' structs and two
	// messages a node in flight. It is nil where there is little more.
	Memory func(network *topology.Network) float64

	Drivers
}

// Winner says who is promised to win.
type Winner string

// The promises.
const (
	BestID        Winner = "the best ID"
	BestInitiator Winner = "the best initiator"
	SomeInitiator Winner = "some initiator"
	AnyNode       Winner = "any node"
)
