package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// Stepper runs an election one step at a time, for pictures, replays and adversaries.
// Taking the step that [Stepper.Next] offers each time gives exactly the run of [Run].
type Stepper struct {
	*books
	machine  steppable
	awake    []bool
	starters []int // initiators that may still be asleep
	inboxes  map[inbox][]*Message
	agenda   map[int64][]*Message // by Due; may hold messages that were taken early
	earliest int64                // no message in flight is due before it
	messages int
}

type inbox struct {
	node int
	port protocol.Port
}

// steppable hides the algorithm's types from a Stepper.
type steppable interface {
	step(event *Event, coins func(int) int)
	state(node int) any
	finish() (election.Result, error)
}

// NewStepper returns an election in which no node has woken yet.
func NewStepper[S, M any, P protocol.Machine[S, M]](algorithm P, setup election.Setup, options Options) (*Stepper, error) {
	if err := setup.Validate(); err != nil {
		return nil, err
	}
	w := &world[S, M, P]{}
	w.init(algorithm, setup, options)
	return &Stepper{
		books: &w.books, machine: w, awake: w.awake, starters: slices.Collect(setup.Starters),
		inboxes: map[inbox][]*Message{}, agenda: map[int64][]*Message{},
	}, nil
}

// Next returns the step that the schedule takes next, or false if the run is over.
func (s *Stepper) Next() (election.Step, bool) {
	for ; len(s.starters) > 0; s.starters = s.starters[1:] {
		if node := s.starters[0]; !s.awake[node] {
			return election.Step{Node: node, Port: protocol.NoPort}, true
		}
	}
	for ; len(s.inboxes) > 0; s.earliest++ {
		for due := s.agenda[s.earliest]; len(due) > 0; due = due[1:] {
			m := due[0]
			if place := slices.Index(s.inboxes[inbox{m.To, m.ToPort}], m); place >= 0 {
				s.agenda[s.earliest] = due
				return election.Step{Node: m.To, Port: m.ToPort, Overtakes: place}, true
			}
		}
		delete(s.agenda, s.earliest)
	}
	return election.Step{}, false
}

// Choice is a step that can be taken now, with the message that it delivers, if any.
type Choice struct {
	election.Step
	Message *Message
}

// Choices returns every step that can be taken now: the sleeping initiators, and then the
// messages, of which only the oldest on each link unless the schedule is Unordered.
func (s *Stepper) Choices() []Choice {
	var choices []Choice
	for _, node := range s.starters {
		if !s.awake[node] {
			choices = append(choices, Choice{Step: election.Step{Node: node, Port: protocol.NoPort}})
		}
	}
	boxes := slices.SortedFunc(maps.Keys(s.inboxes), func(a, b inbox) int {
		return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.port, b.port))
	})
	for _, box := range boxes {
		for place, m := range s.inboxes[box] {
			if place == 0 || s.options.Schedule == Unordered {
				choices = append(choices, Choice{election.Step{Node: box.node, Port: box.port, Overtakes: place}, m})
			}
		}
	}
	return choices
}

// Take takes one step. Draws that the step does not give come from the seed. A step that
// cannot be taken now is an error, and so is one that passes Options.MaxMessages; that the
// election went wrong is told by [Stepper.Violation] instead.
func (s *Stepper) Take(step election.Step) (Event, error) {
	received, err := s.claim(step)
	if err != nil {
		return Event{}, err
	}
	if received != nil {
		s.now = max(s.now, received.Due)
	}
	event := Event{Step: step, Time: s.now, Received: received}
	event.Draws = nil
	s.machine.step(&event, func(n int) int {
		draw := s.options.Coins(n)
		if i := len(event.Draws); i < len(step.Draws) && (step.Draws[i] < 0 || step.Draws[i] >= n) {
			err = fmt.Errorf("%s draws from 0 to %d, not %d", s.setup.Describe(step.Node), n-1, step.Draws[i])
		} else if i < len(step.Draws) {
			draw = step.Draws[i]
		}
		event.Draws = append(event.Draws, draw)
		return draw
	})
	event.Sent = slices.DeleteFunc(event.Sent, func(m *Message) bool { return !s.post(m) })
	return event, cmp.Or(err, s.endless())
}

// claim checks a step, and takes its message off the link.
func (s *Stepper) claim(step election.Step) (*Message, error) {
	if step.Node < 0 || step.Node >= len(s.awake) {
		return nil, fmt.Errorf("%s has no node %d", s.setup.Network.Name, step.Node)
	}
	box := inbox{step.Node, step.Port}
	waiting := s.inboxes[box]
	switch {
	case step.Port == protocol.NoPort && s.awake[step.Node]:
		return nil, fmt.Errorf("%s is awake already", s.setup.Describe(step.Node))
	case step.Port == protocol.NoPort && s.setup.Initiators != nil && !slices.Contains(s.starters, step.Node):
		return nil, fmt.Errorf("%s is no initiator", s.setup.Describe(step.Node))
	case step.Port == protocol.NoPort:
		return nil, nil
	case step.Overtakes < 0 || step.Overtakes >= len(waiting):
		return nil, fmt.Errorf("%s has %d messages under way to port %d, so there is no message %d",
			s.setup.Describe(step.Node), len(waiting), step.Port, step.Overtakes+1)
	case step.Overtakes > 0 && s.options.Schedule != Unordered:
		return nil, fmt.Errorf("a message overtakes another, which only the schedule %s allows", Unordered)
	}
	m := waiting[step.Overtakes]
	copy(waiting[1:], waiting[:step.Overtakes])
	if s.inboxes[box] = waiting[1:]; len(waiting) == 1 {
		delete(s.inboxes, box)
	}
	return m, nil
}

// post puts a message on its link, and reports whether there is one.
func (s *Stepper) post(m *Message) bool {
	to, port := s.setup.Network.Peer(m.From, int(m.FromPort))
	if to < 0 {
		s.tally.Fail(s.setup.NoSuchPort(m.From, m.FromPort))
		return false
	}
	m.Number, m.To, m.ToPort = s.messages, to, protocol.Port(port)
	m.Sent, m.Due = s.now, s.now+1
	if s.options.Schedule != Unit {
		m.Due = s.now + int64(s.delays.inOrder(s.delays.draw(), s.now, int32(to), int32(port)))
	}
	s.messages++
	box := inbox{to, m.ToPort}
	s.inboxes[box] = append(s.inboxes[box], m)
	s.agenda[m.Due] = append(s.agenda[m.Due], m)
	s.earliest = min(s.earliest, m.Due)
	return true
}

// State returns a pointer to a node's state, which the next step may change.
func (s *Stepper) State(node int) any { return s.machine.state(node) }

// Violation returns the first thing that has gone wrong so far, or nil.
func (s *Stepper) Violation() *election.Violation { return s.tally.Violation() }

// Result returns the counts so far and, once the run is over, judges it as [Run] does.
func (s *Stepper) Result() (election.Result, error) {
	if _, more := s.Next(); !more {
		return s.machine.finish()
	}
	result := s.tally.SoFar()
	result.Time = s.now
	if v := s.Violation(); v != nil {
		return result, v
	}
	return result, nil
}
