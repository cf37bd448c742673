package primus

import (
	"errors"
	"fmt"
)

// Limits that hold on every store, in bytes.
const (
	MaxElectionLength  = 253
	MaxAdvertiseLength = 1024
)

// CheckElection refuses a name that no store takes. [Run] and [Observe] call it, and a
// store may refuse more.
func CheckElection(name string) error {
	if name == "" {
		return errors.New("the election needs a name, such as \"scheduler\"")
	}
	return checkLength("the election's name", name, MaxElectionLength)
}

// Check refuses a candidate that no store takes.
func (c Candidate) Check() error {
	return checkLength("the advertised value", c.Advertise, MaxAdvertiseLength)
}

func checkLength(what, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("%s has %d bytes; the limit is %d", what, len(text), limit)
	}
	return nil
}
