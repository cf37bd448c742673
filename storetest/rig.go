package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/primus-election/primus"
)

// rig is the cluster of one check. Every term that begins in it is checked against those
// before it, whatever else the check is about.
type rig struct {
	*testing.T
	config   Config
	a, b, c  Member
	election string
	lease    time.Duration
	running  sync.WaitGroup
	begun    chan *spell

	mu    sync.Mutex
	terms []primus.Term
}

// runner is one call of primus.Run.
type runner struct {
	name   string
	cancel context.CancelFunc
	result chan error
}

// spell is one call of the work, which goes on until the check finishes it.
type spell struct {
	primus.Term
	*runner
	ctx    context.Context
	finish chan error
}

func newRig(t *testing.T, config Config) *rig {
	names := []string{"a", "b", "c"}
	members := config.Open(t, names)
	r := &rig{T: t, config: config, a: members[0], b: members[1], c: members[2], begun: make(chan *spell)}
	r.election, r.lease = "storetest-"+strings.ToLower(rand.Text()), r.a.Lease()
	t.Cleanup(func() {
		r.running.Wait()
		for _, m := range members {
			m.Close()
		}
	})
	for i, m := range members {
		if m.Name() != names[i] || m.Lease() <= 0 {
			t.Fatalf("member %s has the name %q and the lease %v", names[i], m.Name(), m.Lease())
		}
		r.eventually(m.Name()+" is ready", func() bool { return m.Ready() == nil })
	}
	return r
}

// patience is how long anything may take before the check fails.
func (r *rig) patience() time.Duration { return 30*time.Second + 10*r.lease }

// bounded returns a context for one call of the store.
func (r *rig) bounded() context.Context {
	ctx, cancel := context.WithTimeout(r.Context(), r.patience())
	r.Cleanup(cancel)
	return ctx
}

func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for limit := time.Now().Add(r.patience()); !holds(); time.Sleep(r.lease / 40) {
		if time.Now().After(limit) {
			r.Fatalf("gave up waiting until %s", what)
		}
	}
}

func receive[T any](r *rig, what string, from <-chan T) (value T) {
	r.Helper()
	select {
	case value = <-from:
	case <-time.After(r.patience()):
		r.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// run starts m standing in an election.
func (r *rig) run(m Member, election string, options ...primus.Option) *runner {
	ctx, cancel := context.WithCancel(r.Context())
	run := &runner{name: m.Name(), cancel: cancel, result: make(chan error, 1)}
	work := func(ctx context.Context, term primus.Term) (err error) {
		r.record(term)
		s := &spell{Term: term, runner: run, ctx: ctx, finish: make(chan error, 1)}
		select {
		case r.begun <- s:
		case <-r.Context().Done():
		}
		select {
		case err = <-s.finish:
		case <-r.Context().Done():
		}
		return err
	}
	log := slog.New(slog.NewTextHandler(r.Output(), nil)).With("member", m.Name())
	r.running.Go(func() { run.result <- primus.Run(ctx, m, election, work, append(options, primus.Logger(log))...) })
	return run
}

func (r *rig) record(term primus.Term) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if term.Token() <= 0 || term.Token() >= 1<<53 {
		r.Errorf("token %d is not between 0 and 2^53", term.Token())
	}
	for _, earlier := range r.terms {
		switch {
		case earlier.Election() != term.Election():
		case earlier.Valid():
			r.Errorf("two leaders: term %d began while term %d was valid", term.Token(), earlier.Token())
		case earlier.Token() >= term.Token():
			r.Errorf("token %d does not rise above %d", term.Token(), earlier.Token())
		}
	}
	r.terms = append(r.terms, term)
}

// next waits for a term to begin, which must be that of one of the named members.
func (r *rig) next(names ...string) *spell {
	r.Helper()
	s := receive(r, "a term of "+strings.Join(names, " or "), r.begun)
	if !slices.Contains(names, s.name) {
		r.Fatalf("%s leads, want %s", s.name, strings.Join(names, " or "))
	}
	return s
}

// lead makes m the leader of an election in which nobody else stands.
func (r *rig) lead(m Member, options ...primus.Option) *spell {
	r.Helper()
	r.run(m, r.election, options...)
	return r.next(m.Name())
}

// stand makes m a candidate, and waits until the leader's store knows.
func (r *rig) stand(m Member, options ...primus.Option) *runner {
	r.Helper()
	run := r.run(m, r.election, options...)
	r.eventually("Status lists "+m.Name()+" as a candidate", func() bool {
		return r.plays(r.a, m, primus.RoleCandidate) && r.plays(m, m, primus.RoleCandidate)
	})
	return run
}

// plays reports whether the asked member's Status gives m that role.
func (r *rig) plays(asked, m Member, role primus.Role) bool {
	status, err := asked.Status(r.bounded(), r.election)
	return err == nil && slices.ContainsFunc(status.Members, func(other primus.Member) bool {
		return other.Name == m.Name() && other.Role == role
	})
}

// keeps checks that s stays valid, and that no other term begins, for a while.
func (r *rig) keeps(s *spell, while time.Duration) {
	r.Helper()
	select {
	case other := <-r.begun:
		r.Fatalf("%s began a term while %s was working", other.name, s.name)
	case <-time.After(while):
	}
	if !s.Valid() {
		r.Fatalf("the term of %s did not last: %v", s.name, context.Cause(s.ctx))
	}
}

// undisturbed is keeps for work that has no reason to be told to stop.
func (r *rig) undisturbed(s *spell, while time.Duration) {
	r.Helper()
	r.keeps(s, while)
	if s.ctx.Err() != nil {
		r.Fatalf("%s was told to stop: %v", s.name, context.Cause(s.ctx))
	}
}

// told waits until the work is told to stop, for the given reason.
func (r *rig) told(s *spell, reason error) {
	r.Helper()
	receive(r, "the work of "+s.name+" to be told to stop", s.ctx.Done())
	if cause := context.Cause(s.ctx); !errors.Is(cause, reason) {
		r.Fatalf("%s was told %q, want %q", s.name, cause, reason)
	}
}

// returns waits for Run to return, with the given error.
func (r *rig) returns(run *runner, want error) {
	r.Helper()
	if err := receive(r, "Run to return on "+run.name, run.result); !errors.Is(err, want) {
		r.Fatalf("Run on %s returned %v, want %v", run.name, err, want)
	}
}

// resign finishes the work, so that its Run releases the term and returns.
func (r *rig) resign(s *spell) {
	r.Helper()
	s.finish <- nil
	r.returns(s.runner, nil)
}
