//go:build unix

package etcd_test

import (
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/etcd"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
)

func TestMain(m *testing.M) { h.Main(m, "etcd") }

func connect(t *testing.T, addresses ...string) *clientv3.Client {
	return connectWith(t, clientv3.Config{Endpoints: addresses})
}

func connectWith(t *testing.T, config clientv3.Config) *clientv3.Client {
	t.Helper()
	config.Logger = zap.NewNop()
	client, err := clientv3.New(config)
	h.Check(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func openOn(t *testing.T, client *clientv3.Client, name string, lease time.Duration, options ...etcd.Option) primus.Store {
	t.Helper()
	store, err := etcd.New(client, append(options, etcd.Name(name), etcd.Lease(lease), etcd.Logger(h.Log(t, name)))...)
	h.Check(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

var open h.Opener = func(t *testing.T, address, name string, lease time.Duration) primus.Store {
	return openOn(t, connect(t, address), name, lease)
}

// queue returns an election's keys, oldest first.
func queue(t *testing.T, client *clientv3.Client, election string) (keys []string, leases []clientv3.LeaseID) {
	t.Helper()
	response, err := client.Get(t.Context(), election+"/", clientv3.WithPrefix(), clientv3.WithSort(clientv3.SortByCreateRevision, clientv3.SortAscend))
	h.Check(t, err)
	for _, kv := range response.Kvs {
		keys, leases = append(keys, string(kv.Key)), append(leases, clientv3.LeaseID(kv.Lease))
	}
	return keys, leases
}

// must returns a function that fails the test if a request of the client did.
func must(t *testing.T) func(any, error) {
	return func(_ any, err error) { t.Helper(); h.Check(t, err) }
}

func TestConformance(t *testing.T) {
	t.Parallel()
	open.Conformance(t, h.Etcd(t))
}
