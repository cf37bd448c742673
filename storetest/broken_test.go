package storetest_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
	"github.com/primus-election/primus/storetest"
)

// broken is a sound store with one flaw put in.
type broken struct {
	primus.Store
	flaw string

	mu   sync.Mutex
	last *primus.Grant
}

func (b *broken) Campaign(ctx context.Context, election string, c primus.Candidate) (*primus.Grant, error) {
	switch b.flaw {
	case "ignores priority":
		c.Priority = 0
	case "ignores once":
		c.Once = false
	case "drops the advertised value":
		c.Advertise = ""
	}
	grant, err := b.Store.Campaign(ctx, election, c)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last = grant
	forged := primus.GrantConfig{
		Election: election, Token: grant.Term().Token(), Lease: b.Lease(), Release: grant.Release,
		Deadline: time.Hour, Clock: func() time.Duration { return 0 },
	}
	switch b.flaw {
	case "repeats a token":
		forged.Token = 1
	case "never lets a term run out":
	default:
		return grant, nil
	}
	return primus.NewGrant(forged), nil
}

func (b *broken) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.Store.Close()
	if b.flaw == "releases on closing" && b.last != nil {
		return b.last.Release(context.Background(), false)
	}
	return err
}

func (b *broken) Handover(ctx context.Context, election, to string) (primus.Leader, error) {
	if b.flaw == "hands over to anyone" {
		to = ""
	}
	return b.Store.Handover(ctx, election, to)
}

func (b *broken) Release(ctx context.Context, receipt []byte, done bool) error {
	if b.flaw == "releases a later term" {
		election := strings.Split(string(receipt)+`""`, `"`)[1]
		b.Store.(member).cluster.Revoke(election)
	}
	return b.Store.Release(ctx, receipt, done && b.flaw != "drops done from a release")
}

type member struct {
	*primustest.Store
	cluster *primustest.Cluster
}

// TestBrokenStores runs the suite in a process of its own for each flaw, and reads its verdict.
func TestBrokenStores(t *testing.T) {
	if flaw := os.Getenv("STORETEST_FLAW"); flaw != "" {
		storetest.Run(t, storetest.Config{Virtual: true, Open: func(_ *testing.T, names []string) (members []storetest.Member) {
			cluster := primustest.NewCluster(time.Second)
			for _, name := range names {
				s := cluster.Join(name)
				store := &broken{Store: member{s, cluster}, flaw: flaw}
				members = append(members, storetest.Member{Store: store, Cut: s.Disconnect, Heal: s.Reconnect})
			}
			return members
		}})
		return
	}
	for flaw, verdict := range map[string]string{
		"never lets a term run out":  "two leaders",
		"repeats a token":            "token 1 does not rise above 1",
		"releases on closing":        "before the closed store's term would have run out",
		"releases a later term":      "the term of a did not last",
		"hands over to anyone":       "b leads, want c",
		"ignores priority":           "b leads, want c",
		"ignores once":               "gave up waiting for Run to return on b",
		"drops the advertised value": "Observe yielded",
		"drops done from a release":  "gave up waiting for Run to return on b",
	} {
		cmd := exec.Command(os.Args[0], "-test.run=^TestBrokenStores$")
		cmd.Env = append(os.Environ(), "STORETEST_FLAW="+flaw)
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), verdict) {
			t.Errorf("a store that %s: want a failure with %q, got %v:\n%s", flaw, verdict, err, output)
		}
	}
}
