package leasesim

import (
	"fmt"
	"slices"
	"time"

	"github.com/primus-election/primus/internal/lease"
)

// Term is the record of one term. Its times are true times.
type Term struct {
	Election string
	Member   int
	Token    int64
	Receipt  lease.Receipt
	// Ends is when the term ended, or will without another renewal.
	Began, Renewed, Ends time.Duration
	// Opening says why the election was open, and Ending why the term was cut short, if it was.
	Opening, Ending string

	deadline                 time.Duration // on the holder's clock
	over, stopping, released bool
}

// Valid reports whether a term holds now, as its holder's work would judge: by the host's
// clock, even if the member is frozen or has crashed.
func (g *Group) Valid(t *Term) bool { return !t.over && g.Clock(t.Member) < t.deadline }

// Leader returns the valid term of an election, or nil.
func (g *Group) Leader(election string) *Term {
	if t := g.latest[election]; t != nil && g.Valid(t) {
		return t
	}
	return nil
}

// begin and extend are the only ways for a term to become valid or stay so, which is why
// checking in these two is checking at every instant.
func (g *Group) begin(member int, e *lease.Event) {
	t := &Term{Election: e.Election, Member: member, Token: e.Term.Token, Began: g.Now(), Opening: e.Reason}
	t.Receipt = lease.Receipt{Election: e.Election, Term: e.Term}
	switch last := g.latest[e.Election]; {
	case t.Token > lease.MaxToken:
		g.violate("the token of %s is too large", g.describe(t))
	case last == nil:
	case g.Valid(last):
		g.violate("two leaders: %s began while %s was valid", g.describe(t), g.describe(last))
	case t.Token <= last.Token:
		g.violate("a token fell: %s came after %s", g.describe(t), g.describe(last))
	}
	g.Terms, g.latest[e.Election] = append(g.Terms, t), t
	g.renew(t, e)
}

func (g *Group) extend(e *lease.Event) {
	t := g.find(e)
	if !g.Valid(t) {
		g.violate("a lapsed term resumed: %s", g.describe(t))
	}
	g.renew(t, e)
}

func (g *Group) renew(t *Term, e *lease.Event) {
	t.deadline, t.Renewed, t.Ends = e.Deadline, g.Now(), g.When(t.Member, e.Deadline)
}

func (g *Group) end(t *Term, reason string) {
	if !t.over {
		t.over, t.Ends, t.Ending = true, min(t.Ends, g.Now()), reason
	}
}

func (g *Group) find(e *lease.Event) *Term {
	if t := g.latest[e.Election]; t.Receipt.Term == e.Term {
		return t
	}
	return g.Terms[slices.IndexFunc(g.Terms, func(t *Term) bool { return t.Election == e.Election && t.Receipt.Term == e.Term })]
}

func (g *Group) describe(t *Term) string {
	return fmt.Sprintf("%s's term %d of %q", g.Members[t.Member].Name, t.Token, t.Election)
}

func (g *Group) violate(format string, args ...any) {
	if g.Violation == nil {
		g.Violation = fmt.Errorf("at %v, %s", g.Now(), fmt.Sprintf(format, args...))
	}
}
