package group

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// firstDials is how many voters are dialled at a time at the start.
const firstDials = 4

var errSelf = errors.New("that address leads back to this member")

// openLinks listens, and keeps a link to each voter that the topology allows. Both ends
// dial whenever they have none, so it is enough that either can reach the other.
func (s *store) openLinks() {
	c := &s.config
	voters := slices.DeleteFunc(c.voters(), func(name string) bool { return name == c.Name || !c.mayLink(name) })
	rand.Shuffle(len(voters), func(i, j int) { voters[i], voters[j] = voters[j], voters[i] })
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, name := range voters {
		o := &outage{since: time.Now(), unlinked: make(chan struct{}, 1)}
		s.outages[name] = o
		// A few links will do at first, since members relay. A guard's release should not
		// queue behind fifty handshakes.
		delay := time.Duration(i/firstDials) * min(c.Lease/50, 100*time.Millisecond)
		time.AfterFunc(delay, func() { s.endpoint.Keep(s.ctx, func(ctx context.Context) { s.redial(ctx, name, o) }) })
	}
	if c.Listener != nil {
		s.endpoint.Serve(c.Listener, s.greet, s.accept)
		if c.Listener.Addr().String() != c.Peers[c.Name] {
			go s.seekTwin()
		}
	}
}

// redial waits until no link to a voter is left, and makes one.
func (s *store) redial(ctx context.Context, name string, o *outage) {
	s.mu.Lock()
	for s.linkedTo(name) {
		s.mu.Unlock()
		select {
		case <-o.unlinked:
		case <-ctx.Done():
			return
		}
		s.mu.Lock()
	}
	errands := s.lastErrand
	s.mu.Unlock()
	if err := s.dial(ctx, name); err != nil {
		s.noteFailure(name, err, errands)
	}
}

// dial links to a voter for as long as the connection lasts. It fails only if there is none.
func (s *store) dial(ctx context.Context, name string) error {
	conn, err := s.endpoint.Dial(ctx, s.config.Peers[name], s.greet)
	if err != nil {
		return err
	}
	n, err := meet(conn)
	if err != nil {
		return err
	}
	// A client can use any member, so it need not know their names.
	if n.Name != name && !s.isClient() {
		conn.Finish("")
		return fmt.Errorf("the member at that address is %q; check the peers", n.Name)
	}
	n.dialled, n.Name = true, name
	_ = s.carry(n)
	return nil
}

// seekTwin dials this voter's own entry while it starts, in case another process answers
// there under the same name. In a group of one, nobody else could tell.
func (s *store) seekTwin() {
	ctx, cancel := context.WithTimeout(s.ctx, s.config.Lease)
	defer cancel()
	s.endpoint.Keep(ctx, func(ctx context.Context) {
		if s.dial(ctx, s.self.Name) == nil {
			cancel()
		}
	})
}
