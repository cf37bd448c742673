package group

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/primus-election/primus/internal/link"
)

// outage is why there is no link to a voter, for Ready, for errors and for the log.
type outage struct {
	voter    string
	since    time.Time
	cause    error // nil while there is a link, and until the first dial has failed
	reported bool
	refusal  string // the last that was logged
	// failedAfter is the last errand that had begun before a dial that failed.
	failedAfter uint64
	unlinked    chan struct{} // wakes the dialler
	tried       chan struct{} // closed by noteTried, at the first link or the end of the first dial
	noteTried   func()
}

func newOutage(voter string) *outage {
	o := &outage{voter: voter, since: time.Now(), unlinked: make(chan struct{}, 1), tried: make(chan struct{})}
	o.noteTried = sync.OnceFunc(func() { close(o.tried) })
	return o
}

func (s *store) noteLinked(name string) {
	o := s.outages[name]
	if o == nil {
		return
	}
	if o.reported {
		s.log.Print(slog.LevelInfo, "linked to a voter again", "voter", name)
	}
	o.cause, o.reported, o.failedAfter = nil, false, 0
	o.noteTried()
}

func (s *store) noteUnlinked(name string, cause error) {
	o := s.outages[name]
	if o == nil {
		return
	}
	o.since, o.cause = time.Now(), cause
	select {
	case o.unlinked <- struct{}{}:
	default:
	}
	if farewell, ok := errors.AsType[*link.Farewell](cause); ok && farewell.Reason != "" && farewell.Reason != o.refusal {
		o.refusal = farewell.Reason
		s.log.Print(slog.LevelWarn, "a voter refused the link", "voter", name, "cause", cause)
	}
}

// noteFailure logs an outage once. It first lets a lease pass, in which members start and
// restart, unless the cause is one that will not pass.
func (s *store) noteFailure(o *outage, cause error, lastErrand uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || s.linkedTo(o.voter) {
		return
	}
	news := errors.Is(cause, link.ErrWrongKey) && !errors.Is(o.cause, link.ErrWrongKey) && !s.isClient()
	o.cause, o.failedAfter = cause, lastErrand
	if news || !o.reported && time.Since(o.since) > s.config.Lease {
		o.reported = true
		s.log.Print(slog.LevelWarn, "cannot link to a voter", "voter", o.voter, "address", s.config.Peers[o.voter], "cause", cause)
	}
	s.failHopeless()
}

// withOutages adds to an error why the first few voters are out of reach.
func (s *store) withOutages(err error) error {
	const most = 3
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.outages)), func(name string) bool { return s.outages[name].cause == nil })
	for _, name := range names[:min(most, len(names))] {
		err = fmt.Errorf("%w; %s at %s: %w", err, name, s.config.Peers[name], s.outages[name].cause)
	}
	if len(names) > most {
		err = fmt.Errorf("%w; and %d more", err, len(names)-most)
	}
	return err
}
