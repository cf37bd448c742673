package primustest_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
)

// What all stores do is checked in package storetest.

func TestARevokedTermThatIsNeverReleasedRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(time.Minute)
		old, err := cluster.Join("a").Campaign(t.Context(), "job", primus.Candidate{})
		if err != nil || !cluster.Revoke("job") || old.Term().Valid() || cluster.Revoke("job") {
			t.Fatalf("the term was not revoked exactly once: %v", err)
		}
		revoked := time.Now()
		if _, err := cluster.Join("b").Campaign(t.Context(), "job", primus.Candidate{}); err != nil || time.Since(revoked) != time.Minute {
			t.Errorf("b led after %v with %v, want one lease", time.Since(revoked), err)
		}
		if got, want := cluster.Leader("job"), (primus.Leader{Election: "job", Name: "b", Token: 2}); got != want {
			t.Errorf("the leader is %+v, want %+v", got, want)
		}
	})
}

func TestADisconnectedMemberCannotRelease(t *testing.T) {
	cluster := primustest.NewCluster(time.Hour)
	a := cluster.Join("a")
	defer a.Close()
	grant, err := a.Campaign(t.Context(), "job", primus.Candidate{})
	if err != nil {
		t.Fatal(err)
	}
	a.Disconnect()
	if err := grant.Release(t.Context(), false); !errors.Is(err, primustest.ErrDisconnected) || cluster.Leader("job").Name != "a" {
		t.Errorf("Release gave %v, and the leader is %+v", err, cluster.Leader("job"))
	}
}
