package monitor

import (
	"context"
	"sync"
	"time"

	"github.com/primus-election/primus"
)

// However many ask for /status, the store is asked for its members at most once in
// membersMaxAge, and is given membersTimeout to answer.
const (
	membersMaxAge  = 250 * time.Millisecond
	membersTimeout = time.Second
)

// Report is the body of /status.
type Report struct {
	primus.Status
	// Self is the name of the process that answers.
	Self string `json:"name"`
	// Leading says whether that process holds a valid term, and RemainingMS for how much
	// longer without a renewal.
	Leading     bool  `json:"leading"`
	RemainingMS int64 `json:"remaining_ms"`
	LeaseMS     int64 `json:"lease_ms"`
	// Ready says whether it can take part. Problem says why not, or why Members is empty.
	Ready   bool   `json:"ready"`
	Problem string `json:"problem,omitempty"`
	// Changes are the latest hundred changes of leader that it has seen, oldest first.
	Changes []Change `json:"changes"`
}

func (m *Monitor) report() Report {
	members, problem := m.members.get(m.ctx, m.store, m.election)
	notReady := m.store.Ready()
	if notReady != nil {
		problem = notReady
	}
	now := m.snapshot()
	r := Report{
		Status:      primus.Status{Leader: now.leader, Members: members},
		Self:        m.store.Name(),
		Leading:     now.remaining > 0,
		RemainingMS: now.remaining.Milliseconds(),
		LeaseMS:     m.store.Lease().Milliseconds(),
		Ready:       notReady == nil,
	}
	if problem != nil {
		r.Problem = problem.Error()
	}
	r.Changes, _, _ = m.changesAfter(0)
	return r
}

// memberCache keeps HTTP traffic from becoming traffic to the store.
type memberCache struct {
	mu      sync.Mutex
	fetched time.Time
	members []primus.Member
	err     error
}

func (c *memberCache) get(ctx context.Context, store primus.Store, election string) ([]primus.Member, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.fetched) >= membersMaxAge {
		ctx, cancel := context.WithTimeout(ctx, membersTimeout)
		defer cancel()
		status, err := store.Status(ctx, election)
		c.fetched, c.members, c.err = time.Now(), append([]primus.Member{}, status.Members...), err
	}
	return c.members, c.err
}
