package etcd

import (
	"context"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// closeInterval is how often a lease that has missed its renewals is asked about.
const closeInterval = 100 * time.Millisecond

// audits tells an expiry from a deletion, which look the same on a watch. After a deletion
// a successor must wait a whole lease, since the holder may have renewed just before. To
// spare it that after an expiry, it reads the time left on the holder's lease as it waits.
//
// A holder counts no renewal once its work has been told to stop, 55% of a lease after the
// last. So if etcd saw none for two thirds of a lease, which allows for drift, no later one
// can count, and the term ends within a lease of when that silence began.
type audits struct {
	*driver

	mu      sync.Mutex
	byLease map[clientv3.LeaseID]*audit
}

// audit follows one holder's lease, for all the elections that it holds.
type audit struct {
	users int
	stop  context.CancelFunc
	fatal silence // the latest that was long enough
}

// silence is a time in which etcd saw no renewal of a lease.
type silence struct {
	from, to time.Duration
	// raftTerm is that of the etcd leader which said so. Only if it is still the term when
	// the key has gone was that leader not a deposed one, unaware of the renewals.
	raftTerm uint64
}

// extend takes in an answer, asked for and received at the given times.
func (s *silence) extend(answer *clientv3.LeaseTimeToLiveResponse, asked, received time.Duration) {
	// The time left is cut to whole seconds, so the last renewal is at least this old.
	age := time.Duration(answer.GrantedTTL-max(answer.TTL, 0)-1) * time.Second
	from := received - max(age, 0)
	if joins := age-age/10 > received-s.to; joins && s.raftTerm == answer.GetRaftTerm() {
		from = min(from, s.from)
	}
	*s = silence{from: from, to: asked, raftTerm: answer.GetRaftTerm()}
}

func newAudits(d *driver) *audits { return &audits{driver: d, byLease: map[clientv3.LeaseID]*audit{}} }

// begin audits a holder's lease until end is called, which returns the latest silence that
// was long enough to end its terms, if any.
func (a *audits) begin(holder ticket) (end func() silence) {
	a.mu.Lock()
	defer a.mu.Unlock()
	one := a.byLease[holder.lease]
	if one == nil {
		ctx, stop := context.WithCancel(a.Life)
		one = &audit{stop: stop}
		a.byLease[holder.lease] = one
		go a.poll(ctx, one, holder)
	}
	one.users++
	return func() silence {
		a.mu.Lock()
		defer a.mu.Unlock()
		if one.users--; one.users == 0 {
			one.stop()
			delete(a.byLease, holder.lease)
		}
		return one.fatal
	}
}

func (a *audits) poll(ctx context.Context, one *audit, holder ticket) {
	var s silence
	for interval := holder.ttl / 10; hosted.Sleep(ctx, interval); {
		asked := primus.Now()
		limited, cancel := context.WithTimeout(clientv3.WithRequireLeader(ctx), holder.ttl/4)
		answer, err := a.client.TimeToLive(limited, holder.lease)
		cancel()
		if interval = holder.ttl / 10; err != nil || answer.GrantedTTL <= 0 {
			continue
		}
		s.extend(answer, asked, primus.Now())
		if s.to-s.from > holder.ttl/4 {
			interval = closeInterval
		}
		if s.to-s.from > holder.ttl*2/3 {
			a.mu.Lock()
			one.fatal = s
			a.mu.Unlock()
		}
	}
}
