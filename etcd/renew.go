package etcd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// batchSize is how many elections one transaction reads. etcd allows 128 by default.
const batchSize = 100

// renewal is a keep-alive that a member has answered.
type renewal struct {
	lease    clientv3.LeaseID // 0 if there was none to renew, or it does not count
	sent     time.Duration
	raftTerm uint64
}

// keepAlives is a stream of renewals. The client's KeepAliveOnce would open one each time,
// and with a password it logs in for every stream.
type keepAlives struct {
	pb.Lease_LeaseKeepAliveClient
	close context.CancelFunc
}

// pulse starts a round ten times a lease. A round does not wait for the one before, which
// may be stuck on a member that has frozen.
func (d *driver) pulse() {
	idle := make(chan keepAlives, 1)
	for {
		d.Go(func() { d.round(d.Life, idle) })
		conn, pause := d.client.ActiveConnection(), d.Pace()
		if conn.GetState() == connectivity.TransientFailure {
			// The pause between dials would grow to two minutes. gRPC reads its set of
			// connections unlocked here, so this must not be called while it makes them.
			conn.ResetConnectBackoff()
			pause = d.Haste()
		}
		if !hosted.Sleep(d.Life, pause) {
			return
		}
	}
}

// round renews the lease, and then reads every election that is being followed.
func (d *driver) round(ctx context.Context, idle chan keepAlives) {
	r := renewal{sent: primus.Now()}
	if r.lease, _ = d.session.current(); r.lease != 0 {
		err := d.call(ctx, "renew the lease", "", func(ctx context.Context) error {
			answer, err := d.keepAlive(ctx, r.lease, idle)
			if r.raftTerm = answer.GetHeader().GetRaftTerm(); err == nil && answer.TTL <= 0 {
				d.session.forget(r.lease)
				r.lease = 0
			}
			return err
		})
		if err != nil {
			return
		}
	}
	followers := d.watches.followers()
	if len(followers) == 0 {
		d.verify(ctx, r, nil)
	}
	var batches sync.WaitGroup
	for batch := range slices.Chunk(followers, batchSize) {
		batches.Go(func() {
			// Requests go to the members in turn, so with three to a round the read would meet
			// a frozen one every time. A second try goes to another.
			again := time.AfterFunc(d.Pace()/2, func() { d.verify(ctx, r, batch) })
			defer again.Stop()
			d.verify(ctx, r, batch)
		})
	}
	batches.Wait()
	if r.lease != 0 {
		d.session.sweep(ctx, r.lease)
	}
}

// keepAlive renews on the idle stream or a new one, and keeps it only if that worked.
func (d *driver) keepAlive(ctx context.Context, lease clientv3.LeaseID, idle chan keepAlives) (answer *pb.LeaseKeepAliveResponse, err error) {
	var stream keepAlives
	var streaming context.Context
	select {
	case stream = <-idle:
	default:
		streaming, stream.close = context.WithCancel(clientv3.WithRequireLeader(d.Life))
	}
	disarm := context.AfterFunc(ctx, stream.close)
	if streaming != nil {
		stream.Lease_LeaseKeepAliveClient, err = pb.NewLeaseClient(d.client.ActiveConnection()).LeaseKeepAlive(streaming, grpc.WaitForReady(true))
	}
	if err == nil {
		_ = stream.Send(&pb.LeaseKeepAliveRequest{ID: int64(lease)}) // Recv tells why it failed.
		answer, err = stream.Recv()
	}
	if disarm() && err == nil {
		select {
		case idle <- stream:
			return answer, nil
		default:
		}
	}
	stream.close()
	return answer, err
}

// verify reads a batch of elections and tells each follower what it found.
//
// A renewal passes no quorum. Suppose that etcd's leader is deposed without knowing it: it
// goes on answering renewals while the new one lets the lease expire. A read does pass a
// quorum, so a renewal counts only if a later read is answered in the same raft term.
func (d *driver) verify(ctx context.Context, r renewal, batch []*follower) {
	var reads []clientv3.Op
	for _, f := range batch {
		reads = append(reads, get(d.space(f.election)))
	}
	what, s := "read", space("")
	if len(batch) == 1 {
		s = d.space(batch[0].election)
		what = fmt.Sprintf("read %q", s)
	}
	var response *clientv3.TxnResponse
	err := d.call(ctx, what, s, func(ctx context.Context) (err error) {
		if response, err = d.client.Txn(ctx).Then(reads...).Commit(); errors.Is(err, rpctypes.ErrPermissionDenied) && len(batch) > 1 {
			return nil
		}
		return err
	})
	if err == nil && response == nil {
		// Rights to some election were taken away, which must not end the others' terms.
		d.verify(ctx, r, batch[:len(batch)/2])
		d.verify(ctx, r, batch[len(batch)/2:])
	}
	if response == nil {
		return
	}
	if response.Header.RaftTerm != r.raftTerm {
		r.lease = 0
	}
	d.session.confirm(r.lease, r.sent)
	for i, f := range batch {
		f.check(r, d.newView(f.election, response.Header, response.Responses[i].GetResponseRange().Kvs))
	}
}
