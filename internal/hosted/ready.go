package hosted

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/primus-election/primus"
)

// Refused marks an error with which the server turned down one kind of request, such as
// for a missing right. That other requests succeed does not mend it.
type Refused struct{ Err error }

func (r Refused) Error() string { return r.Err.Error() }

func (r Refused) Unwrap() error { return r.Err }

// refusal counts for a lease. Whoever still needs the request repeats it well before then.
type refusal struct {
	err error
	at  time.Time
}

// Record notes the outcome of a request for Ready, logs any change, and returns err with
// what was asked. A request whose ctx has ended says nothing about the server.
func (b *Base) Record(ctx context.Context, what string, began time.Time, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("%s: cannot %s: %w", b.kind, what, err)
	}
	// The log is written outside the lock, so that a slow one stalls no other request.
	switch failed, mended := b.record(what, began, err); {
	case failed:
		b.Log.Warn("the store failed; trying again", "cause", err)
	case mended:
		b.Log.Info("the store works again")
	}
	return err
}

func (b *Base) record(what string, began time.Time, err error) (failed, mended bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, refused := errors.AsType[Refused](err); err != nil && !refused {
		if b.heard.After(began) { // A later request got through.
			return false, false
		}
		changed := b.outage != nil && errors.Unwrap(b.outage).Error() != errors.Unwrap(err).Error()
		if failed = b.speaking && (b.outage == nil || b.told.IsZero() || changed && time.Since(b.told) > b.Lease); failed {
			b.told = time.Now()
		}
		b.outage = err
		return failed, false
	}
	_, known := b.refusals[what]
	mended, b.outage, b.heard = b.outage != nil || known, nil, time.Now()
	if err != nil {
		b.refusals[what] = refusal{err, b.heard}
		return b.speaking && !known, false
	}
	delete(b.refusals, what)
	return false, b.speaking && mended && b.fault() == nil
}

// speak turns the log on. Until something runs that retries by itself, each fault reaches
// the caller as an error.
func (b *Base) speak() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.speaking {
		b.speaking = true
		clear(b.refusals)
	}
}

// Heard notes a word from the server other than an answer, such as an event of a watch.
func (b *Base) Heard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.heard = time.Now()
}

// Silence returns how long ago the server was last heard.
func (b *Base) Silence() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Since(b.heard)
}

// Ready implements [primus.Store].
func (b *Base) Ready() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.fault()
}

func (b *Base) fault() error {
	switch {
	case b.Life.Err() != nil:
		return primus.ErrClosed
	case b.outage != nil:
		return b.outage
	case b.heard.IsZero():
		return fmt.Errorf("%s has not answered yet", b.kind)
	}
	for what, r := range b.refusals {
		if time.Since(r.at) < b.Lease {
			return r.err
		}
		delete(b.refusals, what)
	}
	return nil
}
