package kubernetes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted"
)

const (
	annotation    = "primus-election.github.io/state"
	formatVersion = 1
)

// state is the annotation. It survives client-go's writes, which replace only the spec.
type state struct {
	Version int    `json:"version"`
	Term    record `json:"term,omitzero"`
	// Done is the token of the latest term that finished a job that runs once.
	Done     int64      `json:"done,omitempty"`
	Standing []standing `json:"standing,omitempty"`
}

// record is the latest Primus term. One without a token is a placeholder, which keeps
// everyone waiting and never leads.
type record struct {
	Holder    string        `json:"holder"`
	Token     int64         `json:"token,omitempty"`
	Lease     time.Duration `json:"leaseNanoseconds"`
	Advertise string        `json:"advertise,omitempty"`
	// Renewals changes with each one, whatever the holder's wall clock does.
	Renewals int64 `json:"renewals,omitempty"`
	// Heir asks the holder to step down, and the other candidates to let this one go first.
	Heir     string `json:"heir,omitempty"`
	Released bool   `json:"released,omitempty"`
}

// standing lists a candidate for Status and Handover. No promise depends on it, so it may
// expire by the wall clock.
type standing struct {
	ID    string `json:"id"`
	Until int64  `json:"until"` // in Unix seconds
}

func (s standing) expired() bool { return time.Now().Unix() > s.Until }

// nameOf returns the name in an identity, which is NAME_RANDOM.
func nameOf(id string) string {
	if i := strings.LastIndexByte(id, '_'); i > 0 {
		return id[:i]
	}
	return id
}

// view is an election's Lease at one moment.
type view struct {
	election string
	lease    *coordinationv1.Lease // nil if there is none
	// version is the resourceVersion: for a missing Lease, that of its deletion or 0.
	version int64
	state   state
	err     error // why Primus cannot use this Lease
	// stale is when the holder stops being shown as the leader, by primus.Now.
	stale time.Duration
}

func newView(election string, lease *coordinationv1.Lease) view {
	v := view{election: election, lease: lease}
	text := []byte(lease.Annotations[annotation])
	if json.Unmarshal(text, &v.state) != nil {
		v.state = state{Version: v.state.Version} // Damage counts as a deletion.
	}
	v.state.Standing = slices.DeleteFunc(v.state.Standing, standing.expired)
	var err error
	if v.version, err = strconv.ParseInt(lease.ResourceVersion, 10, 54); err != nil || v.version <= 0 {
		v.err = hosted.Unsupported("the Lease's resourceVersion %q is not a number below 2^53, so it gives no token", lease.ResourceVersion)
	}
	if v.state.Version > formatVersion {
		v.err = hosted.NewerFormat(election, v.state.Version)
	}
	if v.stale = primus.Now() + v.duration(); lease.Spec.RenewTime != nil {
		v.stale -= time.Since(lease.Spec.RenewTime.Time)
	}
	return v
}

func (v view) spec() coordinationv1.LeaseSpec {
	if v.lease == nil {
		return coordinationv1.LeaseSpec{}
	}
	return v.lease.Spec
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

func (v view) uid() string {
	if v.lease == nil {
		return ""
	}
	return string(v.lease.UID)
}

func (v view) holder() string { return value(v.spec().HolderIdentity) }

func (v view) duration() time.Duration {
	return time.Duration(value(v.spec().LeaseDurationSeconds)) * time.Second
}

// renewal changes whenever the holder, Primus or not, renews.
func (v view) renewal() string {
	return fmt.Sprint(v.uid(), v.holder(), v.duration(), value(v.spec().RenewTime).UnixMicro(), v.state.Term.Renewals)
}

// foreign reports whether someone who is not a Primus member holds the Lease.
func (v view) foreign() bool { return v.holder() != "" && v.holder() != v.state.Term.Holder }

// heldBy reports whether both the spec and the annotation are as that member left them.
func (v view) heldBy(id string) bool {
	term := v.state.Term
	return v.holder() == id && term.Holder == id && !term.Released && v.duration() == specDuration(term.Lease)
}

// place returns a candidate's index among those standing, or -1.
func (s state) place(id string) int {
	return slices.IndexFunc(s.Standing, func(other standing) bool { return other.ID == id })
}

// Status implements [hosted.View]. A holder that is not Primus has no token.
func (v view) Status() (primus.Status, error) {
	status := primus.Status{Leader: primus.Leader{Election: v.election}, Members: []primus.Member{}}
	switch term := v.state.Term; {
	case primus.Now() > v.stale:
	case v.foreign():
		status.Name = v.holder()
	case term.Token > 0 && v.heldBy(term.Holder):
		status.Name, status.Token, status.Advertise = nameOf(term.Holder), term.Token, term.Advertise
	}
	if status.Name != "" {
		status.Members = append(status.Members, primus.Member{Name: status.Name, Role: primus.RoleLeader})
	}
	for _, s := range v.state.Standing {
		status.Members = append(status.Members, primus.Member{Name: nameOf(s.ID), Role: primus.RoleCandidate})
	}
	return status, v.err
}
