package kubernetes

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/primus-election/primus/internal/hosted"
)

// errConflict means that someone else wrote first.
var errConflict = errors.New("the Lease has changed")

// request starts one that is neither throttled nor repeated by the client.
func (d *driver) request(method string) *rest.Request {
	return d.client.Verb(method).UseProtobufAsDefault().Throttle(nil).MaxRetries(0)
}

func (d *driver) leases(method string) *rest.Request {
	return d.request(method).Namespace(d.namespace).Resource("leases")
}

// call makes one attempt at a request and records the outcome.
//
// A timeout ends only one stream of an HTTP/2 connection, and the client would go on using
// a dead one for 45 s. So if nothing at all has been heard for a while, call closes it.
func (d *driver) call(ctx context.Context, what string, timeout time.Duration, request func(context.Context) error) error {
	if !d.connected.Load() {
		timeout = d.Lease / 2 // A new connection takes time, and the server may only be slow.
	}
	var used atomic.Pointer[net.Conn]
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := request(httptrace.WithClientTrace(limited, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { used.Store(&info.Conn) },
	}))
	switch {
	case err == nil:
		d.connected.Store(true)
	case ctx.Err() != nil:
	case limited.Err() != nil:
		err = fmt.Errorf("no answer from %s within %v", d.client.Get().URL().Host, timeout)
		if conn := value(used.Load()); conn != nil && d.Silence() > d.Lease/5 {
			if secure, ok := conn.(*tls.Conn); ok {
				conn = secure.NetConn() // TLS would wait to say goodbye.
			}
			d.connected.Store(false)
			conn.Close()
		}
	case apierrors.IsForbidden(err):
		err = hosted.Refused{Err: fmt.Errorf("%w; %s", err, d.role())}
	case apierrors.IsNotFound(err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
		err = hosted.Refused{Err: err}
	case apierrors.IsUnauthorized(err):
		err = fmt.Errorf("the server does not accept these credentials: %w", err)
	}
	return d.Record(ctx, what, began, err)
}

func (d *driver) role() string {
	return "bind this Role to the user: kubectl create role primus --namespace " + d.namespace +
		" --verb get,watch,create,update --resource leases.coordination.k8s.io"
}

func (d *driver) describe(verb, election string) string {
	return fmt.Sprintf("%s the Lease %s/%s", verb, d.namespace, election)
}

// pulse asks after the server whenever nothing else does, so that Ready stays true to it and
// a connection is open when a release is urgent.
func (d *driver) pulse() {
	for {
		if d.Silence() > d.Lease/2 {
			_ = d.call(d.Life, "reach the API server", d.Timeout(), func(ctx context.Context) error { // Ready has the outcome.
				if err := d.request(http.MethodGet).AbsPath("/version").Do(ctx).Error(); !apierrors.IsForbidden(err) {
					return err
				}
				return nil
			})
		}
		if !hosted.Sleep(d.Life, d.Pace()) {
			return
		}
	}
}

func (d *driver) Read(ctx context.Context, election string) (view, error) {
	return d.read(ctx, election, d.Timeout())
}

func (d *driver) read(ctx context.Context, election string, timeout time.Duration) (view, error) {
	v := view{election: election}
	err := d.call(ctx, d.describe("get", election), timeout, func(ctx context.Context) error {
		lease := &coordinationv1.Lease{}
		err := d.leases(http.MethodGet).Name(election).Do(ctx).Into(lease)
		if err == nil {
			v = newView(election, lease)
		} else if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
	return v, err
}

// write creates or updates a Lease, and returns errConflict if it is no longer as drafted from.
func (d *driver) write(ctx context.Context, change *draft) (view, error) {
	verb, request := "update", d.leases(http.MethodPut).Name(change.Name)
	if change.ResourceVersion == "" {
		verb, request = "create", d.leases(http.MethodPost)
	}
	written, conflict := &coordinationv1.Lease{}, false
	err := d.call(ctx, d.describe(verb, change.Name), d.Timeout(), func(ctx context.Context) error {
		err := request.Body(change.finish()).Do(ctx).Into(written)
		if conflict = apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err); conflict {
			return nil
		}
		return err
	})
	switch {
	case err != nil:
		return view{}, err
	case conflict:
		return view{}, errConflict
	}
	return newView(change.Name, written), nil
}

// update writes the draft that edit makes of v, reading afresh after each conflict, until
// that succeeds or edit returns nil. It returns the latest view, also with an error.
func (d *driver) update(ctx context.Context, v view, edit func(view) *draft) (view, error) {
	for v.err == nil {
		change := edit(v)
		if change == nil {
			return v, nil
		}
		next, err := d.write(ctx, change)
		if err == nil {
			return next, nil
		}
		if errors.Is(err, errConflict) {
			next, err = d.Read(ctx, v.election)
		}
		if err != nil {
			return v, err
		}
		v = next
	}
	return v, v.err
}

func (d *driver) Nominate(ctx context.Context, v view, member int) error {
	if v.foreign() {
		return hosted.ErrForeignLeader
	}
	leader, heir, asked := v.holder(), v.state.Standing[member-1].ID, false
	_, err := d.update(ctx, v, func(v view) *draft {
		if asked = v.heldBy(leader); !asked {
			return nil
		}
		change := v.edit()
		change.state.Term.Heir = heir
		return change
	})
	if err == nil && !asked {
		return hosted.ErrLeaderChanged
	}
	return err
}

// receipt names a term. No two campaigns ever have the same identity.
func (d *driver) receipt(election, id string) []byte {
	return []byte(d.namespace + "/" + election + "/" + id)
}

func (d *driver) Release(ctx context.Context, receipt []byte, done bool) error {
	parts := strings.SplitN(string(receipt), "/", 3)
	if len(parts) < 3 || parts[0] != d.namespace || d.Check(parts[1]) != nil || parts[2] == "" {
		return fmt.Errorf("%.100q is not the receipt of a term in the Kubernetes namespace %s", receipt, d.namespace)
	}
	v, err := d.Read(ctx, parts[1])
	if err == nil {
		_, err = d.update(ctx, v, func(v view) *draft { return v.leave(parts[2], done) })
	}
	return err
}
