// Package primustest is an in-memory [primus.Store] for the tests of a service.
//
// Make a [Cluster], join one [Store] for each replica, and give it to the code that calls
// [primus.Run]. Then make trouble: [Cluster.Revoke] takes a term away at once,
// [Store.Disconnect] lets it run out as in an outage, and [Store.Handover] moves it on
// purpose. Every option of Run is honoured.
//
// A cluster starts no goroutine and uses only package time's clock, so one that is made
// inside a [testing/synctest] bubble runs in virtual time.
package primustest

import (
	"sync"
	"time"

	"github.com/primus-election/primus"
)

// Cluster is the state that its stores share. Its methods are safe for concurrent use.
type Cluster struct {
	lease time.Duration
	began time.Time

	mu        sync.Mutex
	token     int64
	stores    []*Store
	elections map[string]*election
	changed   chan struct{} // closed and replaced at every change
}

// NewCluster returns a cluster without members, in which a silent leader keeps its term
// for lease. It panics unless lease is positive.
func NewCluster(lease time.Duration) *Cluster {
	if lease <= 0 {
		panic("primustest: the lease must be positive, not " + lease.String())
	}
	return &Cluster{lease: lease, began: time.Now(), elections: map[string]*election{}, changed: make(chan struct{})}
}

// Join adds a member. Two may share a name, as two processes can on a real store.
func (c *Cluster) Join(name string) *Store {
	s := &Store{cluster: c, name: name}
	c.change(func() { c.stores = append(c.stores, s) })
	return s
}

// Leader returns who holds an election now.
func (c *Cluster) Leader(election string) primus.Leader {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.election(election).leader()
}

// Revoke ends an election's term at once with [primus.ErrLost], and reports whether there
// was one. The next term begins when the old leader's work has returned, or after a lease.
func (c *Cluster) Revoke(election string) (revoked bool) {
	c.change(func() {
		if t := c.election(election).term; t != nil {
			revoked = t.grant.Term().Valid()
			t.grant.Lose("revoked by the test")
		}
	})
	return revoked
}

func (c *Cluster) now() time.Duration { return time.Since(c.began) }

func (c *Cluster) election(name string) *election {
	if c.elections[name] == nil {
		c.elections[name] = &election{cluster: c, name: name, reason: "there was no leader"}
	}
	return c.elections[name]
}

// change applies edit, lets every election draw the consequences, and wakes whoever waits.
func (c *Cluster) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	for _, e := range c.elections {
		e.settle()
	}
	close(c.changed)
	c.changed = make(chan struct{})
}
