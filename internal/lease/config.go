package lease

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Limits of a group.
const (
	MaxVoters     = 64
	MaxNameLength = 253
	// MinLease keeps a lease long against a block of reserved tokens, counted in microseconds.
	MinLease = 50 * time.Millisecond
	MaxLease = 24 * time.Hour
	// MaxToken is the last integer that is exact in JSON.
	MaxToken = 1<<53 - 1
)

// Incarnation is 128 random bits that tell one run of a process from every other.
type Incarnation [16]byte

// Term names one spell of leadership, or a claim to one.
type Term struct {
	Holder Incarnation `cbor:"1,keyasint"`
	Token  int64       `cbor:"2,keyasint"`
}

// covers reports whether releasing t also releases other.
func (t Term) covers(other Term) bool { return t.Holder == other.Holder && t.Token >= other.Token }

// Config describes one node.
type Config struct {
	// Name is empty for a client. A member votes if its name is among Voters.
	Name string
	// Incarnation is drawn afresh for every node.
	Incarnation Incarnation
	// Voters names the voters, in any order.
	Voters []string
	// Lease is the longest grant that this node asks for or gives.
	Lease time.Duration
	// Record is what a voter last stored, or the zero Record if it has no state.
	Record Record
}

func (c Config) check() error {
	switch {
	case c.Lease < MinLease || c.Lease > MaxLease:
		return fmt.Errorf("the lease is %v; it must be between %v and %v", c.Lease, MinLease, MaxLease)
	case len(c.Name) > MaxNameLength:
		return fmt.Errorf("the name has %d bytes; the limit is %d", len(c.Name), MaxNameLength)
	case c.Incarnation == Incarnation{}:
		return errors.New("the node has no incarnation")
	}
	return checkVoters(c.Voters)
}

// checkVoters checks a list that should be sorted.
func checkVoters(voters []string) error {
	if len(voters) == 0 || len(voters) > MaxVoters {
		return fmt.Errorf("there are %d voters; a group has 1 to %d", len(voters), MaxVoters)
	}
	for i, name := range voters {
		if name == "" || len(name) > MaxNameLength {
			return fmt.Errorf("a voter's name has %d bytes; it must have 1 to %d", len(name), MaxNameLength)
		}
		if i > 0 && name == voters[i-1] {
			return fmt.Errorf("the voter %q is listed twice", name)
		}
	}
	if !slices.IsSorted(voters) {
		return errors.New("the voters are not in order")
	}
	return nil
}

// The protocol's times are all fractions of a lease. None of them bears on safety.

// beat is the time between renewals, and between surveys while nobody leads.
func beat(lease time.Duration) time.Duration { return lease / 10 }

// stagger is the head start of each candidate over the next, and the first wait for an answer.
func stagger(lease time.Duration) time.Duration { return lease / 50 }

// silence is how long a leader or a link may be mute before it is doubted: two beats missed.
func silence(lease time.Duration) time.Duration { return lease / 4 }

// memory is how long news of a rival, or of a voter's willingness, is believed.
func memory(lease time.Duration) time.Duration { return 3 * beat(lease) }

// never is later than every time, with room to add to it.
const never = time.Duration(1 << 62)
