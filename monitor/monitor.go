// Package monitor serves the state of one election over HTTP, for load balancers,
// Prometheus and people:
//
//	/         a live page: the leader, its token, the members and recent changes
//	/leader   200 while this process holds a valid term, else 503
//	/status   a [Report] as JSON
//	/events   a [Change] at every change of leader, as server-sent events
//	/metrics  Prometheus metrics
//	/healthz  200 while this process can take part, else 503 with the reason
//
// Nothing can be changed through it, and it authenticates nobody. Only /leader speaks with
// the authority of a term; the rest is news.
package monitor

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/proc"
)

// maxChanges is how many changes of leader are remembered.
const maxChanges = 100

// Monitor is an [http.Handler] that reports on one election. It is also a Prometheus
// collector, for a service that has a registry of its own.
type Monitor struct {
	ctx      context.Context
	store    primus.Store
	election string
	mux      *http.ServeMux
	members  memberCache
	streams  chan struct{} // one element for each open /events
	metrics  []metric

	mu      sync.Mutex
	term    primus.Term
	terms   int           // won by this process
	leaders int           // terms seen, of any process
	changes []Change      // the latest, oldest first
	seen    int           // changes ever recorded
	changed chan struct{} // closed and replaced at each change
}

// Change says who has led since when. Name is empty if nobody has.
type Change struct {
	Time time.Time `json:"time"`
	primus.Leader
}

// New follows an election until ctx ends.
func New(ctx context.Context, store primus.Store, election string) *Monitor {
	m := &Monitor{
		ctx:      ctx,
		store:    store,
		election: election,
		streams:  make(chan struct{}, max(1, proc.StrangersShare(maxConnections)/streamsShare)),
		changed:  make(chan struct{}),
	}
	m.metrics = m.defineMetrics()
	m.mux = m.routes()
	go m.follow()
	return m
}

// Lead tells the monitor of a term that this process has won. Call it first in the
// callback of [primus.Run]. The term's end needs no call.
func (m *Monitor) Lead(term primus.Term) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.term = term
	m.terms++
}

func (m *Monitor) follow() {
	for leader, err := range primus.Observe(m.ctx, m.store, m.election) {
		if err != nil {
			break
		}
		m.record(leader)
	}
	m.record(primus.Leader{Election: m.election}) // What was last heard is news no longer.
}

func (m *Monitor) record(leader primus.Leader) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.changes) == maxChanges {
		m.changes = slices.Delete(m.changes, 0, 1)
	}
	m.changes = append(m.changes, Change{Time: time.Now(), Leader: leader})
	m.seen++
	if leader.Name != "" {
		m.leaders++
	}
	close(m.changed)
	m.changed = make(chan struct{})
}

// snapshot is what the monitor knows at one instant.
type snapshot struct {
	leader    primus.Leader
	remaining time.Duration // of this process's term
	terms     int
	leaders   int
	seen      int
}

func (m *Monitor) snapshot() snapshot {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := snapshot{remaining: m.term.Remaining(), terms: m.terms, leaders: m.leaders, seen: m.seen}
	s.leader.Election = m.election
	if len(m.changes) > 0 {
		s.leader = m.changes[len(m.changes)-1].Leader
	}
	// About this process's own term, the term knows better than the news.
	switch {
	case m.terms == 0:
	case s.remaining > 0 && s.leader.Token != m.term.Token():
		s.leader = primus.Leader{Election: m.election, Name: m.store.Name(), Token: m.term.Token()}
	case s.remaining == 0 && s.leader.Token == m.term.Token():
		s.leader = primus.Leader{Election: m.election}
	}
	return s
}

// changesAfter returns the remembered changes after the first n, the number recorded so
// far, and a channel that is closed at the next.
func (m *Monitor) changesAfter(n int) ([]Change, int, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	first := max(0, len(m.changes)-(m.seen-n))
	return append([]Change{}, m.changes[first:]...), m.seen, m.changed
}
