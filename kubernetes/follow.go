package kubernetes

import (
	"context"
	"net/http"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// follower sends the views of one election.
type follower struct {
	*driver
	election string
	views    chan view
	latest   *view
	warned   bool // that it may not watch
}

// Follow reads and then watches, and starts again when the watch ends. Where watching is
// forbidden, that makes it poll.
func (d *driver) Follow(ctx context.Context, election string) <-chan view {
	f := &follower{driver: d, election: election, views: make(chan view)}
	go func() {
		for began := time.Now(); ; began = time.Now() {
			if v, err := d.Read(ctx, election); err == nil {
				f.send(ctx, v)
				f.relay(ctx)
			}
			if !hosted.Sleep(ctx, d.Pace()-time.Since(began)) {
				return
			}
		}
	}()
	return f.views
}

// send dates a renewal by when it was seen, so that only a first view relies on wall clocks.
func (f *follower) send(ctx context.Context, v view) {
	if f.latest != nil {
		if v.stale = f.latest.stale; v.renewal() != f.latest.renewal() {
			v.stale = primus.Now() + v.duration()
		}
	}
	f.latest = &v
	hosted.Send(ctx, f.views, v)
}

// relay sends what one watch tells. A watch on a dead connection is merely silent, so when
// a renewal is overdue it reads the Lease, and returns unless that confirms the silence.
func (f *follower) relay(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changes, ended := make(chan view), make(chan error, 1)
	go func(from string) {
		err := f.watch(ctx, from, changes)
		if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) { // The Lease has long been idle.
			err = f.watch(ctx, "", changes)
		}
		ended <- err
	}(value(f.latest.lease).ResourceVersion)
	for {
		select {
		case v := <-changes:
			f.send(ctx, v)
		case err := <-ended:
			if apierrors.IsForbidden(err) && !f.warned {
				f.warned = true
				f.Log.Warn("may not watch the Lease, so a release is noticed late; "+f.role(), "election", f.election)
			}
			return
		case <-time.After(f.Pace() * 3 / 2):
			v, err := f.read(ctx, f.election, f.Pace())
			if err != nil {
				return
			}
			missed := v.uid() != f.latest.uid() || v.lease != nil && v.version != f.latest.version
			if f.send(ctx, v); missed {
				return
			}
		}
	}
}

// watch passes on each change after a resourceVersion, or without one, the Lease as it is
// now and each change after that.
func (f *follower) watch(ctx context.Context, from string, changes chan<- view) error {
	events, err := f.leases(http.MethodGet).Param("watch", "true").Param("resourceVersion", from).
		Param("fieldSelector", "metadata.name="+f.election).Watch(ctx)
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		lease, ok := event.Object.(*coordinationv1.Lease)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		f.Heard()
		v := newView(f.election, lease)
		if event.Type == watch.Deleted {
			v = view{election: f.election, version: v.version}
		}
		if !hosted.Send(ctx, changes, v) {
			break
		}
	}
	return nil
}
