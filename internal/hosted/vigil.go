package hosted

import (
	"time"

	"github.com/primus-election/primus"
)

// Vigil waits out a holder by this host's clock alone. Whatever a holder did to keep its
// term, it did before we saw it, so the term is over a lease after the last sign. The zero
// Vigil waits for nothing.
type Vigil struct {
	sign  string
	until time.Duration
}

// Saw notes a sign that a term may run for up to lease from now. The same sign twice in a
// row counts once.
func (v *Vigil) Saw(sign string, lease time.Duration) {
	if sign != v.sign {
		v.sign, v.until = sign, max(v.until, primus.Now()+lease)
	}
}

// Left returns how long there is still to wait.
func (v *Vigil) Left() time.Duration { return max(v.until-primus.Now(), 0) }

// Why an election was open, for [primus.GrantConfig].
const (
	ReasonVacant   = "there was no leader"
	ReasonVanished = "the last term vanished without a release, and was waited out"
	ReasonNoRecord = "the election had no record, and a lease has passed"
)

// ReasonReleased says that the leader of that name, if it is known, made way.
func ReasonReleased(name string) string {
	if name == "" {
		return ReasonVacant
	}
	return "released by " + name
}

// ReasonExpired says that the leader of that name, if it is known, stopped renewing.
func ReasonExpired(name string) string {
	if name == "" {
		return "the last term ran out"
	}
	return "the term of " + name + " ran out"
}

// LogNoRecord explains the wait before an election's first term.
func (b *Base) LogNoRecord(election string, wait time.Duration) {
	b.Log.Info("the election has no record; waiting in case it was deleted under a leader", "election", election, "wait", wait)
}
