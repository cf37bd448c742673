// Package network runs an election over real TLS links: all nodes in this process, or one
// process a node. It knows no particular algorithm: any [protocol.Machine] will do.
//
// Promised: every message arrives once and in its link's order, however often connections
// drop. A run ends only when no message is left anywhere, so its counts are exact, and
// every process returns the same result.
//
// Not promised: to survive the loss of a node. An election assumes that none fails, so a
// run that loses one ends with an error that names it.
package network

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// MaxNodes is the largest network that can be run.
const MaxNodes = 10_000

// DefaultTimeout is how long a node waits for a neighbour unless told otherwise.
const DefaultTimeout = 30 * time.Second

// ErrSetup is wrapped by the error of a run that was refused before it began.
var ErrSetup = errors.New("cannot run the election")

// Key is a group key, as package group reads and makes them.
type Key = link.Key

// Options changes a run. The zero value runs all nodes in this process, on loopback ports
// and with a key of their own.
type Options struct {
	// Name makes this process the one node of that name.
	Name string
	// Peers gives the host:port of this node and its neighbours, by the nodes' names. For
	// a generated network it may instead list every node under any names; they are then
	// numbered in order, shorter names first and otherwise alphabetically.
	Peers map[string]string
	// Key defaults, for one node, to the key at the default path.
	Key Key
	// Listen defaults to the node's own entry in Peers. Listener, if set, is used
	// instead, and is closed by the run.
	Listen   string
	Listener net.Listener
	// Timeout is how long the one node waits for a neighbour that is missing.
	Timeout time.Duration

	// Algorithm is a name on which all processes must agree. It defaults to that of the type.
	Algorithm string
	// MaxMessages, if set, ends a run that has sent more as an endless one.
	MaxMessages int64
	// Logger is told of dropped connections. It defaults to [slog.Default].
	Logger *slog.Logger
}

// Run runs one election, with every node beginning as a copy of algorithm, until no
// message is left. If the election goes wrong the error is an [*election.Violation].
func Run[S, M any, P protocol.Machine[S, M]](ctx context.Context, algorithm P, setup election.Setup, options Options) (election.Result, error) {
	if options.Listener != nil {
		defer options.Listener.Close()
	}
	if options.Algorithm == "" {
		options.Algorithm = fmt.Sprintf("%T", *algorithm)
	}
	if err := errors.Join(setup.Validate(), checkMessage[M]()); err != nil {
		return refuse(err)
	}
	if n := setup.Network.Nodes(); n > MaxNodes {
		return refuse(fmt.Errorf("%s has %d nodes, and the limit over real links is %d; simulate it instead", setup.Network.Name, n, MaxNodes))
	}
	r := &run{setup: &setup, options: options, machine: func() machine { return &typed[S, M, P]{state: *algorithm} }}
	if options.Name == "" && options.Peers == nil {
		return r.local(ctx)
	}
	return r.single(ctx)
}

// failed is the result of a run that did not finish.
func failed(err error) (election.Result, error) { return election.Result{LeaderNode: -1}, err }

func refuse(err error) (election.Result, error) { return failed(fmt.Errorf("%w: %w", ErrSetup, err)) }
