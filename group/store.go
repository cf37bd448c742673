package group

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/protocol"
)

// store drives one node of the state machine. It has no goroutine of its own: whoever has
// an event, be it a link's reader, the timer or a caller, takes the lock and makes the
// step. Nothing under the lock waits for a peer, the disk or the log.
type store struct {
	config   Config
	self     hello
	endpoint *link.Endpoint
	folder   *stateFolder // nil for one that does not vote
	log      *link.Log
	ctx      context.Context // ends when the store stops, with the reason
	cancel   context.CancelCauseFunc
	connect  func() // opens the links, once
	shutDown func() // closes the links and the folder, once
	saving   sync.WaitGroup

	mu         sync.Mutex
	node       lease.Node
	out        lease.Out
	timer      *time.Timer
	links      map[protocol.Port]*neighbour
	unflushed  []*neighbour
	lastPort   protocol.Port
	outages    map[string]*outage // by voter
	seats      map[string]*seat   // by election
	feeds      map[string]*feed   // by election
	errands    map[uint64]*errand
	lastErrand uint64
}

func newStore(config Config, endpoint *link.Endpoint, folder *stateFolder) (_ *store, err error) {
	s := &store{
		config: config, self: hello{Name: config.Name}, endpoint: endpoint, folder: folder,
		log:   link.NewLog(config.Logger, 10+2*len(config.Peers)),
		links: map[protocol.Port]*neighbour{}, outages: map[string]*outage{},
		seats: map[string]*seat{}, feeds: map[string]*feed{}, errands: map[uint64]*errand{},
	}
	rand.Read(s.self.Incarnation[:])
	settings := lease.Config{Name: config.Name, Incarnation: s.self.Incarnation, Voters: config.voters(), Lease: config.Lease}
	if folder != nil {
		settings.Record = folder.record
	}
	if s.node, err = lease.New(settings); err != nil {
		return nil, configError{err}
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.connect, s.shutDown = sync.OnceFunc(s.openLinks), sync.OnceFunc(s.closeAll)
	s.timer = time.AfterFunc(time.Hour, func() { s.do(s.node.Wake) })
	s.do(func(out *lease.Out) { s.node.Start(protocol.Self{}, out) })
	return s, nil
}

// do takes the lock and makes one step.
func (s *store) do(call func(*lease.Out)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.step(call)
}

// step calls the machine and carries out the effects. The caller holds the lock.
func (s *store) step(call func(*lease.Out)) {
	s.queue(call)
	s.flush()
}

// queue is a step whose messages wait for the next flush.
func (s *store) queue(call func(*lease.Out)) {
	if s.ctx.Err() != nil {
		return
	}
	effects := &s.out.Driver
	effects.Now = primus.Now()
	call(&s.out)
	s.send(effects.Sends)
	if effects.Notes.Timer {
		s.timer.Reset(effects.Notes.WakeAt - primus.Now())
	}
	if record := effects.Notes.Save; record != nil {
		s.saving.Go(func() {
			err := s.folder.save(record)
			s.do(func(out *lease.Out) { s.node.Saved(err, out) })
		})
	}
	effects.Clear()

	// The events live in the machine, so it is not called again until all are handled.
	events, wantsClock := s.node.Events(), false
	for i := range events {
		wantsClock = wantsClock || events[i].Kind == lease.WallClockWanted
		s.handle(&events[i])
	}
	if wantsClock {
		s.queue(func(out *lease.Out) { s.node.WallClock(time.Now(), out) })
	}
}

func (s *store) handle(e *lease.Event) {
	switch e.Kind {
	case lease.Won, lease.Extended, lease.Yield, lease.Lost, lease.Done:
		s.updateSeat(e)
	case lease.Changed:
		s.feeds[e.Election].publish(e.Status.Leader)
	case lease.Finished:
		s.finish(e.ID, e.Status, e.Reason)
	case lease.Probe:
		s.probe(e.Port, e.Patience)
	case lease.Warning:
		s.log.Print(slog.LevelWarn, e.Reason)
	case lease.TurnedAway:
		s.stop(fmt.Errorf("%w: %s", ErrRefused, e.Reason))
		go s.shutDown()
	}
}

// stop ends every term, and through the context all that waits. The caller holds the lock.
func (s *store) stop(cause error) {
	s.cancel(cause)
	s.timer.Stop()
	for _, seat := range s.seats {
		if seat.grant != nil {
			seat.grant.Lose(cause.Error())
		}
	}
}

func (s *store) closeAll() {
	s.endpoint.Close()
	if s.folder != nil {
		s.config.Listener.Close()
		s.saving.Wait() // A write must not land after a successor has read the folder.
		s.folder.close()
	}
	s.log.Close()
}

// Close ends every campaign, observation and term, and returns once what was sent has been
// delivered. It releases no term, since the work may still be running.
func (s *store) Close() error {
	s.mu.Lock()
	s.stop(primus.ErrClosed)
	s.mu.Unlock()
	s.shutDown()
	return nil
}

// Name returns the name under which this process stands, which is empty for a client.
func (s *store) Name() string { return s.config.Name }

func (s *store) isClient() bool { return s.config.Name == "" }

// Lease returns how long a silent leader keeps its term.
func (s *store) Lease() time.Duration { return s.config.Lease }

// Ready returns nil if this process can take part now, and otherwise the reason: that it is
// still starting, reaches no majority, or cannot save its state.
func (s *store) Ready() error {
	s.connect()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	if err := s.node.Ready(primus.Now()); err != nil {
		return s.withOutages(err)
	}
	return nil
}
