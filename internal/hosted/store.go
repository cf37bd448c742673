package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/primus-election/primus"
)

// View is one election as the server had it at one moment.
type View interface {
	// Status lists the leader, if there is one, as the first member. It fails for a record
	// in a newer format.
	Status() (primus.Status, error)
}

// Driver is what is particular to one kind of server.
type Driver[V View] interface {
	// Check refuses a name that the server cannot hold.
	Check(election string) error
	// Read makes one attempt to get the present view.
	Read(ctx context.Context, election string) (V, error)
	// Follow sends the present view and then each later one, through any fault, until ctx ends.
	Follow(ctx context.Context, election string) <-chan V
	// Nominate asks the leader of v to step down for a member, given by its index in the status.
	Nominate(ctx context.Context, v V, member int) error
	// Campaign and Release are those of [primus.Store].
	Campaign(ctx context.Context, election string, c primus.Candidate) (*primus.Grant, error)
	Release(ctx context.Context, receipt []byte, done bool) error
	// Close tidies up after everything else has ended.
	Close()
}

// Errors of [Driver.Nominate].
var (
	ErrLeaderChanged       = errors.New("the leader changed meanwhile; try again")
	ErrForeignLeader error = unsupported("the leader is not a Primus member, so it cannot be asked to step down")
)

// Unsupported returns an error that is [errors.ErrUnsupported], without those words.
func Unsupported(format string, args ...any) error { return unsupported(fmt.Sprintf(format, args...)) }

type unsupported string

func (u unsupported) Error() string { return string(u) }

func (unsupported) Unwrap() error { return errors.ErrUnsupported }

// NewerFormat is the error for a record that a later version of Primus wrote.
func NewerFormat(election string, version int) error {
	return fmt.Errorf("election %q is stored in format %d, and this Primus knows only format 1: upgrade it", election, version)
}

type store[V View] struct {
	base   *Base
	driver Driver[V]
	held   held
}

// NewStore completes a driver.
func NewStore[V View](base *Base, driver Driver[V]) primus.Store {
	return &store[V]{base: base, driver: driver, held: held{grants: map[string]*primus.Grant{}}}
}

func (s *store[V]) Name() string { return s.base.Name }

func (s *store[V]) Lease() time.Duration { return s.base.Lease }

func (s *store[V]) Ready() error { return s.base.Ready() }

func (s *store[V]) Close() error {
	s.base.mu.Lock()
	s.base.end()
	s.base.mu.Unlock()
	s.base.running.Wait()
	s.driver.Close()
	return nil
}

func (s *store[V]) check(election string) error {
	return cmp.Or(primus.CheckElection(election), s.driver.Check(election))
}

// open makes a call about an election, under a context that also ends with the store.
func open[V View, T any](ctx context.Context, s *store[V], election string, call func(context.Context) (T, error)) (result T, err error) {
	if err := s.check(election); err != nil {
		return result, err
	}
	ctx, done, err := s.base.bound(ctx)
	if err != nil {
		return result, err
	}
	defer done()
	result, err = call(ctx)
	return result, s.base.blame(err)
}

func (s *store[V]) Campaign(ctx context.Context, election string, c primus.Candidate) (*primus.Grant, error) {
	if c.Priority != 0 || c.Preempt {
		return nil, Unsupported("%s knows no priority or preemption; leave them out, or use a group", s.base.kind)
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	s.base.speak()
	return open(ctx, s, election, func(ctx context.Context) (*primus.Grant, error) {
		grant, err := s.driver.Campaign(ctx, election, c)
		if err == nil {
			s.held.add(grant)
		}
		return grant, err
	})
}

func (s *store[V]) Release(ctx context.Context, receipt []byte, done bool) error {
	s.held.end(receipt)
	return twice(ctx, func() error { return s.driver.Release(ctx, receipt, done) })
}

func (s *store[V]) Status(ctx context.Context, election string) (primus.Status, error) {
	return open(ctx, s, election, func(ctx context.Context) (primus.Status, error) {
		_, status, err := s.read(ctx, election)
		return status, err
	})
}

func (s *store[V]) read(ctx context.Context, election string) (v V, status primus.Status, err error) {
	err = twice(ctx, func() (err error) {
		v, err = s.driver.Read(ctx, election)
		return err
	})
	if err == nil {
		status, err = v.Status()
	}
	return v, status, err
}

func (s *store[V]) Observe(ctx context.Context, election string) iter.Seq2[primus.Leader, error] {
	return func(yield func(primus.Leader, error) bool) {
		if err := s.check(election); err != nil {
			yield(primus.Leader{}, err)
			return
		}
		s.base.speak()
		// Close does not wait for this, since the caller's loop may be what calls it.
		following, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(s.base.Life, stop)()
		views := s.driver.Follow(following, election)
		var last primus.Leader
		for {
			leader, err := next(following, views, func(l primus.Leader) bool { return l != last })
			if ctx.Err() != nil || !yield(leader, s.base.blame(err)) || err != nil {
				return
			}
			last = leader
		}
	}
}

// next returns the first leader among the views to come that is wanted.
func next[V View](ctx context.Context, views <-chan V, wanted func(primus.Leader) bool) (primus.Leader, error) {
	for {
		select {
		case v := <-views:
			if status, err := v.Status(); err != nil || wanted(status.Leader) {
				return status.Leader, err
			}
		case <-ctx.Done():
			return primus.Leader{}, ctx.Err()
		}
	}
}

func (s *store[V]) Handover(ctx context.Context, election, to string) (primus.Leader, error) {
	return open(ctx, s, election, func(ctx context.Context) (primus.Leader, error) {
		v, old, err := s.read(ctx, election)
		if err != nil || to != "" && to == old.Name {
			return old.Leader, err
		}
		heir, err := chooseHeir(old, to)
		if err != nil {
			return primus.Leader{}, err
		}
		views := s.driver.Follow(ctx, election)
		if err := s.driver.Nominate(ctx, v, heir); err != nil {
			return primus.Leader{}, err
		}
		leader, err := next(ctx, views, func(l primus.Leader) bool { return l.Name != "" && l != old.Leader })
		if err == nil && to != "" && leader.Name != to {
			err = fmt.Errorf("%q stepped down, but %q took over before %q could", old.Name, leader.Name, to)
		}
		return leader, err
	})
}

func chooseHeir(status primus.Status, to string) (int, error) {
	heir := slices.IndexFunc(status.Members, func(m primus.Member) bool {
		return m.Role == primus.RoleCandidate && (to == "" || m.Name == to)
	})
	switch {
	case status.Name == "":
		return 0, fmt.Errorf("election %q has no leader to step down", status.Election)
	case heir >= 0:
		return heir, nil
	case to == "":
		return 0, fmt.Errorf("no other candidate stands in election %q", status.Election)
	}
	return 0, fmt.Errorf("no candidate named %q stands in election %q", to, status.Election)
}
