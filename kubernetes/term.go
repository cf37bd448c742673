package kubernetes

import (
	"context"
	"time"

	"github.com/primus-election/primus"
)

// term is a campaign that has won. Its view belongs to hold, and then to release.
type term struct {
	*campaign
	grant   *primus.Grant
	stop    context.CancelFunc
	stopped chan struct{}
}

// hold renews the term and follows the Lease until the term is over.
func (t *term) hold(ctx context.Context) {
	defer close(t.stopped)
	defer t.stop()
	defer t.unfollow()
	due := time.After(t.Pace())
	for t.grant.Term().Valid() {
		select {
		case v := <-t.views:
			if v.version > t.latest.version {
				t.judge(v)
			}
		case <-due:
			if due = time.After(t.Pace()); !t.renew(ctx) {
				due = time.After(t.Haste())
			}
		case <-ctx.Done():
			t.grant.Lose(primus.ErrClosed.Error())
		}
	}
}

// judge ends the term or passes on a handover if v calls for it, and reports whether the
// term holds.
func (t *term) judge(v view) bool {
	uid := t.latest.uid()
	switch t.latest = v; {
	case v.uid() != uid:
		t.grant.Lose("its Lease was deleted")
	case !v.heldBy(t.id):
		t.grant.Lose("someone else wrote its Lease")
	case v.state.Term.Heir != "":
		t.grant.Yield("handing over to " + nameOf(v.state.Term.Heir))
	}
	return t.grant.Term().Valid()
}

func (t *term) renew(ctx context.Context) bool {
	var sent time.Duration
	v, err := t.update(ctx, t.latest, func(v view) *draft {
		if sent = primus.Now(); !t.judge(v) {
			return nil
		}
		return v.edit().renew()
	})
	return t.judge(v) && err == nil && t.grant.Extend(t.Deadline(sent))
}

func (t *term) release(ctx context.Context, done bool) error {
	t.stop()
	<-t.stopped
	return t.Resign(ctx, done, func() error {
		_, err := t.update(ctx, t.latest, func(v view) *draft { return v.leave(t.id, done) })
		return err
	})
}
