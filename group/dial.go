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
	untried := make(chan *outage, len(voters))
	for _, name := range voters {
		s.outages[name] = newOutage(name)
		untried <- s.outages[name]
	}
	close(untried)
	for range firstDials {
		go s.dialInTurn(untried)
	}
	if c.Listener != nil {
		s.endpoint.Serve(c.Listener, s.greet, s.accept)
		if c.Listener.Addr().String() != c.Peers[c.Name] {
			go s.seekTwin()
		}
	}
}

// dialInTurn takes up one voter after another. One link will do at first, since members relay.
// A guard's release should not queue behind fifty handshakes, and on a busy host so many at
// once would all time out.
func (s *store) dialInTurn(untried <-chan *outage) {
	for o := range untried {
		go s.endpoint.Keep(s.ctx, func(ctx context.Context) { s.redial(ctx, o) })
		if !s.awaitDial(o) {
			return
		}
		time.Sleep(min(s.config.Lease/50, 100*time.Millisecond))
	}
}

// awaitDial waits for a first dial to end, and reports whether the store still runs. Without
// any link it waits only briefly: dead hosts must not keep a starting voter from finding the
// group, which may have to turn it away.
func (s *store) awaitDial(o *outage) bool {
	briefly, cancel := context.WithTimeout(s.ctx, s.config.Lease/10)
	defer cancel()
	_ = s.await(briefly, o.tried)
	s.mu.Lock()
	linked := len(s.links) > 0
	s.mu.Unlock()
	if linked {
		_ = s.await(s.ctx, o.tried)
	}
	return s.ctx.Err() == nil
}

// redial waits until no link to a voter is left, and makes one.
func (s *store) redial(ctx context.Context, o *outage) {
	s.mu.Lock()
	for s.linkedTo(o.voter) {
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
	if err := s.dial(ctx, o.voter); err != nil {
		s.noteFailure(o, err, errands)
	}
	o.noteTried()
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
