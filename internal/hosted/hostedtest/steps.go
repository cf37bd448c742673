//go:build unix

package hostedtest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/rig"
)

// Lease is short, but holds on a busy machine.
const Lease = 4 * time.Second

// LongLease is longer than a test's patience, so that whatever happens under it did not
// come of waiting or polling.
const LongLease = 20 * rig.Patience

// Check fails the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Slow marks a parallel test that takes several leases, which a short run skips.
func Slow(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several leases")
	}
	t.Parallel()
}

// Election returns a name that no other test uses.
func Election() string { return "e" + strings.ToLower(rand.Text()) }

// Log returns a member's logger, which writes to the test's output until the test ends.
func Log(t testing.TB, member string) *slog.Logger {
	level := &slog.LevelVar{}
	t.Cleanup(func() { level.Set(slog.LevelError + 1) })
	return slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: level})).With("member", member)
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	Check(t, rig.Await(what, holds))
}

// Receive waits for a value.
func Receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(rig.Patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// Not fails if a value comes within a while.
func Not[T any](t testing.TB, what string, from <-chan T, while time.Duration) {
	t.Helper()
	select {
	case <-from:
		t.Fatal(what)
	case <-time.After(while):
	}
}

// Campaign starts one, and returns where its grant will come.
func Campaign(t testing.TB, store primus.Store, election string) <-chan *primus.Grant {
	won, ended := make(chan *primus.Grant, 1), make(chan struct{})
	go func() {
		defer close(ended)
		if grant, err := store.Campaign(t.Context(), election, primus.Candidate{}); err == nil {
			won <- grant
		} else if t.Context().Err() == nil {
			t.Errorf("the campaign of %s: %v", store.Name(), err)
		}
	}()
	t.Cleanup(func() { <-ended })
	return won
}

// Lead wins an election.
func Lead(t testing.TB, store primus.Store, election string) *primus.Grant {
	t.Helper()
	return Receive(t, store.Name()+" to lead", Campaign(t, store, election))
}

// Stand starts a campaign and waits until the store lists it.
func Stand(t testing.TB, store primus.Store, election string) <-chan *primus.Grant {
	t.Helper()
	won := Campaign(t, store, election)
	Eventually(t, store.Name()+" to stand", func() bool {
		for _, member := range Status(t, store, election).Members {
			if member.Name == store.Name() && member.Role == primus.RoleCandidate {
				return true
			}
		}
		return false
	})
	return won
}

// Status asks until there is an answer.
func Status(t testing.TB, store primus.Store, election string) (status primus.Status) {
	t.Helper()
	Eventually(t, "an answer to Status", func() bool {
		var err error
		status, err = store.Status(t.Context(), election)
		return err == nil
	})
	return status
}

// Succeeds waits for a grant, and checks that the old term is over and its token lower.
func Succeeds(t testing.TB, won <-chan *primus.Grant, old *primus.Grant) *primus.Grant {
	t.Helper()
	grant := Receive(t, "a successor", won)
	if left := old.Term().Remaining(); left > 0 {
		t.Errorf("two leaders: the old term has %v left", left)
	}
	if grant.Term().Token() <= old.Term().Token() {
		t.Errorf("token %d does not rise above %d", grant.Term().Token(), old.Term().Token())
	}
	return grant
}

// Ends waits until a term is over.
func Ends(t testing.TB, grant *primus.Grant) {
	t.Helper()
	Eventually(t, "the term to end", func() bool { return !grant.Term().Valid() })
}

// Release releases a term.
func Release(t testing.TB, grant *primus.Grant) {
	t.Helper()
	Check(t, grant.Release(context.Background(), false))
}

// Reports waits until Ready gives an error with the text.
func Reports(t testing.TB, store primus.Store, text string) {
	t.Helper()
	var err error
	if rig.Await("", func() bool { err = store.Ready(); return err != nil && strings.Contains(err.Error(), text) }) != nil {
		t.Fatalf("Ready gives %v, want %q", err, text)
	}
}

// Refuses checks that an error has the text.
func Refuses(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}
