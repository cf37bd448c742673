package lease

import (
	"errors"
	"fmt"
	"time"

	"github.com/primus-election/primus"
)

// Validate reports whether a message that came off the wire is within the protocol's limits.
func (m Message) Validate() error {
	switch {
	case m.Hello != nil && m.Request == nil && m.Answer == nil:
		return m.Hello.validate()
	case m.Hello == nil && m.Request != nil && m.Answer == nil:
		return m.Request.validate()
	case m.Hello == nil && m.Request == nil && m.Answer != nil:
		return m.Answer.validate()
	}
	return errors.New("a message must be exactly one of a hello, a request and an answer")
}

func (p *Peer) validate() error {
	if !validName(p.Name) || !validTokens(p.Floor) || p.Incarnation == (Incarnation{}) {
		return errors.New("a message's author has no incarnation, or a name or token out of range")
	}
	return nil
}

func (r *Request) validate() error {
	if !validLease(r.Lease) || len(r.Items) > MaxItems || len(r.Direct) > MaxLinks {
		return fmt.Errorf("a request with a lease of %v, %d items and %d links is out of range", r.Lease, len(r.Items), len(r.Direct))
	}
	for i := range r.Items {
		if it := &r.Items[i]; !it.valid() || r.From.Name == "" && (it.Op == OpClaim || it.Op == OpRenew) {
			return fmt.Errorf("item %d of a request is out of range", i)
		}
	}
	return r.From.validate()
}

func (it *Item) valid() bool {
	for _, rank := range it.Succession {
		if !validName(rank.Name) {
			return false
		}
	}
	return validSubject(it.Election, it.Op, &it.News) && validTokens(it.Token, it.Dropped) && validName(it.Heir) &&
		len(it.Advertise) <= primus.MaxAdvertiseLength && len(it.Succession) <= maxSuccession
}

func (a *Answer) validate() error {
	if a.Lease != 0 && !validLease(a.Lease) || !validSpan(a.Age) || len(a.Votes) > MaxItems || len(a.Neighbours) > MaxLinks {
		return fmt.Errorf("an answer with a lease of %v, an age of %v, %d votes and %d links is out of range", a.Lease, a.Age, len(a.Votes), len(a.Neighbours))
	}
	if len(a.Voters) > 0 {
		if err := checkVoters(a.Voters); err != nil {
			return fmt.Errorf("in an answer, %w", err)
		}
	}
	for i := range a.Votes {
		if !a.Votes[i].valid() {
			return fmt.Errorf("vote %d of an answer is out of range", i)
		}
	}
	return a.From.validate()
}

func (v *Vote) valid() bool {
	return validSubject(v.Election, v.Op, &v.News) && validTokens(v.Token, v.Leader.Term.Token) && v.Verdict <= NoHeir &&
		validSpan(v.Wait) && v.Leader.Left >= 0 && v.Leader.Left <= MaxLease &&
		validName(v.Leader.Name) && len(v.Leader.Advertise) <= primus.MaxAdvertiseLength
}

func validSubject(election string, op Op, n *News) bool {
	return election != "" && len(election) <= primus.MaxElectionLength && op <= OpCensus &&
		validTokens(n.High, n.Ended.Token, n.Done) && validName(n.Heir) && validSpan(n.DoneAgo)
}

func validName(name string) bool { return len(name) <= MaxNameLength }

func validLease(d time.Duration) bool { return d >= MinLease && d <= MaxLease }

func validSpan(d time.Duration) bool { return d >= 0 && d < never }

func validTokens(tokens ...int64) bool {
	for _, token := range tokens {
		if token < 0 || token > MaxToken {
			return false
		}
	}
	return true
}
