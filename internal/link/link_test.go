package link

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/testenv/proxy"
)

func hello() []byte { return []byte("hi") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func endpoint(t *testing.T, key Key) *Endpoint {
	e := must(New(Config{Service: "test", Key: key, Patience: time.Minute, Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(e.Close)
	return e
}

func serve(e *Endpoint, use func(*Conn)) string {
	listener := must(Listen("127.0.0.1:0"))
	e.Serve(listener, hello, use)
	return listener.Addr().String()
}

func echo(c *Conn) {
	for frame, err := c.Receive(); err == nil; frame, err = c.Receive() {
		c.Send(frame)
	}
}

func roundTrip(t *testing.T, c *Conn) {
	t.Helper()
	c.Send([]byte("there and back"))
	if frame, err := c.Receive(); err != nil || string(frame) != "there and back" {
		t.Fatalf("got %q, %v", frame, err)
	}
}

func awaitHangUp(t *testing.T, conn net.Conn) {
	t.Helper()
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection was kept")
	}
}

func TestEachStepOfARotationLinksWithTheNext(t *testing.T) {
	old, fresh := NewKey(), NewKey()
	both := func(first, second Key) Key { return must(ParseKey(append(first.Bytes(), second.Bytes()...))) }
	steps := []Key{old, both(old, fresh), both(fresh, old), fresh}
	for i, server := range steps {
		address := serve(endpoint(t, server), echo)
		for j, client := range steps {
			c, err := endpoint(t, client).Dial(t.Context(), address, hello)
			if i-j > 1 || j-i > 1 {
				if !errors.Is(err, ErrWrongKey) {
					t.Errorf("step %d dialling step %d: %v", j, i, err)
				}
				continue
			}
			if err != nil || string(c.Hello) != "hi" {
				t.Fatalf("step %d dialling step %d: %v", j, i, err)
			}
			roundTrip(t, c)
			c.Finish("")
		}
	}
}

type lineCounter struct{ atomic.Int64 }

func (l *lineCounter) Write(p []byte) (int, error) { l.Add(1); return len(p), nil }

func TestBadConnectionsAreDroppedAndOthersUnaffected(t *testing.T) {
	t.Parallel()
	key, lines, began := NewKey(), &lineCounter{}, time.Now()
	server := must(New(Config{Service: "test", Key: key, Logger: slog.New(slog.NewTextHandler(lines, nil))}))
	defer server.Close()
	address, client := serve(server, echo), endpoint(t, key)
	good := must(client.Dial(t.Context(), address, hello))
	silent := must(net.Dial("tcp", address))
	defer silent.Close()

	for range 50 {
		stranger := must(net.Dial("tcp", address))
		_, _ = stranger.Write([]byte("GET / HTTP/1.1\r\n\r\n"))
		awaitHangUp(t, stranger)
		stranger.Close()
	}
	keyless := must(tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true}))
	defer keyless.Close()
	if n, err := keyless.Read(make([]byte, 1)); err == nil {
		t.Errorf("a client without a key was sent %d bytes", n)
	}
	for _, frame := range [][]byte{{byte(kindData), 255, 255, 255}, {99, 0, 0, 0}, {byte(kindPong), 0, 0, 0}} {
		c := must(client.Dial(t.Context(), address, hello))
		_, _ = c.tls.Write(frame)
		awaitHangUp(t, c.socket)
	}
	awaitHangUp(t, silent)

	roundTrip(t, good)
	if n, most := lines.Load(), 5+int64(time.Since(began)/(10*time.Second)); n == 0 || n > most {
		t.Errorf("%d lines were logged, want 1 to %d", n, most)
	}
}

func TestSilentConnectionsKeepNoMemberOut(t *testing.T) {
	key := NewKey()
	server := endpoint(t, key)
	address := serve(server, echo)
	for range maxPending + 50 {
		defer must(net.Dial("tcp", address)).Close()
	}
	c := must(endpoint(t, key).Dial(t.Context(), address, hello))
	roundTrip(t, c)
	c.Finish("")
	server.mu.Lock()
	defer server.mu.Unlock()
	if n := len(server.pending); n > maxPending {
		t.Errorf("%d handshakes are pending", n)
	}
}

func TestAStuckPeerIsDroppedAndNeverWaitedFor(t *testing.T) {
	key := NewKey()
	c := must(endpoint(t, key).Dial(t.Context(), serve(endpoint(t, key), func(*Conn) {}), hello))
	frame := make([]byte, 1<<20)
	for range 100 {
		c.Send(frame)
	}
	if _, err := c.Receive(); !errors.Is(err, errStuck) {
		t.Fatal(err)
	}
}

func TestABacklogArrivesInOrderBeforeTheFarewell(t *testing.T) {
	const frames = 200
	key := NewKey()
	frame := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, i*300) }
	sent := make(chan struct{})
	address := serve(endpoint(t, key), func(c *Conn) {
		for i := range frames {
			c.Send(frame(i))
		}
		close(sent)
		c.Finish("that is all")
	})
	c := must(endpoint(t, key).Dial(t.Context(), address, hello))
	<-sent
	for i := range frames {
		if got, err := c.Receive(); err != nil || !bytes.Equal(got, frame(i)) {
			t.Fatalf("frame %d: %d bytes, %v", i, len(got), err)
		}
	}
	_, err := c.Receive()
	if farewell, ok := errors.AsType[*Farewell](err); !ok || farewell.Reason != "that is all" {
		t.Fatal(err)
	}
}

