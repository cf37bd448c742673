package ring

import (
	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// Move is a message of the elections that go in steps: [Peterson], [Alternate] and
// [PetersonFibonacci]. In each step every candidate sends one token to the next candidate, so a
// step takes exactly n messages.
type Move struct {
	ID   protocol.ID
	Step int32
	Kind Kind
}

// stepping is what those elections share: all but the rule for a token of the current step.
type stepping struct {
	// value is the ID that a candidate stands for, or NoID in a relay.
	value     protocol.ID
	step      int32
	announcer bool
	held      hold.Queue[Move]
}

// Beaten reports whether the node has become a relay.
func (s *stepping) Beaten() bool { return s.value == protocol.NoID }

// receive gives a token of the current step to rule, and deals with any other message.
func (s *stepping) receive(from protocol.Port, m Move, out *protocol.Out[Move], rule func(protocol.ID, *protocol.Out[Move])) {
	switch {
	case m.Kind == Elected && s.announcer:
	case m.Kind == Elected:
		announce(m.ID, onward(from), m, out)
	case s.Beaten():
		out.Send(onward(from), m)
	default:
		s.held.Deliver(from, m, out, func(from protocol.Port, m Move, out *protocol.Out[Move]) bool {
			switch {
			case s.Beaten():
				out.Send(onward(from), m)
			case m.Step == s.step:
				rule(m.ID, out)
			default:
				return false
			}
			return true
		})
	}
}

func (s *stepping) oddStep() bool { return s.step%2 == 1 }

// next takes the next step by sending a token.
func (s *stepping) next(id protocol.ID, to protocol.Port, out *protocol.Out[Move]) {
	s.step++
	out.Send(to, Move{Kind: Token, ID: id, Step: s.step})
}

func (s *stepping) lose() { s.value = protocol.NoID }

// win announces the value, whose owner may be another node.
func (s *stepping) win(out *protocol.Out[Move]) {
	s.announcer = true
	announce(s.value, protocol.Next, Move{Kind: Elected, ID: s.value}, out)
}
