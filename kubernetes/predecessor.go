package kubernetes

import (
	"fmt"
	"time"

	"github.com/primus-election/primus/internal/hosted"
)

// predecessor works out, from one candidate's views, when the term before its own must be
// over. The spec and the annotation each have their own wait, for a deposed client-go
// leader blanks the spec as it stops, even if a Primus member holds it by then.
type predecessor struct {
	id    string        // the candidate's
	lease time.Duration // the candidate's

	recorded hosted.Vigil // for the annotation's term
	foreign  hosted.Vigil // for a holder that is not Primus
	vanished hosted.Vigil // for a record that was deleted, or may have been
	heir     hosted.Vigil // for the candidate that a handover named
	reason   string
}

// see takes in a view and the one before it, which is the zero view at first.
func (p *predecessor) see(before, v view) {
	term := v.state.Term
	switch {
	case before.lease != nil && (v.uid() != before.uid() || term.Holder == "" && before.state.Term.Holder != ""):
		p.vanished.Saw(fmt.Sprint("after ", before.version), p.longest(before))
		p.reason = hosted.ReasonVanished
	case v.spec().RenewTime == nil && v.holder() == "":
		// Nobody has held this Lease, if there is one, but it may replace one that was held.
		p.vanished.Saw("blank "+v.uid(), p.lease)
	}

	if term.Released || term.Holder == p.id {
		p.recorded = hosted.Vigil{}
	} else if term.Holder != "" {
		p.recorded.Saw(fmt.Sprint(v.uid(), term.Holder, term.Token, term.Renewals), term.Lease)
	}
	if v.foreign() {
		p.foreign.Saw(v.renewal(), v.duration())
	} else {
		p.foreign = hosted.Vigil{}
	}
	if term.Released && term.Heir != p.id && v.state.place(term.Heir) >= 0 {
		p.heir.Saw(term.Holder, p.lease/4)
	} else {
		p.heir = hosted.Vigil{}
	}
	p.explain(before, v)
}

// longest returns how long the holder of v, or a member like this one, may go on working.
func (p *predecessor) longest(v view) time.Duration {
	if v.foreign() {
		return max(p.lease, v.duration(), v.state.Term.Lease)
	}
	return max(p.lease, v.state.Term.Lease)
}

func (p *predecessor) explain(before, v view) {
	switch term := v.state.Term; {
	case v.foreign():
		p.reason = hosted.ReasonExpired(v.holder())
	case before.foreign() && v.lease != nil && v.holder() == "":
		p.reason = hosted.ReasonReleased(before.holder())
	case v.holder() == placeholder && p.reason != hosted.ReasonVanished:
		p.reason = hosted.ReasonNoRecord
	case term.Token == 0:
	case v.holder() != "":
		p.reason = hosted.ReasonExpired(nameOf(term.Holder))
	case !term.Released:
		p.reason = hosted.ReasonVanished
	default:
		p.reason = hosted.ReasonReleased(nameOf(term.Holder))
	}
}

// left returns how long the candidate must still wait.
func (p *predecessor) left() time.Duration {
	return max(p.recorded.Left(), p.foreign.Left(), p.vanished.Left(), p.heir.Left())
}
