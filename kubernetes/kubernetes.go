// Package kubernetes is a [primus.Store] on the Leases of a Kubernetes API server.
//
// An election is the Lease of its name, held as [k8s.io/client-go/tools/leaderelection]
// holds it, so the two can share one. What else Primus needs is in one annotation. A term's
// token is the resourceVersion of the Lease that it replaced, which rises through deletions.
// The store needs the rights to get, watch, create and update Leases.
//
// Promised: what [primus.Run] promises, also when someone deletes or edits the Lease. Since
// a Lease that is missing may have been deleted under a leader a moment ago, the first term
// of a new election begins after one lease. It assumes that resourceVersions never fall.
//
// Not promised: that a rival which is not Primus waits for a term whose Lease was deleted.
// Priorities and preemption are refused.
package kubernetes

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/client-go/rest"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// DefaultLease is the lease unless [Lease] sets another.
const DefaultLease = 15 * time.Second

// Client is the typed client of coordination.k8s.io/v1, such as a clientset's
// CoordinationV1(). Naming only this method keeps every other API group out of a program
// that does not need them.
type Client interface {
	RESTClient() rest.Interface
}

// Option changes what [New] makes.
type Option func(*hosted.Settings)

// Name sets the name under which this process stands. The default is the host's name, which
// in a pod is the pod's. Processes that share a name are still rivals.
func Name(name string) Option { return func(s *hosted.Settings) { s.Name = name } }

// Lease sets how long a silent leader keeps its term, at least 1 s.
func Lease(lease time.Duration) Option { return func(s *hosted.Settings) { s.Lease = lease } }

// Logger sets where the store says that it fails, and works again. The default is [slog.Default].
func Logger(log *slog.Logger) Option { return func(s *hosted.Settings) { s.Log = log } }

// New returns a store for the Leases of one namespace, without waiting for the server.
//
// The store paces its own requests, ten a lease for each term, and so passes by the
// client's rate limit: a renewal must not queue behind the rest of the program. If the
// server is silent for a quarter of a lease, the store closes the client's connection so
// that it dials again.
func New(client Client, namespace string, options ...Option) (primus.Store, error) {
	s := hosted.Settings{Lease: DefaultLease}
	for _, option := range options {
		option(&s)
	}
	if !coordinates(client) {
		return nil, errors.New("the Kubernetes store needs a real client of coordination.k8s.io/v1, such as clientset.CoordinationV1(); for tests, see package primustest")
	}
	if flaws := content.IsDNS1123Label(namespace); len(flaws) > 0 {
		return nil, fmt.Errorf("%q is not the name of a namespace: %s", namespace, strings.Join(flaws, "; "))
	}
	base, err := hosted.NewBase("Kubernetes", s)
	if err != nil {
		return nil, err
	}
	d := &driver{Base: base, client: client.RESTClient(), namespace: namespace}
	base.Go(d.pulse)
	return hosted.NewStore(base, d), nil
}

func coordinates(client Client) bool {
	if client == nil {
		return false
	}
	inner := client.RESTClient()
	return inner != nil && inner != (*rest.RESTClient)(nil) && inner.APIVersion() == coordinationv1.SchemeGroupVersion
}

// driver implements [hosted.Driver].
type driver struct {
	*hosted.Base
	client    rest.Interface
	namespace string
	connected atomic.Bool // whether a request has succeeded on the present connection
}

func (d *driver) Check(election string) error {
	if len(content.IsDNS1123Subdomain(election)) > 0 {
		return hosted.Unsupported("on Kubernetes an election is named as its Lease is, with lower-case letters, digits, \"-\" and \".\" and a letter or digit at each end, not %q", election)
	}
	return nil
}

func (d *driver) Close() {}
