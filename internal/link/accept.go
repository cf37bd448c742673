package link

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/proc"
)

// maxPending bounds the connections that have not proved the key. The oldest makes room
// for a new one, so silent connections cannot keep a member out.
const maxPending = 256

var (
	errCrowded = errors.New("too many connections are waiting to prove the key")
	errSilent  = errors.New("it did not prove the key in time")
)

// Serve accepts connections in the background, and closes the listener at Close. Each
// connection that proves the key is told hello() and handed to use, on its own goroutine.
func (e *Endpoint) Serve(listener net.Listener, hello func() []byte, use func(*Conn)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.listeners = append(e.listeners, listener)
	go func() {
		defer listener.Close()
		for e.ctx.Err() == nil {
			socket, err := listener.Accept()
			switch {
			case err == nil:
				c := e.open(socket, tls.Server)
				e.makeRoom(c)
				go e.welcome(c, hello, use)
			case errors.Is(err, net.ErrClosed):
				return
			default: // Out of files, most likely, which passes.
				e.log.Print(slog.LevelWarn, "cannot accept connections", "cause", err)
				sleep(e.ctx, 50*time.Millisecond)
			}
		}
	}()
}

func (e *Endpoint) makeRoom(c *Conn) {
	e.mu.Lock()
	e.pending = append(e.pending, c)
	oldest, crowded := e.pending[0], len(e.pending) > proc.StrangersShare(maxPending)
	e.mu.Unlock()
	if crowded {
		_ = oldest.Drop(errCrowded)
	}
}

func (e *Endpoint) welcome(c *Conn, hello func() []byte, use func(*Conn)) {
	ctx, cancel := context.WithTimeoutCause(e.ctx, min(max(4*e.config.Patience, 2*time.Second), 10*time.Second), errSilent)
	err := e.prove(ctx, c, hello)
	cancel()
	switch {
	case err == nil:
		use(c)
	case errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		// A check of the port, or a client that got its answer from another member first.
	case e.ctx.Err() == nil && !errors.Is(err, ErrMalformed):
		e.log.Print(slog.LevelWarn, "dropped a connection", "from", c.remote(), "cause", err)
	}
}
