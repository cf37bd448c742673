package proxy_test

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/testenv/proxy"
)

func TestFaults(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	p := proxy.Start(t, listener.Addr().String())
	connect := func() (client, server net.Conn) {
		client, err := net.Dial("tcp", p.Addr())
		if err == nil {
			server, err = listener.Accept()
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { client.Close(); server.Close() })
		return client, server
	}
	send := func(conn net.Conn) { _, _ = conn.Write([]byte("x")) }
	expect := func(what string, conn net.Conn, want error) {
		t.Helper()
		limit := time.Minute
		if errors.Is(want, os.ErrDeadlineExceeded) {
			limit = 30 * time.Millisecond
		}
		_ = conn.SetReadDeadline(time.Now().Add(limit))
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, want) {
			t.Fatalf("%s: read gave %v, want %v", what, err, want)
		}
	}

	client, server := connect()
	p.Cut(proxy.ToServer)
	send(client)
	send(server)
	expect("the cut way", server, os.ErrDeadlineExceeded)
	expect("the other way", client, nil)
	lateClient, lateServer := connect()
	send(lateClient)
	expect("a connection made during a cut", lateServer, os.ErrDeadlineExceeded)
	p.Heal()
	expect("after healing", server, nil)

	p.CutOpen(proxy.Both)
	client.Close()
	expect("a close during a cut", server, os.ErrDeadlineExceeded)
	client, server = connect()
	send(client)
	expect("a connection made after the open ones were cut", server, nil)

	p.Drop()
	expect("after a drop", client, io.EOF)
	p.Refuse()
	client, _ = connect()
	expect("while refusing", client, io.EOF)
}
