package group

import (
	"context"
	"iter"
	"slices"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
)

// maxUnread is how many changes wait for a slow observer before the oldest is dropped.
const maxUnread = 256

// feed is the observers of one election.
type feed struct {
	last      *primus.Leader // nil until the machine has found out
	observers []chan primus.Leader
}

func (f *feed) publish(leader primus.Leader) {
	f.last = &leader
	for _, news := range f.observers {
		if len(news) == cap(news) {
			select {
			case <-news:
			default:
			}
		}
		news <- leader
	}
}

// Observe yields the leader as it stands, then every change, until ctx ends. While no
// member can be reached, a leader is taken to be gone once its lease has run out.
func (s *store) Observe(ctx context.Context, election string) iter.Seq2[primus.Leader, error] {
	return func(yield func(primus.Leader, error) bool) {
		if err := primus.CheckElection(election); err != nil {
			yield(primus.Leader{}, err)
			return
		}
		news := make(chan primus.Leader, maxUnread)
		s.subscribe(election, news)
		defer s.unsubscribe(election, news)
		s.connect()
		for {
			select {
			case leader := <-news:
				if !yield(leader, nil) {
					return
				}
			case <-s.ctx.Done():
				yield(primus.Leader{}, context.Cause(s.ctx))
				return
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *store) subscribe(election string, news chan primus.Leader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.feeds[election]
	if f == nil {
		s.feeds[election] = &feed{observers: []chan primus.Leader{news}}
		s.step(func(out *lease.Out) { s.node.Watch(election, out) })
		return
	}
	if f.observers = append(f.observers, news); f.last != nil {
		news <- *f.last
	}
}

func (s *store) unsubscribe(election string, news chan primus.Leader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.feeds[election]
	f.observers = slices.DeleteFunc(f.observers, func(other chan primus.Leader) bool { return other == news })
	if len(f.observers) == 0 {
		s.step(func(out *lease.Out) { s.node.Unwatch(election, out) })
		delete(s.feeds, election)
	}
}
