package link

import (
	"fmt"
	"net"
	"sync"
	"syscall"
)

// maxBacklog bounds what is kept for a peer that does not read.
const maxBacklog = 2 * MaxFrame

var errStuck = fmt.Errorf("the peer has left %d MiB unread", maxBacklog>>20)

// spool is a connection whose Write never waits. What the socket takes at once is written
// by the caller, so a healthy link needs no goroutine to write and no hop to reach it.
// The rest is written in the background.
type spool struct {
	net.Conn
	beforeRead func()
	socket     syscall.RawConn // nil if the connection is no socket
	try        func(uintptr)   // made once, so that a write allocates nothing

	mu      sync.Mutex
	unsent  []byte // during Write, what the socket has not taken
	backlog []byte // what drain has yet to pick up
	owed    int    // bytes in the backlog and in drain's hands
}

func newSpool(conn net.Conn, beforeRead func()) *spool {
	s := &spool{Conn: conn, beforeRead: beforeRead}
	if socket, ok := conn.(syscall.Conn); ok {
		s.socket, _ = socket.SyscallConn()
	}
	s.try = func(fd uintptr) { s.unsent = s.unsent[writeNow(fd, s.unsent):] }
	return s
}

func (s *spool) Read(p []byte) (int, error) {
	s.beforeRead()
	return s.Conn.Read(p)
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsent = p
	idle := s.owed == 0
	if idle && s.socket != nil {
		if err := s.socket.Control(s.try); err != nil {
			return 0, err
		}
	}
	if s.owed+len(s.unsent) > maxBacklog {
		return 0, errStuck
	}
	s.backlog = append(s.backlog, s.unsent...)
	s.owed += len(s.unsent)
	if idle && s.owed > 0 {
		go s.drain()
	}
	return len(p), nil
}

func (s *spool) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.owed > 0 {
		batch := s.backlog
		s.backlog = nil
		s.mu.Unlock()
		_, err := s.Conn.Write(batch)
		s.mu.Lock()
		if err != nil {
			// The reader finds the break, after any last words of the peer. What is owed
			// stays owed, so nothing is written after the gap.
			return
		}
		s.owed -= len(batch)
	}
}
