// Package sim runs an election in virtual time, in one process. It knows no particular
// algorithm: any [protocol.Machine] will do.
//
// [Run] is the fast way, for counts on up to millions of nodes. A [Stepper] makes the very
// same run one step at a time, and lets the caller choose other steps instead. Both are
// repeatable: the set-up's seed fixes every delay and every draw.
//
// Links are reliable here. Package faults is for protocols that must survive more.
package sim

import (
	"fmt"
	"strings"
)

// Schedule says when messages arrive. Initiators all wake at time 0.
type Schedule uint8

// The schedules.
const (
	// Random delays each message by 1 to 16 ticks, and keeps each link in order.
	Random Schedule = iota
	// Unit takes one tick a hop.
	Unit
	// Unordered delays as Random does, but lets a message overtake another on its link.
	Unordered
)

var scheduleNames = [...]string{"random", "unit", "unordered"}

// String returns the schedule's name in lower case.
func (s Schedule) String() string { return scheduleNames[s] }

// MarshalText writes the schedule by name.
func (s Schedule) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a schedule's name.
func (s *Schedule) UnmarshalText(text []byte) error {
	for i, name := range scheduleNames {
		if strings.EqualFold(name, string(text)) {
			*s = Schedule(i)
			return nil
		}
	}
	return fmt.Errorf("the schedule %q is none of random, unit and unordered", text)
}

// Options changes a run. The zero value is the Random schedule without limits.
type Options struct {
	Schedule Schedule
	// Coins, if set, answers [protocol.Out.Draw] in place of the seed.
	Coins func(n int) int
	// MaxMessages, if set, ends a run that has sent more as an endless one.
	MaxMessages int64
	// MaxBytes, if set, ends a run whose messages in flight need more memory.
	MaxBytes int64
	// Progress, if set, is told the number of messages sent, every million or so.
	Progress func(messages int64)
}
