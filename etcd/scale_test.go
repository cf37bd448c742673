//go:build unix

package etcd_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/testenv/servers"
)

// cost is what the server says that its clients take up.
type cost struct{ leases, watchStreams, keepAliveStreams int }

// metric sums the server's samples whose name and labels begin with prefix.
func metric(t *testing.T, address, prefix string) (sum int) {
	response, err := http.Get("http://" + address + "/metrics")
	h.Check(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	h.Check(t, err)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			h.Check(t, err)
			sum += int(value)
		}
	}
	return sum
}

func TestAThousandElectionsShareOneLease(t *testing.T) {
	h.Slow(t)
	const lease = 5 * h.Lease
	address := h.OwnEtcd(t, servers.EtcdConfig{Flags: []string{h.NoSync}}).Addresses[0]
	client := connect(t, address)
	store := openOn(t, client, "a", lease)
	var grants []*primus.Grant
	for _, n := range []int{1, 1000} {
		var campaigns []<-chan *primus.Grant
		began := time.Now()
		for i := len(grants); i < n; i++ {
			campaigns = append(campaigns, h.Campaign(t, store, fmt.Sprint("job-", i)))
		}
		for _, won := range campaigns {
			grants = append(grants, h.Receive(t, "a term", won))
		}
		took, revision := time.Since(began), metric(t, address, "etcd_debugging_mvcc_current_revision")
		var renewals []<-chan struct{}
		for _, grant := range grants {
			renewals = append(renewals, grant.Term().Changed())
		}
		for i, renewed := range renewals {
			if h.Receive(t, "a renewal", renewed); !grants[i].Term().Valid() {
				t.Fatalf("term %d was lost", i)
			}
		}
		leases, err := client.Leases(t.Context())
		h.Check(t, err)
		got := cost{
			len(leases.Leases), metric(t, address, "etcd_debugging_mvcc_watch_stream_total"),
			metric(t, address, `grpc_server_started_total{grpc_method="LeaseKeepAlive"`),
		}
		t.Logf("%d elections, won in %v: %+v", n, took, got)
		// A round that overlaps a slow one opens a stream of its own for a moment.
		if got.leases != 1 || got.watchStreams != 1 || got.keepAliveStreams < 1 || got.keepAliveStreams > 3 {
			t.Errorf("%d elections take %+v, want one of each", n, got)
		}
		if now := metric(t, address, "etcd_debugging_mvcc_current_revision"); now != revision || now < n {
			t.Errorf("renewing took etcd from revision %d to %d", revision, now)
		}
	}
}
