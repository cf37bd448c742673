package torus

import (
	"github.com/primus-election/primus/algorithm/internal/marking"
	"github.com/primus-election/primus/protocol"
)

// Kind tells the messages apart.
type Kind uint8

// The kinds. A Look walks round a square. Saw tells a candidate that its Look ended at a
// worse one's square, and Seen that a worse one's Look ended at its own. Hello and List are
// the set-up of [Unoriented].
const (
	Look      = Kind(marking.Look)
	Saw       = Kind(marking.Saw)
	Seen      = Kind(marking.Seen)
	Done Kind = iota
	Hello
	List
)

// String returns the kind's name in lower case.
func (k Kind) String() string { return [...]string{"look", "saw", "seen", "done", "hello", "list"}[k] }

// The directions, which are the ports of an oriented torus.
const (
	north protocol.Port = iota
	east
	south
	west
	directions
)

// layout is what every node knows of the torus.
type layout struct {
	rows, columns int32
	plan          []Stage
}

func newLayout(rows, columns int) *layout {
	return &layout{int32(rows), int32(columns), Plan(rows, columns)}
}

// move is what a node does next for the squares.
type move uint8

const (
	rest    move = iota
	walk         // send the Look on in a direction
	report       // send Saw or Seen on a port
	advance      // enter the next stage
)

// apply is the rule that both elections share. It returns the next move, with the direction
// of a walk, or the port and the kind of a report.
func (l *layout) apply(mark *marking.Mark, from protocol.Port, m Message) (move, protocol.Port, Kind) {
	next, to := mark.Handle(marking.Signal(m.Kind), m.Stage, m.ID, from)
	switch next {
	case marking.Drop:
		return rest, to, 0
	case marking.Saw, marking.Seen:
		return report, to, Kind(next)
	case marking.Look:
		// On a thin torus a Look may pass its owner early, so only the count says that it is home.
		if direction := protocol.Port(m.Steps / int32(l.plan[m.Stage-1].Side)); direction < directions {
			return walk, direction, Look
		}
	}
	return advance, to, 0
}

// won reports whether entering this stage makes a leader.
func (l *layout) won(stage uint8) bool { return int(stage) > len(l.plan) }
