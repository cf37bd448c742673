package check

import (
	"context"
	"slices"
)

// Model is any system with states of type S and actions of type A. Its functions are
// called from several goroutines at once. They must be deterministic, and must not change
// the state that they are given.
type Model[S, A any] struct {
	Initial []S
	// Next calls visit with each action that is possible in a state, and the state after it.
	Next func(state S, visit func(action A, after S))
	// Key appends bytes that are equal for two states only if their futures are the same.
	Key func(key []byte, state S) []byte
	// Invariant returns what is wrong with a state, or nil. It sees one state for each key.
	Invariant func(state S) error
}

// Finding is the outcome of [Search]. The invariant is proved only if both Violation and
// Stopped are nil.
type Finding[S, A any] struct {
	// States counts the distinct states seen, and Depth the actions to the farthest one.
	States int64
	Depth  int
	// Stopped is the limit that cut the search short, or nil.
	Stopped error
	// Violation is the invariant's error. Trace is then a shortest way to it, and Path the
	// states on that way, from an initial one to the broken one.
	Violation error
	Trace     []A
	Path      []S
}

// Search visits every state of a model, breadth first, until one breaks the invariant. Of
// the states behind it, it keeps only the keys. Its finding does not depend on the number
// of cores.
func Search[S, A any](ctx context.Context, model Model[S, A], limits Limits) Finding[S, A] {
	s := &search[S, A]{model: model, budget: newBudget(ctx, limits), seen: newTable()}
	defer s.budget.close()
	var first batch[S]
	for i, state := range model.Initial {
		s.offer(&first, state, origin{-1, i})
	}
	s.admit(&first)
	for ; s.going() && len(s.next) > 0; s.found.Depth++ {
		level, base := s.next, len(s.origins)-len(s.next)
		s.next = nil
		for ; s.going() && len(level) > 0; base += wave {
			count := min(wave, len(level))
			s.expand(level[:count], base)
			clear(level[:count])
			level = level[count:]
		}
		if len(s.next) == 0 {
			break
		}
	}
	s.found.States = int64(len(s.origins))
	if s.found.Violation != nil {
		s.found.Stopped = nil
		s.retrace(len(s.origins) - 1)
	}
	return s.found
}

// A wave of states is expanded at a time, in batches that the cores share.
const (
	wave      = 2048
	batchSize = 32
)

type search[S, A any] struct {
	model   Model[S, A]
	budget  *budget
	seen    *table
	origins []origin // of every state, in the order of discovery
	next    []S
	found   Finding[S, A]
}

// origin says which successor of which state a state is.
type origin struct{ parent, place int }

// batch holds states that were unknown when their wave began.
type batch[S any] struct {
	keys    []byte
	entries []candidate[S]
}

type candidate[S any] struct {
	state S
	key   []byte
	origin
}

func (s *search[S, A]) going() bool { return s.found.Violation == nil && s.found.Stopped == nil }

// expand finds successors in parallel and admits them in order, which keeps the search
// repeatable.
func (s *search[S, A]) expand(states []S, base int) {
	batches := make([]batch[S], (len(states)+batchSize-1)/batchSize)
	inParallel(s.budget.limits.workers(), len(batches), func(b int) bool {
		for i := b * batchSize; i < min((b+1)*batchSize, len(states)); i++ {
			from := origin{parent: base + i}
			s.model.Next(states[i], func(_ A, after S) {
				s.offer(&batches[b], after, from)
				from.place++
			})
		}
		return s.budget.Err() == nil
	})
	for i := 0; i < len(batches) && s.going(); i++ {
		s.admit(&batches[i])
	}
}

func (s *search[S, A]) offer(to *batch[S], state S, from origin) {
	to.keys = s.model.Key(to.keys[:0], state)
	if _, known := s.seen.get(to.keys); !known {
		to.entries = append(to.entries, candidate[S]{state, slices.Clone(to.keys), from})
	}
}

func (s *search[S, A]) admit(b *batch[S]) {
	before := len(s.origins)
	for _, c := range b.entries {
		if s.seen.add(c.key, nil) {
			s.origins, s.next = append(s.origins, c.origin), append(s.next, c.state)
			if s.found.Violation = s.model.Invariant(c.state); s.found.Violation != nil {
				return
			}
		}
	}
	s.found.Stopped = s.budget.spend(int64(len(s.origins) - before))
}

// retrace finds the actions and states on the way to a state by taking that way again.
func (s *search[S, A]) retrace(state int) {
	from, f := s.origins[state], &s.found
	if from.parent < 0 {
		f.Path = []S{s.model.Initial[from.place]}
		return
	}
	s.retrace(from.parent)
	place := 0
	s.model.Next(f.Path[len(f.Path)-1], func(action A, after S) {
		if place == from.place {
			f.Trace, f.Path = append(f.Trace, action), append(f.Path, after)
		}
		place++
	})
}
