package primus_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
)

const lease = 10 * time.Second

// member is one call of Run in the background, in virtual time.
type member struct {
	store *primustest.Store
	stop  context.CancelFunc
	terms chan primus.Term
	ended chan error
}

func untilAsked(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func start(t *testing.T, cluster *primustest.Cluster, name string, work func(context.Context) error, options ...primus.Option) *member {
	ctx, stop := context.WithCancel(t.Context())
	m := &member{cluster.Join(name), stop, make(chan primus.Term, 16), make(chan error, 1)}
	t.Cleanup(func() { m.store.Close() })
	options = append([]primus.Option{primus.Logger(slog.New(slog.DiscardHandler))}, options...)
	go func() {
		m.ended <- primus.Run(ctx, m.store, "job", func(ctx context.Context, term primus.Term) error {
			m.terms <- term
			return work(ctx)
		}, options...)
	}()
	synctest.Wait()
	return m
}

func TestSlowStopKeepsTheTermAndThenHandsOverAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		a := start(t, cluster, "a", func(ctx context.Context) error {
			<-ctx.Done()
			time.Sleep(2 * lease)
			return nil
		})
		b := start(t, cluster, "b", untilAsked)
		first, stopped := <-a.terms, time.Now()
		a.stop()
		time.Sleep(2*lease - time.Millisecond)
		if !first.Valid() || len(b.terms) > 0 {
			t.Fatal("the term ended while its work was still running")
		}
		second := <-b.terms
		if took := time.Since(stopped); took != 2*lease || first.Valid() || second.Token() <= first.Token() {
			t.Fatalf("after %v: first term valid %v, tokens %d then %d", took, first.Valid(), first.Token(), second.Token())
		}
		if err := <-a.ended; !errors.Is(err, context.Canceled) {
			t.Fatalf("Run returned %v", err)
		}
	})
}

func TestAnOutageWarnsInTimeAndRunStandsAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		causes := make(chan error, 2)
		a := start(t, primustest.NewCluster(lease), "a", func(ctx context.Context) error {
			<-ctx.Done()
			causes <- context.Cause(ctx)
			time.Sleep(lease)
			return errors.New("interrupted")
		})
		first := <-a.terms
		a.store.Disconnect()
		if cause := <-causes; !errors.Is(cause, primus.ErrLost) || first.Remaining() != lease*35/100 {
			t.Fatalf("told %v with %v left", cause, first.Remaining())
		}
		time.Sleep(lease / 2)
		a.store.Reconnect()
		synctest.Wait()
		if first.Valid() || len(a.terms) > 0 {
			t.Fatal("a lapsed term resumed, or a second callback began beside the first")
		}
		if second := <-a.terms; second.Token() <= first.Token() {
			t.Fatalf("tokens %d then %d", first.Token(), second.Token())
		}
		a.stop()
		if err := <-a.ended; err == nil || err.Error() != "interrupted" {
			t.Fatalf("Run returned %v, not the work's error", err)
		}
	})
}

func TestWorkThatEndsByItselfEndsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		for _, result := range []error{nil, errors.New("broken")} {
			var log strings.Builder
			a := start(t, cluster, "a", func(context.Context) error { return result },
				primus.Logger(slog.New(slog.NewTextHandler(&log, nil))))
			if err := <-a.ended; !errors.Is(err, result) || cluster.Leader("job").Name != "" {
				t.Fatalf("Run returned %v, and the leader is %+v", err, cluster.Leader("job"))
			}
			if !strings.Contains(log.String(), "term began") || !strings.Contains(log.String(), `reason="the work f`) {
				t.Fatalf("the log does not say why:\n%s", &log)
			}
		}
	})
}

func TestOnceCoversAMemberThatStartsLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		quick := func(context.Context) error { return nil }
		a := start(t, cluster, "a", quick, primus.Once())
		time.Sleep(lease / 2)
		b := start(t, cluster, "b", quick, primus.Once())
		if err := errors.Join(<-a.ended, <-b.ended); err != nil || len(a.terms) != 1 || len(b.terms) != 0 {
			t.Fatalf("%v; a ran %d times and b %d", err, len(a.terms), len(b.terms))
		}
	})
}

func TestOnceIsRunAgainAfterAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		a := start(t, cluster, "a", func(context.Context) error {
			time.Sleep(time.Second)
			return errors.New("broken")
		}, primus.Once())
		b := start(t, cluster, "b", func(context.Context) error { return nil }, primus.Once())
		if <-a.ended == nil || <-b.ended != nil || len(b.terms) != 1 {
			t.Fatal("b did not do the job that failed on a")
		}
	})
}

