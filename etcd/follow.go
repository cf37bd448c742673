package etcd

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/metadata"

	"github.com/primus-election/primus/internal/hosted"
)

// watches keeps all of a store's watches on one stream, and replaces that when it fails.
type watches struct {
	*driver

	mu        sync.Mutex
	following map[*follower]struct{}
	stream    *stream
}

// stream is the context of every watch on one gRPC stream.
type stream struct {
	context.Context
	end context.CancelFunc
}

// streams numbers the streams of this process. The client shares one among all watches
// whose contexts have the same metadata, so the number is what makes it open another.
var streams atomic.Int64

func newWatches(d *driver) *watches { return &watches{driver: d, following: map[*follower]struct{}{}} }

func (w *watches) followers() []*follower {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.following))
}

// watch returns the changes to a space from a revision on, until ctx or the stream ends.
func (w *watches) watch(ctx context.Context, s space, from int64) (_ clientv3.WatchChan, _ *stream, stop func()) {
	w.mu.Lock()
	if w.stream == nil || w.stream.Err() != nil {
		marked := metadata.AppendToOutgoingContext(w.Life, "primus-stream", strconv.FormatInt(streams.Add(1), 10))
		w.stream = &stream{}
		w.stream.Context, w.stream.end = context.WithCancel(clientv3.WithRequireLeader(marked))
	}
	current := w.stream
	w.mu.Unlock()
	watching, cancel := context.WithCancel(current.Context)
	unhook := context.AfterFunc(ctx, cancel)
	return w.client.Watch(watching, s.first(), s.all(), clientv3.WithRev(from)), current, func() { unhook(); cancel() }
}

func (w *watches) endStream() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stream != nil {
		w.stream.end()
	}
}

// follower sends the views of one election.
type follower struct {
	*watches
	election string
	views    chan view
	// verified, if set, is told what each round reads.
	verified func(renewal, view)
	// sending is set while the receiver, not the stream, is what holds the follower up.
	sending atomic.Bool

	mu     sync.Mutex
	latest view
	behind time.Time // since when latest has differed from what the rounds read
}

func (d *driver) Follow(ctx context.Context, election string) <-chan view {
	return d.watches.follow(ctx, view{election: election}, nil)
}

// follow sends v and the views after it. If v has no revision, it starts with a read.
func (w *watches) follow(ctx context.Context, v view, verified func(renewal, view)) <-chan view {
	f := &follower{watches: w, election: v.election, views: make(chan view), verified: verified}
	go func() {
		defer f.enrol(false)
		for began := time.Now(); ; began = time.Now() {
			var err error
			if v.revision == 0 {
				v, err = w.Read(ctx, f.election)
			}
			if err == nil {
				f.enrol(true)
				f.relay(ctx, v)
			}
			if v = (view{}); !hosted.Sleep(ctx, w.Pace()-time.Since(began)) {
				return
			}
		}
	}()
	return f.views
}

func (f *follower) enrol(in bool) {
	f.watches.mu.Lock()
	defer f.watches.mu.Unlock()
	if delete(f.following, f); in {
		f.following[f] = struct{}{}
	}
}

// relay sends v, and one view for each later revision until the watch ends.
func (f *follower) relay(ctx context.Context, v view) {
	f.send(ctx, v)
	changes, stream, stop := f.watch(ctx, v.space, v.revision+1)
	defer stop()
	for response := range changes {
		if err := response.Err(); err != nil && !errors.Is(err, rpctypes.ErrCompacted) {
			stream.end() // Its login may have expired, for example.
		}
		for i, event := range response.Events {
			kv := event.Kv
			v.revision, v.raftTerm = kv.ModRevision, response.Header.GetRaftTerm()
			if event.Type == clientv3.EventTypeDelete {
				kv = nil
			}
			v.set(string(event.Kv.Key), kv)
			if last := i == len(response.Events)-1; last || response.Events[i+1].Kv.ModRevision != v.revision {
				f.send(ctx, v)
			}
		}
	}
}

func (f *follower) send(ctx context.Context, v view) {
	f.mu.Lock()
	f.latest, f.behind = v, time.Time{}
	f.mu.Unlock()
	f.sending.Store(true)
	defer f.sending.Store(false)
	hosted.Send(ctx, f.views, v)
}

// check compares what a round has read with what the watch has told. A stream to a frozen
// member reports no error, and a candidate whose turn had come would block the queue.
func (f *follower) check(r renewal, read view) {
	if f.verified != nil {
		f.verified(r, read)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.sending.Load() || f.latest.same(read):
		f.behind = time.Time{}
	case f.behind.IsZero():
		f.behind = time.Now()
	case time.Since(f.behind) > f.Timeout():
		f.behind = time.Time{}
		f.endStream()
	}
}
