package link

import (
	"context"
	"crypto/tls"
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
	"time"
)

const (
	// minPatience lets a handshake finish on a busy host, however short the lease.
	minPatience = 250 * time.Millisecond
	firstPause  = 2 * time.Millisecond
	maxPause    = time.Second
)

// Dial makes one connection and tells it hello(). It resolves the host's name afresh.
func (e *Endpoint) Dial(ctx context.Context, address string, hello func() []byte) (*Conn, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.ctx, func() { cancel(net.ErrClosed) })()

	// The limit is on silence, so it starts once the name is resolved and again whenever the
	// peer has spoken. Were it on the whole, a slow resolver, or many members starting on one
	// busy host, would fail every attempt.
	patience := max(e.config.Patience, minPatience)
	limit := time.AfterFunc(time.Minute, func() { cancel(fmt.Errorf("no answer in %v", patience)) })
	defer limit.Stop()
	dialer := net.Dialer{Control: func(string, string, syscall.RawConn) error {
		limit.Reset(patience)
		return nil
	}}
	socket, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, err
	}
	c := e.open(socket, tls.Client)
	c.Idle = func() { limit.Reset(patience) }
	if err := e.prove(ctx, c, hello); err != nil {
		return nil, err
	}
	c.Idle = func() {}
	return c, nil
}

// Keep calls attempt again and again, until ctx ends or the endpoint closes. An attempt
// dials, and uses the connection for as long as it lasts. The pause between attempts grows
// while they are short.
func (e *Endpoint) Keep(ctx context.Context, attempt func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.ctx, cancel)()
	longest := min(max(e.config.Patience/5, firstPause), maxPause)
	for pause := firstPause; ctx.Err() == nil && e.ctx.Err() == nil; pause = min(2*pause, longest) {
		began := time.Now()
		attempt(ctx)
		if time.Since(began) > longest {
			pause = firstPause
		}
		sleep(ctx, pause/2+rand.N(pause/2))
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
