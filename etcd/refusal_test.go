//go:build unix

package etcd_test

import (
	"errors"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/etcd"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/testenv/proxy"
	"github.com/primus-election/primus/internal/testenv/servers"
)

func TestRefusals(t *testing.T) {
	t.Parallel()
	client := connect(t, h.Etcd(t))
	_, err := etcd.New(nil)
	h.Refuses(t, err, "needs a client")
	_, err = etcd.New(client, etcd.Lease(2500*time.Millisecond))
	h.Refuses(t, err, "whole seconds, not 2.5s")
	_, err = etcd.New(client, etcd.Lease(0))
	h.Refuses(t, err, "between 1s and")

	_, err = openOn(t, client, "a", time.Second).Campaign(t.Context(), h.Election(), primus.Candidate{})
	if h.Refuses(t, err, "use 2s or more"); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("%v is not ErrUnsupported", err)
	}
	store := openOn(t, client, "a", h.Lease)
	_, err = store.Campaign(t.Context(), "jobs/backup", primus.Candidate{})
	h.Refuses(t, err, "as the prefix")
}

func TestStoredFormats(t *testing.T) {
	t.Parallel()
	client := connect(t, h.Etcd(t))
	store, election := openOn(t, client, "a", h.Lease), h.Election()
	key := election + "/694d77aa9e38260f.primus1.10s.7.host%2F1"
	written, err := client.Txn(t.Context()).Then(clientv3.OpPut(key, "10.0.0.1:80"), clientv3.OpPut(election+".~term", "held "+key)).Commit()
	h.Check(t, err)
	want := primus.Leader{Election: election, Name: "host/1", Token: written.Header.Revision, Advertise: "10.0.0.1:80"}
	if got := h.Status(t, store, election).Leader; got != want {
		t.Errorf("format 1 reads as %+v, want %+v", got, want)
	}

	must(t)(client.Put(t.Context(), election+".~term", "held "+election+"/1f.primus2.anything"))
	_, err = store.Campaign(t.Context(), election, primus.Candidate{})
	h.Refuses(t, err, "stored in format 2")
}

func TestAClosedPortIsReported(t *testing.T) {
	t.Parallel()
	address, err := loopback.FreeAddress()
	h.Check(t, err)
	server, store := h.Etcd(t), open(t, address, "a", h.Lease)
	won := h.Campaign(t, store, h.Election())
	h.Reports(t, store, "connection refused")
	link, err := proxy.Listen(address, server)
	h.Check(t, err)
	defer link.Close()
	h.Receive(t, "a to lead", won)
	h.Eventually(t, "a to be ready", func() bool { return store.Ready() == nil })
}

func TestMissingRightsAreNamed(t *testing.T) {
	h.Slow(t)
	address := h.OwnEtcd(t, servers.EtcdConfig{Flags: []string{h.NoSync, "--bcrypt-cost=4"}}).Addresses[0]
	ctx, admin, readWrite := t.Context(), connect(t, address), clientv3.PermissionType(clientv3.PermReadWrite)
	for _, user := range []string{"root", "app"} {
		must(t)(admin.UserAdd(ctx, user, "secret"))
		must(t)(admin.RoleAdd(ctx, user))
		must(t)(admin.UserGrantRole(ctx, user, user))
	}
	must(t)(admin.RoleGrantPermission(ctx, "app", "job/", "job0", readWrite))
	must(t)(admin.RoleGrantPermission(ctx, "app", "other", "othes", readWrite))
	must(t)(admin.AuthEnable(ctx))
	admin = connectWith(t, clientv3.Config{Endpoints: []string{address}, Username: "root", Password: "secret"})

	stranger := open(t, address, "stranger", h.Lease)
	_, err := stranger.Status(ctx, "job")
	h.Refuses(t, err, "demands a user")

	store := openOn(t, connectWith(t, clientv3.Config{Endpoints: []string{address}, Username: "app", Password: "secret"}), "a", h.Lease)
	other, won := h.Lead(t, store, "other"), h.Campaign(t, store, "job")
	h.Reports(t, store, `etcdctl role grant-permission ROLE readwrite "job.~" "job0"`)
	if keys, _ := queue(t, admin, "job"); len(keys) > 0 {
		t.Errorf("a candidate that can never lead is in the queue: %q", keys)
	}
	must(t)(admin.RoleGrantPermission(ctx, "app", "job.~", "job0", readWrite))
	grant := h.Receive(t, "a to lead", won)
	h.Eventually(t, "a to be ready", func() bool { return store.Ready() == nil })

	must(t)(admin.RoleRevokePermission(ctx, "app", "job.~", "job0"))
	if h.Ends(t, grant); !other.Term().Valid() {
		t.Error("losing the rights to one election ended the term of another")
	}
}
