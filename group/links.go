package group

import (
	"fmt"
	"math"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// hello is what a process says of itself on each connection.
type hello struct {
	Name        string            `cbor:"1,keyasint,omitempty"`
	Incarnation lease.Incarnation `cbor:"2,keyasint"`
}

// neighbour is one connection to another process.
type neighbour struct {
	hello
	conn      *link.Conn
	port      protocol.Port
	dialled   bool // by this process
	probing   bool
	unflushed bool
}

func (s *store) greet() []byte { return link.Encode(s.self) }

func (s *store) accept(conn *link.Conn) {
	if n, err := meet(conn); err == nil {
		_ = s.carry(n)
	}
}

func meet(conn *link.Conn) (*neighbour, error) {
	n := &neighbour{conn: conn}
	if err := link.Decode(conn.Hello, &n.hello); err != nil {
		return nil, conn.Drop(err)
	}
	return n, nil
}

// carry feeds the machine from one connection, and returns why that ended.
func (s *store) carry(n *neighbour) error {
	if err := s.attach(n); err != nil {
		n.conn.Finish(err.Error())
		return err
	}
	n.conn.Idle = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.flush()
	}
	for {
		frame, err := n.conn.Receive()
		var m lease.Message
		if err == nil {
			m, err = decode(frame)
		}
		if err != nil {
			err = n.conn.Drop(err)
			s.detach(n, err)
			return err
		}
		s.mu.Lock()
		s.queue(func(out *lease.Out) { s.node.Receive(n.port, m, out) })
		s.mu.Unlock()
	}
}

func decode(frame []byte) (m lease.Message, err error) {
	if err := link.Decode(frame, &m); err != nil {
		return m, err
	}
	if err := m.Validate(); err != nil {
		return m, fmt.Errorf("%w: %w", link.ErrMalformed, err)
	}
	return m, nil
}

func (s *store) attach(n *neighbour) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case n.Incarnation == s.self.Incarnation:
		return errSelf
	case !s.config.mayLink(n.Name):
		return fmt.Errorf("the topology at %q has no link to %q", s.self.Name, n.Name)
	case len(s.links) >= lease.MaxLinks && s.config.Peers[n.Name] == "":
		return fmt.Errorf("%q has %d links already, which is the limit", s.self.Name, len(s.links))
	}
	for _, other := range s.links {
		if n.Name != "" && other.Name == n.Name {
			go s.weed(other, n)
		}
	}
	// Ports are not reused soon, since the machine remembers by which a request came.
	for n.port = s.lastPort; n.port == s.lastPort || s.links[n.port] != nil; {
		n.port = (n.port + 1) % math.MaxInt32
	}
	s.links[n.port], s.lastPort = n, n.port
	s.noteLinked(n.Name)
	s.step(func(out *lease.Out) { s.node.LinkUp(n.port, out) })
	return nil
}

// weed is for two links to one name. Most often the older is dead, and the probe closes it.
// If both ends dialled at once, the one with the greater name gives its own link up.
func (s *store) weed(older, newer *neighbour) {
	if !older.conn.Probe(s.config.Lease/5) || older.Incarnation != newer.Incarnation || older.dialled == newer.dialled {
		return
	}
	for _, n := range []*neighbour{older, newer} {
		if n.dialled && s.self.Name > n.Name {
			n.conn.Leave("")
		}
	}
}

func (s *store) detach(n *neighbour, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.links, n.port)
	s.step(func(out *lease.Out) { s.node.LinkDown(n.port, out) })
	if !s.linkedTo(n.Name) {
		s.noteUnlinked(n.Name, cause)
	}
}

func (s *store) linkedTo(name string) bool {
	for _, n := range s.links {
		if n.Name == name {
			return true
		}
	}
	return false
}

// send queues messages, and encodes each once for all the ports that it goes to in a row.
func (s *store) send(sends []protocol.Send[lease.Message]) {
	var frame []byte
	for i, send := range sends {
		if i == 0 || send.Msg != sends[i-1].Msg {
			frame = link.Encode(&sends[i].Msg)
		}
		n := s.links[send.Port]
		if n.conn.Queue(frame); !n.unflushed {
			n.unflushed, s.unflushed = true, append(s.unflushed, n)
		}
	}
}

func (s *store) flush() {
	for _, n := range s.unflushed {
		n.unflushed = false
		n.conn.Flush()
	}
	clear(s.unflushed)
	s.unflushed = s.unflushed[:0]
}

// probe tests one link, or all. One that fails is closed, and so dialled again.
func (s *store) probe(port protocol.Port, patience time.Duration) {
	for _, n := range s.links {
		if n.probing || port != n.port && port != protocol.NoPort {
			continue
		}
		n.probing = true
		go func() {
			n.conn.Probe(patience)
			s.mu.Lock()
			defer s.mu.Unlock()
			n.probing = false
		}()
	}
}
