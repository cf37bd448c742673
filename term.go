package primus

import "time"

// Term is one unbroken spell of leadership. Its methods are safe for concurrent use. The
// zero Term is not valid.
type Term struct{ grant *Grant }

// Election returns the name of the election that was won.
func (t Term) Election() string { return t.grant.config.Election }

// Token returns the fencing token: greater than that of every earlier term of this
// election, and below 2^53, so that it is exact in JSON and JavaScript.
func (t Term) Token() int64 { return t.grant.config.Token }

// Valid reports whether the term still holds. It reads a clock that counts suspend, so it
// is right at once after any pause. Once false, it stays false.
func (t Term) Valid() bool { return t.Remaining() > 0 }

// Remaining returns how long the term is sure to hold without another renewal, or 0 if it
// is over.
func (t Term) Remaining() time.Duration {
	if t.grant == nil {
		return 0
	}
	t.grant.mu.Lock()
	defer t.grant.mu.Unlock()
	return t.grant.remaining()
}

// Changed returns a channel that is closed at the next renewal or at the end of the term.
// Take it before reading [Term.Remaining], so that no change is missed.
func (t Term) Changed() <-chan struct{} {
	g := t.grant
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.changed == nil {
		g.changed = make(chan struct{})
	}
	changed := g.changed
	if g.over {
		g.notify()
	}
	return changed
}

// StopMargin returns how long before the deadline an unrenewed term's context ends: a
// quarter of a lease for the work to stop by itself, and then [Term.KillMargin].
func (t Term) StopMargin() time.Duration { return t.grant.fullGrant()/4 + t.KillMargin() }

// KillMargin returns how long before the deadline work that has not stopped should be
// killed: a tenth of a lease.
func (t Term) KillMargin() time.Duration { return t.grant.fullGrant() / 10 }

// Receipt returns what [Store.Release] needs to release this term after this process has died.
func (t Term) Receipt() []byte { return t.grant.config.Receipt }
