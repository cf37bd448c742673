package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/primus-election/primus/internal/link"
)

// connect keeps a connection to each neighbour. Of two nodes, the lower number dials.
func (n *node) connect(ctx context.Context, listener net.Listener) {
	n.endpoint.Serve(listener, n.hello, func(c *link.Conn) { n.use(c, nil) })
	for peer, s := range n.streams {
		if peer > n.self {
			go n.endpoint.Keep(ctx, func(ctx context.Context) { n.dial(ctx, s) })
		}
	}
	if !n.allHere {
		n.post(n.watch)
	}
}

func (n *node) hello() []byte { return n.greeting }

func (n *node) dial(ctx context.Context, s *stream) {
	n.dials <- struct{}{}
	c, err := n.endpoint.Dial(ctx, n.addresses[s.node], n.hello)
	<-n.dials
	if err == nil {
		n.use(c, s)
		return
	}
	n.post(func() error {
		if s.cause = err; n.allHere {
			return fmt.Errorf("linking to %s: %w", n.setup.Describe(s.node), err)
		}
		return nil
	})
}

// use reads one connection to its end. If this node dialled it, wanted is whom for.
func (n *node) use(c *link.Conn, wanted *stream) {
	var peer hello
	if err := link.Decode(c.Hello, &peer); err != nil {
		_ = c.Drop(err)
		return
	}
	s, err := n.identify(peer, wanted)
	if err != nil {
		c.Leave(err.Error())
		n.post(func() error { return err })
		c.Finish("")
		return
	}
	n.post(func() error { return n.linked(s, c, peer.Process) })
	for {
		var p packet
		frame, err := c.Receive()
		if err == nil {
			err = link.Decode(frame, &p)
		}
		if err != nil {
			err = c.Drop(err)
			n.post(func() error { return n.unlinked(s, c, err) })
			return
		}
		n.post(func() error { return n.take(s, c, peer.Process, p) })
	}
}

func (n *node) identify(peer hello, wanted *stream) (*stream, error) {
	if what := n.terms.difference(peer.Terms); what != "" {
		return nil, fmt.Errorf("%q and %q disagree on %s; start every node with the same settings", n.names[n.self], peer.Name, what)
	}
	s := n.streams[peer.Node]
	if wanted != nil && s != wanted {
		return nil, fmt.Errorf("%q looked for %q at %s and found %q; give every node the same peers",
			n.names[n.self], n.names[wanted.node], n.addresses[wanted.node], peer.Name)
	}
	if s == nil || n.names[peer.Node] != peer.Name {
		return nil, fmt.Errorf("%q does not know %q as a neighbour; give every node the same peers", n.names[n.self], peer.Name)
	}
	return s, nil
}

func (n *node) linked(s *stream, c *link.Conn, process uint64) error {
	if s.process != 0 && s.process != process {
		if s.left || n.outcome != nil { // It belongs to the next run on these ports.
			c.Leave("")
			return nil
		}
		err := fmt.Errorf("%q was started a second time; an election cannot survive that, so start all nodes again", n.names[s.node])
		c.Leave(err.Error())
		return err
	}
	if s.conn != nil {
		_ = s.conn.Drop(errors.New("replaced by a new connection"))
	}
	s.attach(c)
	return nil
}

// relayed is the reason for which another node gave up.
type relayed struct{ error }

func (n *node) unlinked(s *stream, c *link.Conn, cause error) error {
	farewell, said := errors.AsType[*link.Farewell](cause)
	switch {
	case said && farewell.Reason != "":
		return relayed{cause}
	case errors.Is(cause, link.ErrMalformed):
		return fmt.Errorf("from %q: %w", n.names[s.node], cause)
	case s.conn == c:
		s.conn, s.since, s.cause, s.left = nil, time.Now(), cause, said && s.process != 0
	}
	return nil
}

func (n *node) take(s *stream, c *link.Conn, process uint64, p packet) error {
	if s.conn != c {
		return nil // What it held is sent again on the connection that replaced it.
	}
	s.process = process
	items, err := s.take(p)
	for i := 0; err == nil && i < len(items); i++ {
		if items[i].Kind == itemMessage {
			err = n.deliver(items[i])
		} else {
			err = n.detect(s, items[i])
		}
	}
	return err
}

// watch probes the connections, since a silent cut shows in no other way, and gives up on
// neighbours that stay missing.
func (n *node) watch() error {
	timeout := cmp.Or(n.options.Timeout, DefaultTimeout)
	if n.outcome != nil {
		timeout = min(timeout, 5*patience) // Most likely only a child's last word was lost.
	}
	var missing []string
	for _, peer := range slices.Sorted(maps.Keys(n.streams)) {
		switch s := n.streams[peer]; {
		case s.conn != nil:
			go s.conn.Probe(patience)
		case time.Since(s.since) >= timeout && (!s.left || peer == n.parents[n.self]):
			missing = append(missing, fmt.Sprintf("%q at %s (%v)", n.names[peer], n.addresses[peer], cmp.Or(s.cause, errors.New("it has not called"))))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%q timed out after %v waiting for its neighbour %s", n.names[n.self], timeout, strings.Join(missing, " and "))
	}
	time.AfterFunc(min(patience, timeout/4), func() { n.post(n.watch) })
	return nil
}

// abandon tells the neighbours why this node gives up, and they tell theirs.
func (n *node) abandon(cause error) {
	reason := fmt.Sprintf("%q gave up: %v", n.names[n.self], cause)
	if _, ok := errors.AsType[relayed](cause); ok {
		reason = cause.Error()
	}
	n.endpoint.Leave(reason)
}
