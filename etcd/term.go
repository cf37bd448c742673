package etcd

import (
	"context"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// term is a place in the queue that leads.
type term struct {
	*driver
	place  *place
	record int64 // the revision of the claim
	grant  *primus.Grant
}

// hold follows the election until the term is over.
func (t *term) hold() {
	term := t.grant.Term()
	for changed := term.Changed(); term.Valid(); changed = term.Changed() {
		select {
		case v := <-t.place.views:
			t.judge(v)
		case <-changed:
		case <-t.place.ctx.Done():
			t.grant.Lose(primus.ErrClosed.Error())
		}
	}
	// The lease lives on for the store's other keys, so unless the term is released, its
	// key is removed when it would have expired by itself.
	if hosted.Sleep(t.place.ctx, t.Lease) {
		_ = t.release(t.Life, false) // The session sweeps up what is left.
	}
}

// judge ends the term or passes on a handover if v calls for it, and reports whether v
// shows the term holding.
func (t *term) judge(v view) bool {
	switch key := t.place.key(); {
	case v.revision < t.record:
		return false
	case v.place(key) < 0:
		t.grant.Lose("its key in etcd was deleted, or its lease ended")
		return false
	case !v.heldBy(key) || v.term.ModRevision != t.record:
		t.grant.Lose("its record in etcd was changed or deleted")
		return false
	case v.heir != nil:
		t.grant.Yield("a handover was asked for")
	}
	return true
}

// verified counts a renewal after which v was read. Once the work has been told to stop for
// want of one, none counts any more: successors rely on that (see audits).
func (t *term) verified(r renewal, v view) {
	if term := t.grant.Term(); t.judge(v) && r.lease == t.place.lease && term.Remaining() > term.StopMargin() {
		t.grant.Extend(t.Deadline(r.sent))
	}
}

func (t *term) release(ctx context.Context, done bool) error {
	defer t.place.unfollow()
	return t.session.giveUp(ctx, t.place.ticket, done)
}
