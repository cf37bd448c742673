package etcd

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"

	"github.com/primus-election/primus/internal/hosted"
)

// call makes one attempt at a request, within the store's timeout, and records the outcome.
// The space is the one that the request needs rights to, if any.
func (d *driver) call(ctx context.Context, what string, s space, request func(context.Context) error) error {
	began := time.Now()
	limited, cancel := context.WithTimeout(clientv3.WithRequireLeader(ctx), d.Timeout())
	defer cancel()
	err := rpctypes.Error(request(limited))
	switch {
	case err == nil:
	case limited.Err() != nil || errors.Is(err, context.DeadlineExceeded):
		if err = d.unreachable(ctx); err == nil {
			err = fmt.Errorf("no answer from %v within %v", d.client.Endpoints(), d.Timeout())
		}
	case errors.Is(err, rpctypes.ErrPermissionDenied) && s != "":
		err = hosted.Refused{Err: fmt.Errorf("%w; the user needs a role with this right: etcdctl role grant-permission ROLE readwrite %q %q", err, s.first(), s+"0")}
	case errors.Is(err, rpctypes.ErrUserEmpty):
		err = hosted.Refused{Err: fmt.Errorf("%w; the cluster demands a user and password, or a client certificate", err)}
	case errors.Is(err, rpctypes.ErrPermissionDenied), errors.Is(err, rpctypes.ErrNoSpace):
		err = hosted.Refused{Err: err}
	}
	return d.Record(ctx, what, began, err)
}

// unreachable returns why the client cannot connect, if that is so. The client's own calls
// wait for a connection, and then report only a timeout.
func (d *driver) unreachable(ctx context.Context) error {
	conn := d.client.ActiveConnection()
	if conn.GetState() == connectivity.Ready {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, d.Pace())
	defer cancel()
	if _, err := pb.NewKVClient(conn).Txn(ctx, &pb.TxnRequest{}, grpc.WaitForReady(false)); status.Code(err) == codes.Unavailable {
		return errors.New(status.Convert(err).Message())
	}
	return nil
}

// commit makes one attempt at a transaction.
func (d *driver) commit(ctx context.Context, what string, s space, conditions []clientv3.Cmp, then, otherwise []clientv3.Op) (response *clientv3.TxnResponse, err error) {
	err = d.call(ctx, fmt.Sprintf("%s %q", what, s), s, func(ctx context.Context) (err error) {
		response, err = d.client.Txn(ctx).If(conditions...).Then(then...).Else(otherwise...).Commit()
		return err
	})
	return response, err
}

func get(s space) clientv3.Op { return clientv3.OpGet(s.first(), s.all()) }

func ifHeldBy(s space, key string) []clientv3.Cmp {
	return []clientv3.Cmp{clientv3.Compare(clientv3.Value(s.term()), "=", held+key)}
}

func (d *driver) Read(ctx context.Context, election string) (view, error) {
	s, began := d.space(election), time.Now()
	if err := d.unreachable(ctx); err != nil {
		return view{}, d.Record(ctx, "connect", began, err)
	}
	response, err := d.commit(ctx, "read", s, nil, []clientv3.Op{get(s)}, nil)
	if err != nil {
		return view{}, err
	}
	return d.newView(election, response.Header, response.Responses[0].GetResponseRange().Kvs), nil
}

func (d *driver) Nominate(ctx context.Context, v view, member int) error {
	if v.foreign(0) {
		return hosted.ErrForeignLeader
	}
	for i := 1; i < member; i++ {
		if v.foreign(i) {
			return hosted.Unsupported("%q comes first in the queue and is not a Primus member, so it will not step back", v.queue[i].Key)
		}
	}
	ask := clientv3.OpPut(v.space.heir(), string(v.queue[member].Key))
	response, err := d.commit(ctx, "hand over", v.space, ifHeldBy(v.space, string(v.queue[0].Key)), []clientv3.Op{ask}, nil)
	if err == nil && !response.Succeeded {
		return hosted.ErrLeaderChanged
	}
	return err
}

// Release takes a term's key as its receipt. No two campaigns ever have the same key.
func (d *driver) Release(ctx context.Context, receipt []byte, done bool) error {
	t, ok := parseTicket(string(receipt))
	if !ok || t.version != formatVersion {
		return fmt.Errorf("%.100q is not the receipt of a term on etcd", receipt)
	}
	return d.remove(ctx, t, done)
}

// remove deletes a key and, if it is the recorded holder, records the release in the same step.
func (d *driver) remove(ctx context.Context, t ticket, done bool) error {
	key := t.key()
	release := []clientv3.Op{clientv3.OpDelete(key), clientv3.OpPut(t.space.term(), released+key)}
	if done {
		release = append(release, clientv3.OpPut(t.space.done(), key))
	}
	_, err := d.commit(ctx, "write", t.space, ifHeldBy(t.space, key), release, release[:1])
	return err
}
