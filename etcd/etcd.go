// Package etcd is a [primus.Store] on an etcd cluster, version 3.4 or later.
//
// Candidates queue under "ELECTION/" as those of etcdctl lock, etcdctl elect and
// [go.etcd.io/etcd/client/v3/concurrency] do, so all of them can share one election. A
// term's token is its key's create revision. However many elections a store serves, it uses
// one etcd lease, one stream to renew it and one to watch, and it writes nothing while no
// leader changes.
//
// Promised: what [primus.Run] promises, also when someone deletes keys or revokes leases.
// It assumes that the cluster keeps its data: revisions fall after a restore, unless it
// bumps them.
//
// Not promised: that a rival which is not Primus waits for a term whose key was deleted, or
// stops when it loses its own. Priorities and preemption are refused.
package etcd

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

// DefaultLease is the lease unless [Lease] sets another.
const DefaultLease = 10 * time.Second

// Option changes what [New] makes.
type Option func(*settings)

type settings struct {
	hosted.Settings
	prefix string
}

// Name sets the name under which this process stands. The default is the host's name.
// Processes that share a name are still rivals.
func Name(name string) Option { return func(s *settings) { s.Name = name } }

// Lease sets how long a silent leader keeps its term. It must be whole seconds, and no less
// than the cluster's minimum, which is 2 s by default.
func Lease(lease time.Duration) Option { return func(s *settings) { s.Lease = lease } }

// Prefix is put before every key. To share etcdctl's lock "/jobs/backup", use the prefix
// "/jobs/" and the election "backup".
func Prefix(prefix string) Option { return func(s *settings) { s.prefix = prefix } }

// Logger sets where the store says that it fails, and works again. The default is [slog.Default].
func Logger(log *slog.Logger) Option { return func(s *settings) { s.Log = log } }

// New returns a store that works through client, without waiting for the cluster. Close the
// store before the client, which remains the caller's.
func New(client *clientv3.Client, options ...Option) (primus.Store, error) {
	s := settings{Settings: hosted.Settings{Lease: DefaultLease}}
	for _, option := range options {
		option(&s)
	}
	if client == nil || client.ActiveConnection() == nil {
		return nil, errors.New("the etcd store needs a client made by clientv3.New; for tests, see package primustest")
	}
	if s.Lease%time.Second != 0 {
		return nil, fmt.Errorf("a lease on etcd must be whole seconds, not %v", s.Lease)
	}
	base, err := hosted.NewBase("etcd", s.Settings)
	if err != nil {
		return nil, err
	}
	d := &driver{Base: base, client: client, prefix: s.prefix}
	d.session, d.watches, d.audits = newSession(d), newWatches(d), newAudits(d)
	base.Go(d.pulse)
	return hosted.NewStore(base, d), nil
}

// driver implements [hosted.Driver].
type driver struct {
	*hosted.Base
	client  *clientv3.Client
	prefix  string
	session *session
	watches *watches
	audits  *audits
}

func (d *driver) Check(election string) error {
	if strings.Contains(election, "/") {
		return hosted.Unsupported("on etcd an election's name cannot contain \"/\", which would make %q queue in another election; give the part up to the last \"/\" as the prefix (--etcd-prefix, or etcd.Prefix)", election)
	}
	return nil
}

func (d *driver) Close() { d.session.close() }
