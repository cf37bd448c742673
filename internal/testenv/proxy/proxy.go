// Package proxy is a loopback TCP proxy with which tests break a link.
//
// A cut is silent: bytes and even a close go nowhere, and the socket stays open. As on a
// real network, where TCP sends again what was not acknowledged, a stream never has a hole:
// what was sent during a cut arrives after [Proxy.Heal].
package proxy

import (
	"net"
	"sync"
	"testing"
)

// Direction is a set of ways in which bytes travel.
type Direction int

// The client is the end that dialled the proxy.
const (
	ToServer Direction = 1 << iota
	ToClient
	Both = ToServer | ToClient
)

// Proxy forwards connections to one address. Its methods are safe for concurrent use.
type Proxy struct {
	listener net.Listener
	target   string
	running  sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	links   map[*link]struct{}
	cutNew  Direction
	refuse  bool
}

// link is one forwarded connection. The proxy's lock guards cut and dropped.
type link struct {
	client, server net.Conn
	cut            Direction
	dropped        bool
}

// Start forwards from a free loopback port to target, which need not listen yet, until the
// test ends.
func Start(t testing.TB, target string) *Proxy {
	t.Helper()
	p, err := Listen("127.0.0.1:0", target)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// Listen forwards from address to target until [Proxy.Close].
func Listen(address, target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, target: target, links: map[*link]struct{}{}}
	p.changed.L = &p.mu
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.serve(client) })
		}
	})
	return p, nil
}

// Addr returns the host:port that clients dial.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Cut silences the open connections and new ones too.
func (p *Proxy) Cut(d Direction) {
	p.change(func() { p.cutNew |= d }, func(l *link) { l.cut |= d })
}

// CutOpen silences the open connections and lets new ones work, as a power cut at the far
// end or a firewall that forgot its state does.
func (p *Proxy) CutOpen(d Direction) { p.change(func() {}, func(l *link) { l.cut |= d }) }

// Drop closes the open connections, and with them whatever a cut held back.
func (p *Proxy) Drop() { p.change(func() {}, (*link).drop) }

// Refuse closes the open connections, and each new one at once, as if the server were down.
func (p *Proxy) Refuse() { p.change(func() { p.refuse = true }, (*link).drop) }

// Heal ends every cut and refusal.
func (p *Proxy) Heal() {
	p.change(func() { p.cutNew, p.refuse = 0, false }, func(l *link) { l.cut = 0 })
}

// Open returns the number of open connections.
func (p *Proxy) Open() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.links)
}

// Close stops the proxy and waits for its goroutines.
func (p *Proxy) Close() {
	p.listener.Close()
	p.Refuse()
	p.running.Wait()
}

func (p *Proxy) change(once func(), each func(*link)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	once()
	for l := range p.links {
		each(l)
	}
	p.changed.Broadcast()
}

func (l *link) drop() {
	l.dropped = true
	l.client.Close()
	l.server.Close()
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{client: client, server: server}
	p.mu.Lock()
	p.links[l] = struct{}{}
	if l.cut = p.cutNew; p.refuse {
		l.drop()
	}
	p.mu.Unlock()

	var pumps sync.WaitGroup
	pumps.Go(func() { p.pump(l, ToServer, client, server) })
	p.pump(l, ToClient, server, client)
	pumps.Wait()

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

// pump copies one way. The end of either way, once it gets through, ends the link.
func (p *Proxy) pump(l *link, d Direction, from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if !p.pass(l, d) || err != nil {
			break
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return // The other pump finds that end closed, and tells when it may.
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	l.drop()
	p.changed.Broadcast()
}

// pass waits while the way is cut, and reports whether the link still exists.
func (p *Proxy) pass(l *link, d Direction) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l.cut&d != 0 && !l.dropped {
		p.changed.Wait()
	}
	return !l.dropped
}
