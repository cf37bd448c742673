package network

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/internal/proc"
)

const (
	// patience is how long a dial or a probe may take between processes.
	patience = time.Second
	// maxDials bounds the handshakes under way, so that none starves in a large network.
	maxDials = 64
	// maxSockets bounds memory where the file limit is very high.
	maxSockets = 50_000
	// spareFiles is left for the rest of the process.
	spareFiles = 32
)

// run is what the nodes of one process share.
type run struct {
	setup   *election.Setup
	options Options
	machine func() machine

	allHere   bool     // every node is in this process
	names     []string // by node
	addresses []string // by node
	terms     terms
	parents   []int // a spanning tree rooted at node 0, along which the end is detected
	dials     chan struct{}
}

func (r *run) prepare(sockets int64) (err error) {
	if limit := proc.FileLimit(); sockets > maxSockets {
		return fmt.Errorf("%s needs %d sockets here, and the limit is %d; simulate it instead", r.setup.Network.Name, sockets, maxSockets)
	} else if sockets+spareFiles > int64(limit) {
		return fmt.Errorf("%s needs %d open files here, and the limit is %d; raise it with 'ulimit -n', or take a smaller network",
			r.setup.Network.Name, sockets+spareFiles, limit)
	}
	r.terms, r.dials = newTerms(r.setup, r.options.Algorithm), make(chan struct{}, maxDials)
	r.parents, err = spanningTree(r.setup)
	return err
}

// local runs every node, each with its own port.
func (r *run) local(ctx context.Context) (election.Result, error) {
	size := r.setup.Network.Nodes()
	if err := r.prepare(int64(size) + 2*r.setup.Network.Links()); err != nil {
		return refuse(err)
	}
	r.allHere, r.names, r.addresses = true, nodeNames(r.setup.Network), make([]string, size)
	key, listeners, nodes := link.NewKey(), make([]net.Listener, size), make([]*node, size)
	for i := range nodes {
		var err error
		if nodes[i], err = r.newNode(i, key, time.Minute); err != nil {
			return failed(err)
		}
		if listeners[i], err = link.Listen("127.0.0.1:0"); err != nil {
			return failed(err)
		}
		defer listeners[i].Close()
		r.addresses[i] = listeners[i].Addr().String()
	}

	// The first node to end speaks for the run: the root with the result, or any with its fault.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var (
		first   sync.Once
		running sync.WaitGroup
		result  election.Result
		err     error
	)
	for i, n := range nodes {
		running.Go(func() {
			defer n.endpoint.Close()
			ownResult, ownErr := n.work(ctx, listeners[i])
			first.Do(func() { result, err = ownResult, ownErr })
			stop()
		})
	}
	running.Wait()
	return result, err
}

// single runs the one node that the options name.
func (r *run) single(ctx context.Context) (election.Result, error) {
	self, err := r.place()
	if err == nil {
		err = r.prepare(int64(1 + r.setup.Network.Degree(self)))
	}
	if err == nil && r.options.Key.IsZero() {
		r.options.Key, err = link.DefaultKey(r.options.Peers)
	}
	if err != nil {
		return refuse(err)
	}
	n, err := r.newNode(self, r.options.Key, patience)
	if err != nil {
		return failed(err)
	}
	defer n.endpoint.Close()
	listener := r.options.Listener
	if listener == nil {
		if listener, err = link.Listen(cmp.Or(r.options.Listen, r.addresses[self])); err != nil {
			return failed(err)
		}
	}
	result, err := n.work(ctx, listener)
	if n.outcome == nil {
		n.abandon(err)
	}
	return result, err
}
