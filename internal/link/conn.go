package link

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// ErrMalformed means that a holder of the key broke the wire protocol.
var ErrMalformed = errors.New("malformed message")

// Farewell is the error of a connection that the peer ended on purpose.
type Farewell struct {
	// Reason is what the peer gave to [Conn.Leave], and empty if it just closed its endpoint.
	Reason string
}

func (f *Farewell) Error() string {
	if f.Reason == "" {
		return "the peer has left"
	}
	return f.Reason
}

// Conn is one authenticated connection. All methods but Receive are safe for concurrent use.
type Conn struct {
	// Hello is what the peer said of itself.
	Hello []byte
	// Idle, if set before Receive is called, is run by Receive whenever it has used up
	// what has arrived. That is the moment to flush the answers, all in one write.
	Idle func()

	endpoint *Endpoint
	socket   net.Conn
	tls      *tls.Conn
	in       []byte
	closed   chan struct{}
	heard    atomic.Bool // a frame has come since a probe last looked

	mu      sync.Mutex
	out     []byte
	probes  []chan struct{} // one for each ping not yet answered, oldest first
	leaving bool
	cause   error
}

// remote returns the address of the other end.
func (c *Conn) remote() string { return c.socket.RemoteAddr().String() }

// Send is Queue and Flush.
func (c *Conn) Send(frame []byte) {
	c.Queue(frame)
	c.Flush()
}

// Queue adds a copy of a frame to those that leave at the next Flush. A frame above
// [MaxFrame] ends the connection.
func (c *Conn) Queue(frame []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue(kindData, frame); len(c.out) > keptBuffer/2 {
		c.flush()
	}
}

// Flush sends what is queued, without waiting. A peer too far behind ends the connection.
func (c *Conn) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
}

func (c *Conn) queue(k kind, body []byte) {
	switch {
	case c.cause != nil || c.leaving:
	case len(body) > MaxFrame:
		c.end(fmt.Errorf("a message of %d bytes is above the limit of %d", len(body), MaxFrame))
	default:
		c.out = appendFrame(c.out, k, body)
	}
}

func (c *Conn) flush() {
	if len(c.out) == 0 {
		return
	}
	if _, err := c.tls.Write(c.out); err != nil {
		c.end(err)
	}
	if c.out = c.out[:0]; cap(c.out) > keptBuffer {
		c.out = nil
	}
}

func (c *Conn) write(k kind, body []byte) {
	c.queue(k, body)
	c.flush()
}

// Receive waits for the next frame, which is valid until the next call. After an error the
// connection is closed.
func (c *Conn) Receive() ([]byte, error) {
	for {
		k, body, err := readFrame(c.tls, c.in)
		if err != nil {
			return nil, c.Drop(err)
		}
		c.heard.Store(true)
		if cap(body) <= keptBuffer {
			c.in = body
		}
		if k == kindData {
			return body, nil
		}
		c.control(k, body)
	}
}

func (c *Conn) control(k kind, body []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case k == kindPing:
		c.write(kindPong, nil)
	case k == kindPong && len(c.probes) > 0:
		close(c.probes[0])
		c.probes = c.probes[1:]
	case k == kindFarewell:
		c.end(&Farewell{string(body)})
	default:
		c.end(fmt.Errorf("%w: a frame of kind %d out of turn", ErrMalformed, k))
	}
}

// Leave says farewell after all that was sent, and lets the peer hang up. To close at once
// could reset the connection, and lose frames that the peer has not read.
func (c *Conn) Leave(reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.write(kindFarewell, []byte(reason))
	c.leaving = true
	_ = c.socket.SetReadDeadline(time.Now().Add(c.endpoint.linger()))
}

// Finish is Leave for the goroutine that receives: it discards frames until the end.
func (c *Conn) Finish(reason string) {
	c.Leave(reason)
	for {
		if _, err := c.Receive(); err != nil {
			return
		}
	}
}

// Drop closes the connection at once, and returns the first cause that it was closed for.
func (c *Conn) Drop(cause error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(cause)
	return c.cause
}

func (c *Conn) end(cause error) {
	if c.cause != nil {
		return
	}
	c.cause = cause
	c.socket.Close()
	close(c.closed)
	c.endpoint.forget(c)
	if errors.Is(cause, ErrMalformed) {
		c.endpoint.log.Print(slog.LevelWarn, "dropped a connection", "from", c.remote(), "cause", cause)
	}
}
