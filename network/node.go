package network

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// node runs one node of the algorithm. One goroutine, in work, owns all of its state.
type node struct {
	*run
	self     int
	endpoint *link.Endpoint
	greeting []byte
	events   chan func() error
	ended    chan struct{}
	streams  map[int]*stream // by neighbour; the set never changes
	loop     []item          // messages on their way from this node to itself

	machine machine
	awake   bool
	report  report
	detector
}

func (r *run) newNode(self int, key link.Key, patience time.Duration) (*node, error) {
	endpoint, err := link.New(link.Config{Service: "elect", Key: key, Patience: patience, Logger: r.options.Logger})
	if err != nil {
		return nil, err
	}
	n := &node{
		run: r, self: self, endpoint: endpoint, machine: r.machine(), report: report{Node: self},
		greeting: link.Encode(hello{Node: self, Name: r.names[self], Process: rand.Uint64() | 1, Terms: r.terms}),
		events:   make(chan func() error, 64), ended: make(chan struct{}), streams: map[int]*stream{},
	}
	for port := range r.setup.Network.Degree(self) {
		if peer, _ := r.setup.Network.Peer(self, port); peer != self {
			n.streams[peer] = &stream{node: peer, since: time.Now()}
		}
	}
	for peer, s := range n.streams {
		if r.parents[peer] == self {
			n.children = append(n.children, s)
		}
	}
	return n, nil
}

// post hands work to the node's goroutine, if that still runs.
func (n *node) post(event func() error) {
	select {
	case n.events <- event:
	case <-n.ended:
	}
}

// work takes part in the election until its outcome is known and passed on.
func (n *node) work(ctx context.Context, listener net.Listener) (election.Result, error) {
	defer close(n.ended)
	n.connect(ctx, listener)
	var err error
	if slices.Contains(n.setup.Initiators, n.self) || n.setup.Initiators == nil {
		err = n.wake(protocol.NoPort)
	}
	if err == nil && n.self == root {
		err = n.beginWave(itemCount)
	}
	for err == nil && !n.finished() {
		err = n.turn(ctx)
	}
	n.flush()
	switch {
	case n.outcome == nil:
		return failed(err)
	case n.outcome.Violation != nil:
		return n.outcome.Result, n.outcome.Violation
	}
	return n.outcome.Result, nil
}

// turn sends what is due and handles the events that wait, so that under load one frame
// carries many messages.
func (n *node) turn(ctx context.Context) (err error) {
	n.flush()
	looped := n.loop
	n.loop = nil
	if len(looped) == 0 {
		select {
		case event := <-n.events:
			err = event()
		case <-ctx.Done():
		}
	}
	for waiting := len(n.events); err == nil && waiting > 0; waiting-- {
		err = (<-n.events)()
	}
	for i := 0; err == nil && i < len(looped); i++ {
		err = n.deliver(looped[i])
	}
	if err == nil {
		err = context.Cause(ctx)
	}
	return err
}

func (n *node) flush() {
	for _, s := range n.streams {
		s.flush()
	}
}

func (n *node) wake(by protocol.Port) error {
	n.awake = true
	coins := n.setup.Random("coins " + strconv.Itoa(n.self))
	return n.apply(n.machine.start(n.setup.Self(n.self, by), coins.IntN))
}

func (n *node) deliver(message item) error {
	if message.Port < 0 || int(message.Port) >= n.setup.Network.Degree(n.self) {
		return fmt.Errorf("%w: a message for port %d", link.ErrMalformed, message.Port)
	}
	n.received++
	if !n.awake {
		if err := n.wake(message.Port); err != nil {
			return err
		}
	}
	step, err := n.machine.receive(message.Port, message.Body)
	if err != nil {
		return err
	}
	return n.apply(step)
}

func (n *node) apply(step effects) error {
	n.report.book(step, n.setup.Translate(n.setup.ID(n.self)))
	for _, s := range step.sends {
		peer, port := n.setup.Network.Peer(n.self, int(s.port))
		message := item{Kind: itemMessage, Port: protocol.Port(port), Body: s.body}
		switch {
		case peer < 0:
			return n.setup.NoSuchPort(n.self, s.port)
		case peer == n.self:
			n.loop = append(n.loop, message)
		default:
			if err := n.streams[peer].push(message); err != nil {
				return err
			}
		}
	}
	return nil
}
