package etcd

import (
	"context"
	"fmt"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// historyLimit is the highest revision at which a cluster's whole history is cheap to search.
const historyLimit = 10000

// predecessor works out, from one candidate's views, when the term before its own must be over.
type predecessor struct {
	*driver
	hosted.Vigil
	reason string
	name   string // of the last leader seen

	lease    time.Duration  // of the last Primus holder seen, or 0
	record   int64          // the revision of its record
	since    time.Duration  // when that was first seen
	endAudit func() silence // set while its key is there
	// fresh names the unbroken run of views in which the election is known to have had no
	// Primus term. After a gap, one may have come and been deleted unseen.
	fresh string
	began bool
}

// see takes in a view that has the candidate's own key.
func (p *predecessor) see(ctx context.Context, v view, leader string, own ticket) {
	holder, wasReleased, recorded := v.last()
	run := fmt.Sprint(own.key(), v.readAt, p.record, p.lease)
	// A rival that is not Primus waited for nobody, so nothing is gained by waiting after it.
	if !recorded && p.lease == 0 && (v.foreign(0) || !p.began && p.neverHeld(ctx, v, own)) {
		p.fresh = run
	}
	p.began = true
	switch {
	case !recorded && p.fresh == run, recorded && wasReleased:
		p.stop()
		p.Vigil, p.reason = hosted.Vigil{}, hosted.ReasonReleased(p.name)
	case !recorded:
		p.stop()
		p.missing(v, run)
	case v.place(holder.key()) >= 0:
		p.holding(v, holder)
	default:
		p.gone(v, holder)
	}
	if recorded {
		p.lease = holder.ttl
	}
	if leader != "" {
		p.name = leader
	}
}

// missing handles an election without a record, which may have been deleted a moment ago.
func (p *predecessor) missing(v view, run string) {
	wait := max(p.Lease, p.lease)
	if p.reason != hosted.ReasonNoRecord {
		p.reason = hosted.ReasonNoRecord
		p.LogNoRecord(v.election, wait)
	}
	p.Saw(run, wait)
}

func (p *predecessor) holding(v view, holder ticket) {
	if p.record != v.term.ModRevision || p.endAudit == nil {
		end := p.audits.begin(holder)
		p.stop()
		p.Vigil, p.reason = hosted.Vigil{}, ""
		p.record, p.since, p.endAudit = v.term.ModRevision, primus.Now(), end
	}
}

// gone handles a term whose key has gone without a release.
func (p *predecessor) gone(v view, holder ticket) {
	wait, s := holder.ttl, p.stop()
	switch {
	case p.record == v.term.ModRevision && s.to > p.since && s.raftTerm == v.raftTerm:
		wait, p.reason = s.from+holder.ttl-primus.Now(), hosted.ReasonExpired(p.name)
	case p.record != v.term.ModRevision || p.reason == "":
		p.reason = hosted.ReasonVanished
	}
	p.record = v.term.ModRevision
	p.Saw(holder.key(), wait)
}

// stop ends the audit, if there is one, and returns what it found.
func (p *predecessor) stop() (s silence) {
	if p.endAudit != nil {
		s, p.endAudit = p.endAudit(), nil
	}
	return s
}

// neverHeld reports whether the cluster's history, if it is short and whole, shows no
// record before the candidate's own key. It spares a new cluster the wait for a first term.
func (p *predecessor) neverHeld(ctx context.Context, v view, own ticket) bool {
	if v.revision > historyLimit {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout())
	defer cancel()
	changes, _, stop := p.watches.watch(ctx, v.space, 1)
	defer stop()
	for response := range changes {
		for _, event := range response.Events {
			if key := string(event.Kv.Key); key == own.key() || key == v.space.term() {
				return key == own.key()
			}
		}
	}
	return false
}