func TestAProbeFindsACutEitherWayAndKeepRedials(t *testing.T) {
	key := NewKey()
	wire, client := proxy.Start(t, serve(endpoint(t, key), echo)), endpoint(t, key)
	conns := make(chan *Conn)
	go client.Keep(t.Context(), func(ctx context.Context) {
		if c, err := client.Dial(ctx, wire.Addr(), hello); err == nil {
			conns <- c
			echo(c)
		}
	})
	c := <-conns
	for _, way := range []proxy.Direction{proxy.ToServer, proxy.ToClient} {
		if !c.Probe(time.Minute) {
			t.Fatal("a healthy link failed its probe")
		}
		wire.CutOpen(way)
		if c.Probe(20 * time.Millisecond) {
			t.Fatal("a cut link passed its probe")
		}
		c = <-conns
	}
}

func TestAnotherHostsAddressIsNotCalledBusy(t *testing.T) {
	listener, err := Listen("192.0.2.1:7400")
	if err == nil {
		listener.Close()
		t.Skip("this host lets a process listen on any address")
	}
	if runtime.GOOS != "windows" && !strings.Contains(err.Error(), "no address of this host") {
		t.Fatal(err)
	}
}

func TestADialGivesUpOnSilence(t *testing.T) {
	listener := must(Listen("127.0.0.1:0"))
	defer listener.Close()
	client := must(New(Config{Key: NewKey()}))
	if _, err := client.Dial(t.Context(), listener.Addr().String(), hello); err == nil || !strings.Contains(err.Error(), "no answer") {
		t.Fatal(err)
	}
}

func TestGreetings(t *testing.T) {
	for text, want := range map[string]string{
		"primus group 2\n": "version \"2\"",
		"primus elect 1\n": "serves \"elect\"",
		"hello":            "no greeting",
	} {
		if _, err := cutGreeting([]byte(text), "group"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\x11primus group 1\nhi"))
	f.Add([]byte{2, 255, 255, 255})
	f.Fuzz(func(t *testing.T, data []byte) {
		k, body, err := readFrame(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		if !bytes.HasPrefix(data, appendFrame(nil, k, body)) {
			t.Fatalf("read kind %d, body %q", k, body)
		}
		if rest, err := cutGreeting(body, "group"); err == nil && !bytes.HasSuffix(body, rest) {
			t.Fatalf("the hello %q left %q", body, rest)
		}
	})
}
