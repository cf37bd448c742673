package etcd

import (
	"context"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// session is the one etcd lease to which all of a store's keys are attached. Since the
// lease outlives any one campaign, a key that nobody deletes would block its queue for ever.
type session struct {
	*driver
	granting chan struct{} // a lock that a context can give up on

	mu      sync.Mutex
	lease   clientv3.LeaseID // 0 until one is needed, and when it is gone
	renewed time.Duration    // when the last renewal that counted was sent
	serial  int64
	owned   map[ticket]struct{}
	// strays is set once a write's outcome was unknown. It may land at any later time, so
	// from then on the lease's keys are compared with owned.
	strays bool
}

func newSession(d *driver) *session {
	return &session{driver: d, granting: make(chan struct{}, 1), owned: map[ticket]struct{}{}}
}

// issue returns a ticket that has never been used, on a lease that is granted if need be.
func (s *session) issue(ctx context.Context, space space, name string) (ticket, error) {
	if !hosted.Send(ctx, s.granting, struct{}{}) {
		return ticket{}, ctx.Err()
	}
	defer func() { <-s.granting }()
	lease, _ := s.current()
	if lease == 0 {
		var err error
		if lease, err = s.grant(ctx); err != nil {
			return ticket{}, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	t := ticket{space: space, lease: lease, version: formatVersion, ttl: s.Lease, serial: s.serial, name: name}
	s.owned[t] = struct{}{}
	return t, nil
}

func (s *session) grant(ctx context.Context) (clientv3.LeaseID, error) {
	var granted *clientv3.LeaseGrantResponse
	sent := primus.Now()
	err := s.call(ctx, "get a lease", "", func(ctx context.Context) (err error) {
		granted, err = s.client.Grant(ctx, int64(s.Lease/time.Second))
		return err
	})
	if err != nil {
		return 0, err
	}
	if ttl := time.Duration(granted.TTL) * time.Second; ttl != s.Lease {
		s.revoke(granted.ID)
		return 0, hosted.Unsupported("this etcd grants no lease of %v; use %v or more", s.Lease, ttl)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lease, s.renewed, s.strays = granted.ID, sent, false
	return granted.ID, nil
}

func (s *session) current() (lease clientv3.LeaseID, renewed time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lease, s.renewed
}

// update changes the session, unless it has moved on from that lease.
func (s *session) update(lease clientv3.LeaseID, change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lease == lease {
		change()
	}
}

func (s *session) confirm(lease clientv3.LeaseID, sent time.Duration) {
	s.update(lease, func() { s.renewed = max(s.renewed, sent) })
}

func (s *session) forget(lease clientv3.LeaseID) { s.update(lease, func() { s.lease = 0 }) }

func (s *session) doubt(lease clientv3.LeaseID) { s.update(lease, func() { s.strays = true }) }

// giveUp removes a ticket's key now if it can, and otherwise leaves that to sweep.
func (s *session) giveUp(ctx context.Context, t ticket, done bool) error {
	err := s.Resign(ctx, done, func() error { return s.remove(ctx, t, done) })
	s.disown(t, err != nil)
	return err
}

func (s *session) disown(t ticket, mayExist bool) {
	if mayExist {
		s.doubt(t.lease)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.owned, t)
}

// sweep removes the keys on the lease that no campaign owns.
func (s *session) sweep(ctx context.Context, lease clientv3.LeaseID) {
	strays := false
	if s.update(lease, func() { strays = s.strays }); !strays {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout())
	defer cancel()
	attached, err := s.client.TimeToLive(ctx, lease, clientv3.WithAttachedKeys())
	if err != nil {
		return
	}
	for _, key := range attached.Keys {
		t, ours := parseTicket(string(key))
		s.mu.Lock()
		_, owned := s.owned[t]
		s.mu.Unlock()
		if ours && !owned {
			_ = s.remove(ctx, t, false) // The next sweep tries again.
		}
	}
}

// close revokes the lease, unless that would free a term whose work may still be running.
func (s *session) close() {
	s.mu.Lock()
	lease, idle := s.lease, len(s.owned) == 0
	s.lease = 0
	s.mu.Unlock()
	if lease != 0 && idle {
		s.revoke(lease)
	}
}

// revoke is a courtesy: the lease expires anyway.
func (s *session) revoke(lease clientv3.LeaseID) {
	ctx, cancel := context.WithTimeout(context.Background(), s.Pace())
	defer cancel()
	_, _ = s.client.Revoke(ctx, lease)
}
