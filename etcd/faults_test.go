//go:build unix

package etcd_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/testenv/proxy"
	"github.com/primus-election/primus/internal/testenv/servers"
)

func vandals(admin *clientv3.Client) map[string]h.Vandal {
	return map[string]h.Vandal{
		"delete the key": func(t *testing.T, _ string, leader *primus.Grant) {
			must(t)(admin.Delete(t.Context(), string(leader.Term().Receipt())))
		},
		"revoke the lease": func(t *testing.T, election string, _ *primus.Grant) {
			_, leases := queue(t, admin, election)
			must(t)(admin.Revoke(t.Context(), leases[0]))
		},
		"delete everything": func(t *testing.T, election string, _ *primus.Grant) {
			must(t)(admin.Delete(t.Context(), election, clientv3.WithPrefix()))
		},
	}
}

func TestAVanishedLeaderIsWaitedOut(t *testing.T) {
	t.Parallel()
	open.Vandalism(t, h.Etcd(t), vandals(connect(t, h.Etcd(t))))
}

// Under the long lease only a watch can tell the leader, and only a release the successor.
func TestALeaderWatchesItsKey(t *testing.T) {
	t.Parallel()
	address := h.Etcd(t)
	for name, damage := range vandals(connect(t, address)) {
		t.Run(name, func(t *testing.T) {
			election := h.Election()
			old := h.Lead(t, open(t, address, "a", h.LongLease), election)
			won := h.Stand(t, open(t, address, "b", h.LongLease), election)
			damage(t, election, old)
			h.Ends(t, old)
			h.Not(t, "b leads before a's work has stopped", won, 200*time.Millisecond)
			if h.Release(t, old); name != "delete everything" {
				h.Succeeds(t, won, old)
			}
		})
	}
}

func TestAnExpiryIsNotWaitedOutTwice(t *testing.T) {
	h.Slow(t)
	const lease = 2 * h.Lease
	address, election := h.Etcd(t), h.Election()
	a, link := open.Behind(t, address, "a", lease)
	old := h.Lead(t, a, election)
	b := open(t, address, "b", lease)
	var log strings.Builder
	link.Cut(proxy.Both)
	h.Check(t, primus.Run(t.Context(), b, election, func(context.Context, primus.Term) error {
		if old.Term().Valid() {
			t.Error("two leaders")
		}
		return nil
	}, primus.Logger(slog.New(slog.NewTextHandler(&log, nil)))))
	if !strings.Contains(log.String(), "the term of a ran out") {
		t.Errorf("b took the expiry for a deletion:\n%s", &log)
	}
}

func TestAWaiterWhoseLeaseIsRevokedQueuesAgain(t *testing.T) {
	t.Parallel()
	address, election := h.Etcd(t), h.Election()
	admin := connect(t, address)
	old := h.Lead(t, open(t, address, "a", h.Lease), election)
	b, link := open.Behind(t, address, "b", h.Lease)
	won := h.Stand(t, b, election)
	keys, leases := queue(t, admin, election)

	// b hears of neither its own key's end nor the release until both have happened.
	link.Cut(proxy.ToClient)
	must(t)(admin.Revoke(t.Context(), leases[1]))
	h.Release(t, old)
	link.Heal()
	key := string(h.Succeeds(t, won, old).Term().Receipt())
	if now, _ := queue(t, admin, election); key == keys[1] || !slices.Equal(now, []string{key}) {
		t.Errorf("b leads on %q; its dead key was %q, and the queue is %q", key, keys[1], now)
	}
}

func TestAWaiterSurvivesACompaction(t *testing.T) {
	t.Parallel()
	address, election := h.OwnEtcd(t, servers.EtcdConfig{Flags: []string{h.NoSync}}).Addresses[0], h.Election()
	admin := connect(t, address)
	old := h.Lead(t, open(t, address, "a", h.Lease), election)
	b, link := open.Behind(t, address, "b", h.Lease)
	won := h.Stand(t, b, election)

	link.Refuse()
	must(t)(admin.Put(t.Context(), "other", "1"))
	h.Release(t, old)
	written, err := admin.Put(t.Context(), "other", "2")
	h.Check(t, err)
	must(t)(admin.Compact(t.Context(), written.Header.Revision, clientv3.WithCompactPhysical()))
	link.Heal()
	h.Succeeds(t, won, old)
	if keys, _ := queue(t, admin, election); len(keys) != 1 {
		t.Errorf("the queue is %q, want one key", keys)
	}
}

