package primus

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// failuresToYield is how many checks in a row must fail before a leader steps down. A
// candidate withdraws after one, since that costs nothing.
const failuresToYield = 3

// health follows the results of a health check. A nil *health is always healthy.
type health struct {
	close func()
	log   *slog.Logger

	mu       sync.Mutex
	failures int           // in a row
	passing  chan struct{} // closed while the last check passed
	sound    spell         // ends at the next failure
	fit      spell         // ends after failuresToYield failures in a row
}

// spell is a stretch of time that others can wait on. The zero spell is over.
type spell struct {
	context.Context
	end context.CancelCauseFunc
}

func (s *spell) running() bool { return s.Context != nil && s.Err() == nil }

func (s *spell) begin() {
	if !s.running() {
		s.Context, s.end = context.WithCancelCause(context.Background())
	}
}

func watchHealth(ctx context.Context, check func(context.Context) error, lease time.Duration, log *slog.Logger) *health {
	ctx, cancel := context.WithCancel(ctx)
	h := &health{close: cancel, log: log, passing: make(chan struct{})}
	go func() {
		for tick := time.Tick(lease); ctx.Err() == nil; {
			if err := checkWithin(ctx, check, lease); ctx.Err() == nil {
				h.record(err)
			}
			select {
			case <-tick:
			case <-ctx.Done():
			}
		}
	}()
	return h
}

func (h *health) record(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil {
		if h.failures > 0 {
			h.log.Info("the health check passes again")
		}
		if !h.sound.running() {
			close(h.passing)
		}
		h.failures = 0
		h.sound.begin()
		h.fit.begin()
		return
	}
	h.failures++
	if h.failures == 1 {
		h.log.Warn("the health check failed; not standing until it passes", "error", err)
	}
	if h.sound.running() {
		h.passing = make(chan struct{})
		h.sound.end(err)
	}
	if h.failures == failuresToYield && h.fit.running() {
		h.fit.end(fmt.Errorf("the health check failed %d times in a row: %w", h.failures, err))
	}
}

// checkWithin fails a check that overruns, even one that ignores its context.
func checkWithin(ctx context.Context, check func(context.Context) error, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- check(ctx) }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return fmt.Errorf("no answer within %v", limit)
	}
}

// whileHealthy waits until a check has passed or ctx has ended, and returns a context that
// ends at the next failure.
func (h *health) whileHealthy(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	if h == nil {
		return ctx, cancel
	}
	h.mu.Lock()
	passing := h.passing
	h.mu.Unlock()
	select {
	case <-ctx.Done():
		return ctx, cancel
	case <-passing:
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	stop := context.AfterFunc(h.sound.Context, cancel)
	return ctx, func() { stop(); cancel() }
}

// whenFailing calls yield once enough checks in a row have failed, unless it is stopped first.
func (h *health) whenFailing(yield func(reason string)) (stop func() bool) {
	if h == nil {
		return func() bool { return false }
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	fit := h.fit.Context
	return context.AfterFunc(fit, func() { yield(context.Cause(fit).Error()) })
}
