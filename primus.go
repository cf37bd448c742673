// Package primus keeps exactly one of several processes doing a job.
//
// Open a [Store] (package group needs no server; packages etcd and kubernetes use one that
// you already run) and call [Run] with the job. Use [Observe] to follow who leads without
// competing.
//
// Promised: no two terms of one election are valid at the same instant, and each term's
// token is greater than that of every term before it. This assumes that the rates of the
// hosts' clocks differ by at most 10%; wall clocks play no part.
//
// Not promised: that a process which is frozen between checking its term and acting on it
// does not act late. No lease can promise that. The caller's duties are therefore:
//
//  1. Stop working when the callback's context ends, and only then return.
//  2. Send [Term.Token] with every write, and have the receiver refuse a token lower than
//     the highest that it has seen. Where it cannot, check [Term.Valid] just before writing.
package primus

import (
	"context"
	"errors"
	"iter"
	"time"
)

// Store grants leadership. Its methods are safe for concurrent use, and one store serves
// any number of elections. Package storetest checks an implementation.
type Store interface {
	// Campaign stands in an election and returns once the candidate leads. The store
	// renews the grant until it is released or lost; ctx bounds only the wait. After an
	// error nothing of the campaign is left in the store.
	//
	// An outage is no error: the store keeps trying, and tells the cause through Ready.
	// Campaign returns [ErrDone] to a candidate with Once set if a leader finished the job
	// while it stood, and an error that wraps [errors.ErrUnsupported] for a setting that
	// the store cannot honour.
	Campaign(ctx context.Context, election string, c Candidate) (*Grant, error)

	// Observe yields the leader as it stands, then every change, until ctx ends. After a
	// passing fault it goes on; a yielded error is the last value.
	Observe(ctx context.Context, election string) iter.Seq2[Leader, error]

	// Status asks who leads now, and who takes part.
	Status(ctx context.Context, election string) (Status, error)

	// Handover asks the leader to step down in favour of the named candidate, or of any
	// other if to is empty, and returns the new leader.
	Handover(ctx context.Context, election, to string) (Leader, error)

	// Release ends the term that a [Term.Receipt] names, which may be another process's.
	// The caller vouches that the term's work has stopped and that its holder is dead, or is
	// this store, which ends the term first. A term that is already over is no error, and a
	// later term is never harmed. With done set, it tells the candidates standing that the
	// term finished the job.
	Release(ctx context.Context, receipt []byte, done bool) error

	// Name returns the name under which this process stands.
	Name() string

	// Lease returns how long a silent leader keeps its term.
	Lease() time.Duration

	// Ready returns nil if this process can take part now, and otherwise the reason, such
	// as a missing majority, an unreachable server or a missing right. It does not block.
	Ready() error

	// Close ends every campaign, observation and term of this store. It releases no term,
	// since the work may still be running.
	Close() error
}

// Candidate is what a store is told about a process that stands.
type Candidate struct {
	// Advertise is a value for observers, such as the service's address.
	Advertise string
	// Priority orders candidates when there is no leader; the higher is preferred.
	Priority int
	// Preempt asks a healthy leader of lower priority to step down.
	Preempt bool
	// Once makes the campaign end with ErrDone when another leader finishes the job.
	Once bool
	// Since, if not zero, is the token of an earlier term of the same job. The campaign then
	// also ends with ErrDone if that term or a later one finished the job before it began.
	Since int64
}

// Leader says who leads an election. Name is empty, and Token zero, while nobody does.
type Leader struct {
	Election  string `json:"election"`
	Name      string `json:"leader"`
	Token     int64  `json:"token"`
	Advertise string `json:"advertise,omitempty"`
}

// Status is an election's leader and the members that the store knows of.
type Status struct {
	Leader
	Members []Member `json:"members"`
}

// Member is one process that takes part in an election.
type Member struct {
	Name     string `json:"name"`
	Role     Role   `json:"role"`
	Priority int    `json:"priority,omitempty"`
	// Voter, Address and Reach are known only in a group.
	Voter   bool   `json:"voter,omitempty"`
	Address string `json:"address,omitempty"`
	Reach   Reach  `json:"reach,omitempty"`
}

// Role is the part that a member plays in one election.
type Role string

// The roles. A witness takes part without standing.
const (
	RoleLeader    Role = "leader"
	RoleCandidate Role = "candidate"
	RoleWitness   Role = "witness"
	RoleStarting  Role = "starting"
	RoleUnknown   Role = "unknown"
)

// Reach says how the leader, or without one the member that was asked, reaches a member.
type Reach string

// The ways in which a member is reached.
const (
	ReachSelf    Reach = "self"
	ReachDirect  Reach = "direct"
	ReachRelayed Reach = "relayed"
	ReachNone    Reach = "unreachable"
)

// The reasons for which a term or a campaign ends. Stores wrap them with the details.
var (
	// ErrLost means that a term was not renewed in time, or was taken away.
	ErrLost = errors.New("term lost")
	// ErrYielded means that the leader stepped down on purpose: for a handover, for a
	// preempting candidate, or because it is unhealthy.
	ErrYielded = errors.New("stepping down")
	// ErrDone means that a leader has finished a job that is to run [Once]. A callback
	// returns it to say so although its context has ended.
	ErrDone = errors.New("the job is done")
	// ErrClosed means that the store was closed.
	ErrClosed = errors.New("the store is closed")
)

// Observe yields who leads an election now, and then every change, until ctx ends. It does
// not compete. What it yields is news, not permission: only a [Term] is that.
func Observe(ctx context.Context, store Store, election string) iter.Seq2[Leader, error] {
	if err := CheckElection(election); err != nil {
		return func(yield func(Leader, error) bool) { yield(Leader{}, err) }
	}
	return store.Observe(ctx, election)
}