// The lease lives on after each of these, so a key that was forgotten would stay for ever.
func TestNoKeyIsLeftBehind(t *testing.T) {
	t.Parallel()
	address := h.Etcd(t)
	admin := connect(t, address)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, leave := range map[string]func(*testing.T, primus.Store, *proxy.Proxy, string){
		"a release that failed": func(t *testing.T, store primus.Store, _ *proxy.Proxy, election string) {
			if h.Lead(t, store, election).Release(cancelled, false) == nil {
				t.Error("the release did not fail")
			}
		},
		"a term that is never released": func(t *testing.T, store primus.Store, _ *proxy.Proxy, election string) {
			h.Lead(t, store, election).Lose("the work hangs")
		},
		"a put whose answer was lost": func(t *testing.T, store primus.Store, link *proxy.Proxy, election string) {
			link.Cut(proxy.ToClient)
			ctx, cancel := context.WithTimeout(t.Context(), h.Lease/20)
			defer cancel()
			if _, err := store.Campaign(ctx, election, primus.Candidate{}); err == nil {
				t.Error("it won without an answer")
			}
			link.Heal()
		},
	} {
		t.Run(name, func(t *testing.T) {
			h.Slow(t)
			election := h.Election()
			store, link := open.Behind(t, address, "a", 2*h.Lease)
			other := h.Lead(t, store, h.Election())
			leave(t, store, link, election)
			h.Eventually(t, "the key to go", func() bool { keys, _ := queue(t, admin, election); return len(keys) == 0 })
			if !other.Term().Valid() {
				t.Error("the store's other term ended")
			}
		})
	}
}

func TestEtcdsLeaderFreezes(t *testing.T) {
	h.Slow(t)
	cluster, election := h.OwnEtcd(t, servers.EtcdConfig{Members: 3, Flags: []string{h.NoSync}}), h.Election()
	frozen := etcdLeader(t, cluster)
	// a talks to the frozen member alone, and b to all three.
	old := h.Lead(t, open(t, cluster.Addresses[frozen], "a", h.Lease), election)
	won := h.Stand(t, openOn(t, connect(t, cluster.Addresses...), "b", h.Lease), election)
	cluster.Members[frozen].Signal(syscall.SIGSTOP)
	resume := time.AfterFunc(2*h.Lease, func() { cluster.Members[frozen].Signal(syscall.SIGCONT) })
	defer resume.Stop()
	h.Succeeds(t, won, old)
}

// A third of the requests hang, and the watch may be on the member that has frozen.
func TestOneMemberOfThreeStaysFrozen(t *testing.T) {
	h.Slow(t)
	cluster := h.OwnEtcd(t, servers.EtcdConfig{Members: 3, Flags: []string{h.NoSync}})
	frozen, election := (etcdLeader(t, cluster)+1)%3, h.Election()
	old := h.Lead(t, open(t, cluster.Addresses[(frozen+1)%3], "a", h.Lease), election)
	client := connect(t, cluster.Addresses[frozen])
	won := h.Stand(t, openOn(t, client, "b", 2*h.Lease), election)
	client.SetEndpoints(cluster.Addresses...)
	time.Sleep(h.Lease / 4)
	cluster.Members[frozen].Signal(syscall.SIGSTOP)
	h.Release(t, old)
	h.Succeeds(t, won, old)
}

func etcdLeader(t *testing.T, cluster *servers.Etcd) int {
	client := connect(t, cluster.Addresses...)
	leader := -1
	h.Eventually(t, "etcd to have a leader", func() bool {
		leader = slices.IndexFunc(cluster.Addresses, func(address string) bool {
			status, err := client.Status(t.Context(), address)
			return err == nil && status.Leader == status.Header.MemberId
		})
		return leader >= 0
	})
	return leader
}

func TestARestartOfEtcdDelaysTheSuccessor(t *testing.T) {
	h.Slow(t)
	cluster, election := h.OwnEtcd(t, servers.EtcdConfig{}), h.Election()
	address := cluster.Addresses[0]
	a, link := open.Behind(t, address, "a", h.Lease)
	old := h.Lead(t, a, election)
	won := h.Stand(t, open(t, address, "b", h.Lease), election)
	link.Cut(proxy.Both)
	cluster.Members[0].Stop()
	h.Check(t, cluster.Members[0].Start())
	h.Succeeds(t, won, old)
	if keys, _ := queue(t, connect(t, address), election); len(keys) != 1 {
		t.Errorf("b leads while the queue is %q", keys)
	}
}
