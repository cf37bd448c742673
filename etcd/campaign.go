package etcd

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// errRequeue means that a candidate needs a new key at the back of the queue.
var errRequeue = errors.New("queue again")

// campaign is one call of Campaign. It takes as many places in the queue as it needs.
type campaign struct {
	*driver
	primus.Candidate
	election string
	before   predecessor
	began    int64 // the revision at which it first stood for this job
}

// place is one key in the queue, with the watch that goes with it.
type place struct {
	ticket
	token    int64
	views    <-chan view
	ctx      context.Context // ends when the place is left, or the store closed
	unfollow context.CancelFunc
	term     atomic.Pointer[term] // set once it leads
}

func (d *driver) Campaign(ctx context.Context, election string, candidate primus.Candidate) (*primus.Grant, error) {
	c := &campaign{driver: d, Candidate: candidate, election: election, before: predecessor{driver: d}, began: candidate.Since}
	defer c.before.stop()
	for {
		p, err := c.enqueue(ctx)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil, err
		}
		if err != nil {
			if !hosted.Sleep(ctx, d.Pace()) {
				return nil, ctx.Err()
			}
			continue
		}
		grant, err := c.await(ctx, p)
		if err == nil {
			return grant, nil
		}
		c.leave(ctx, p.ticket)
		if p.unfollow(); !errors.Is(err, errRequeue) {
			return nil, err
		}
	}
}

// leave gives up a key that never led, also when ctx has ended.
func (c *campaign) leave(ctx context.Context, t ticket) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Timeout())
	defer cancel()
	_ = c.session.giveUp(ctx, t, false) // The session sweeps up what is left.
}

// enqueue puts a new key. The same transaction reads the election, so a user who lacks the
// rights to follow it never gets a key that would block the others.
func (c *campaign) enqueue(ctx context.Context) (*place, error) {
	name := ""
	if c.Advertise != "" {
		name = c.Name
	}
	t, err := c.session.issue(ctx, c.space(c.election), name)
	if err != nil {
		return nil, err
	}
	put := clientv3.OpPut(t.key(), cmp.Or(c.Advertise, c.Name), clientv3.WithLease(t.lease))
	// The branch that is never taken makes etcd check the right to write the record, too.
	response, err := c.commit(ctx, "write", t.space, nil, []clientv3.Op{put, get(t.space)}, []clientv3.Op{clientv3.OpPut(t.space.term(), "")})
	if err != nil {
		if errors.Is(err, rpctypes.ErrLeaseNotFound) {
			c.session.forget(t.lease)
		}
		if c.session.disown(t, true); ctx.Err() != nil {
			c.leave(ctx, t)
		}
		return nil, err
	}
	p := &place{ticket: t, token: response.Header.Revision}
	p.ctx, p.unfollow = context.WithCancel(c.Life)
	v := c.newView(c.election, response.Header, response.Responses[1].GetResponseRange().Kvs)
	p.views = c.watches.follow(p.ctx, v, func(r renewal, v view) {
		if term := p.term.Load(); term != nil {
			term.verified(r, v)
		}
	})
	c.began = cmp.Or(c.began, p.token)
	return p, nil
}

// await waits until p is the oldest key and the term before it is over, and then claims.
func (c *campaign) await(ctx context.Context, p *place) (*primus.Grant, error) {
	var v view
	var retry <-chan time.Time
	for {
		select {
		case v = <-p.views:
			if err := c.see(ctx, p, v); err != nil {
				return nil, err
			}
		case <-retry:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if retry = nil; v.place(p.key()) != 0 {
			continue
		}
		wait := c.before.Left()
		if wait == 0 {
			if grant := c.claim(ctx, p, v); grant != nil {
				return grant, nil
			}
			wait = c.Pace()
		}
		retry = time.After(wait)
	}
}

// see takes in a view, and returns an error if p has no more reason to wait.
func (c *campaign) see(ctx context.Context, p *place, v view) error {
	status, err := v.Status()
	place := v.place(p.key())
	switch {
	case err != nil:
		return err
	case c.Once && v.done.GetModRevision() > c.began:
		return primus.ErrDone
	case place < 0 || v.queue[place].CreateRevision != p.token:
		return errRequeue
	}
	c.before.see(ctx, v, status.Name, p.ticket)
	if place == 0 && v.place(string(v.heir.GetValue())) > 0 {
		return errRequeue // A handover has named someone further back.
	}
	return nil
}

// claim records p as the holder, if its key is still there and the record is as in v.
func (c *campaign) claim(ctx context.Context, p *place, v view) *primus.Grant {
	lease, renewed := c.session.current()
	if age := primus.Now() - renewed; lease != p.lease || age > c.Timeout() { // The term would be born old.
		if lease == p.lease && age > c.Lease && c.Ready() == nil {
			slow := errors.New("the cluster answers too slowly for this lease; use a longer one")
			_ = c.Record(ctx, "confirm a renewal", time.Now(), hosted.Refused{Err: slow}) // Ready has it.
		}
		return nil
	}
	response, err := c.commit(ctx, "write", p.space, []clientv3.Cmp{
		clientv3.Compare(clientv3.CreateRevision(p.key()), "=", p.token),
		clientv3.Compare(clientv3.ModRevision(p.space.term()), "=", v.term.GetModRevision()),
	}, []clientv3.Op{clientv3.OpPut(p.space.term(), held+p.key()), clientv3.OpDelete(p.space.heir())}, nil)
	if err != nil || !response.Succeeded {
		return nil
	}
	t := &term{driver: c.driver, place: p, record: response.Header.Revision}
	t.grant = primus.NewGrant(primus.GrantConfig{
		Election: c.election,
		Token:    p.token,
		Reason:   cmp.Or(c.before.reason, hosted.ReasonVacant),
		Lease:    c.Lease,
		Deadline: c.Deadline(renewed),
		Receipt:  []byte(p.key()),
		Release:  t.release,
	})
	p.term.Store(t)
	c.Go(t.hold)
	return t.grant
}