func TestOnceCountsAJobThatFinishedAsItWasStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		a := start(t, cluster, "a", func(ctx context.Context) error {
			<-ctx.Done()
			return primus.ErrDone
		}, primus.Once())
		b := start(t, cluster, "b", func(context.Context) error { return nil }, primus.Once())
		a.stop()
		if err := errors.Join(<-a.ended, <-b.ended); err != nil || len(b.terms) != 0 {
			t.Fatalf("%v; b ran %d times", err, len(b.terms))
		}
	})
}

func TestOnceCoversAMemberThatWasUnhealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, began := primustest.NewCluster(lease), time.Now()
		quick := func(context.Context) error { return nil }
		a := start(t, cluster, "a", quick, primus.Once())
		b := start(t, cluster, "b", quick, primus.Once(), primus.Health(func(context.Context) error {
			if time.Since(began) < 2*lease {
				return errors.New("not yet")
			}
			return nil
		}))
		if err := errors.Join(<-a.ended, <-b.ended); err != nil || len(b.terms) != 0 {
			t.Fatalf("%v; b ran %d times", err, len(b.terms))
		}
	})
}

func TestWaitBoundsOnlyTheFirstTerm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		a := start(t, cluster, "a", untilAsked, primus.Wait(time.Second))
		b := start(t, cluster, "b", untilAsked, primus.Wait(time.Second))
		if err := <-b.ended; !errors.Is(err, primus.ErrWaited) {
			t.Fatalf("the standby returned %v", err)
		}
		a.store.Disconnect()
		time.Sleep(3 * lease)
		a.store.Reconnect()
		time.Sleep(lease)
		if len(a.ended) > 0 || len(a.terms) != 2 {
			t.Fatalf("a had %d terms, and returned %d times", len(a.terms), len(a.ended))
		}
	})
}

func TestHealth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var healthy atomic.Bool
		cluster := primustest.NewCluster(lease)
		start(t, cluster, "a", untilAsked, primus.Health(func(ctx context.Context) error {
			if healthy.Load() {
				return nil
			}
			return untilAsked(ctx) // A check that hangs has failed.
		}))
		after := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			if got := cluster.Leader("job").Name; got != want {
				t.Fatalf("the leader is %q, want %q", got, want)
			}
		}
		after(lease*5/2, "")
		healthy.Store(true)
		after(lease, "a")
		start(t, cluster, "b", untilAsked)
		healthy.Store(false)
		after(2*lease, "a")
		healthy.Store(true) // Two failures are forgiven.
		after(2*lease, "a")
		healthy.Store(false)
		after(3*lease, "a")
		after(lease, "b")
	})
}

func TestAPanicLetsTheTermRunOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := primustest.NewCluster(lease)
		store := cluster.Join("a")
		defer store.Close()
		var held primus.Term
		defer func() {
			if recover() == nil || held.Valid() {
				t.Fatal("the panic was swallowed, or its term goes on")
			}
			<-start(t, cluster, "b", untilAsked).terms
		}()
		_ = primus.Run(t.Context(), store, "job", func(_ context.Context, term primus.Term) error {
			held = term
			panic("bug")
		}, primus.Logger(slog.New(slog.DiscardHandler)))
	})
}

func TestBadArguments(t *testing.T) {
	store := primustest.NewCluster(lease).Join("a")
	defer store.Close()
	long := strings.Repeat("x", 2000)
	for want, err := range map[string]error{
		"needs a name":  primus.Run(t.Context(), store, "", nil),
		"limit is 253":  primus.Run(t.Context(), store, long, nil),
		"limit is 1024": primus.Run(t.Context(), store, "job", nil, primus.Advertise(long)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Go's timers stand still while a host sleeps, so here only the grant's clock moves.
func TestATermIsInvalidAtOnceAfterASuspend(t *testing.T) {
	var now atomic.Int64
	grant := primus.NewGrant(primus.GrantConfig{
		Lease: time.Hour, Deadline: time.Hour,
		Clock: func() time.Duration { return time.Duration(now.Load()) },
	})
	term := grant.Term()
	changed := term.Changed()
	if !term.Valid() || (primus.Term{}).Valid() {
		t.Fatal("a new term is valid, and the zero term is not")
	}
	now.Store(int64(time.Hour))
	if grant.Extend(2*time.Hour) || term.Valid() {
		t.Fatal("a late renewal revived the term")
	}
	<-changed
}
