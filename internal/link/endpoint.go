package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"
)

// Config describes one process's end of its links.
type Config struct {
	// Service names what is spoken on the links. Both ends must agree.
	Service string
	Key     Key
	// Patience is how long a dial waits for an answer. Redials come at least five times as often.
	Patience time.Duration
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// Endpoint makes and accepts connections, and closes them together.
type Endpoint struct {
	config Config
	tls    *tls.Config
	ctx    context.Context // ends at Close
	stop   context.CancelFunc
	log    *Log

	mu        sync.Mutex
	conns     map[*Conn]bool // true once the handshake is over
	pending   []*Conn        // accepted and not yet proved, oldest first
	listeners []net.Listener
}

// New prepares an endpoint. It opens no socket.
func New(config Config) (*Endpoint, error) {
	settings, err := newTLS(config.Key)
	if err != nil {
		return nil, err
	}
	e := &Endpoint{config: config, tls: settings, conns: map[*Conn]bool{}}
	e.log = NewLog(cmp.Or(config.Logger, slog.Default()), 5)
	e.ctx, e.stop = context.WithCancel(context.Background())
	return e, nil
}

// Close stops listening and dialling, says farewell on every connection, and waits a
// moment for the peers to have read everything.
func (e *Endpoint) Close() { e.Leave("") }

// Leave is Close with a reason for the peers.
func (e *Endpoint) Leave(reason string) {
	defer e.log.Close()
	e.mu.Lock()
	e.stop()
	conns, listeners := maps.Clone(e.conns), e.listeners
	e.mu.Unlock()
	for _, listener := range listeners {
		listener.Close()
	}
	for c, proved := range conns {
		if proved {
			c.Leave(reason)
		} else {
			_ = c.Drop(net.ErrClosed)
		}
	}
	patience, cancel := context.WithTimeout(context.Background(), e.linger())
	defer cancel()
	for c := range conns {
		select {
		case <-c.closed:
		case <-patience.Done():
			_ = c.Drop(net.ErrClosed)
		}
	}
}

// linger is how long a farewell waits for the peer to hang up.
func (e *Endpoint) linger() time.Duration { return min(e.config.Patience, 500*time.Millisecond) }

// open wraps a socket as the client or the server of TLS.
func (e *Endpoint) open(socket net.Conn, side func(net.Conn, *tls.Config) *tls.Conn) *Conn {
	c := &Conn{endpoint: e, socket: socket, Idle: func() {}, closed: make(chan struct{})}
	c.tls = side(newSpool(socket, func() { c.Idle() }), e.tls)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.conns[c] = false
	if e.ctx.Err() != nil {
		socket.Close() // The handshake fails, and cleans up.
	}
	return c
}

// prove runs the handshake until it succeeds or ctx ends.
func (e *Endpoint) prove(ctx context.Context, c *Conn, hello func() []byte) error {
	defer context.AfterFunc(ctx, func() { _ = c.Drop(context.Cause(ctx)) })()
	if err := c.handshake(hello); err != nil {
		return c.Drop(err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, open := e.conns[c]; open {
		e.conns[c] = true
	}
	e.unpend(c)
	return nil
}

func (e *Endpoint) forget(c *Conn) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.conns, c)
	e.unpend(c)
}

func (e *Endpoint) unpend(c *Conn) {
	e.pending = slices.DeleteFunc(e.pending, func(p *Conn) bool { return p == c })
}
