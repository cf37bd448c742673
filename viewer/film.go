package viewer

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/plain"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

// maxStateBytes caps the text of all inner states. Later steps are kept without theirs.
const maxStateBytes = 24 << 20

// The roles that the page draws. web/roles.js has the same numbers.
const (
	_ = iota // asleep, which no step leaves a node
	roleCandidate
	roleBeaten
	roleInformed
	roleLeader
	roleStuck
)

// film is a run step by step, in columns, with each distinct text kept once.
type film struct {
	Drawing    *drawing `json:"drawing"`
	Initiators []int    `json:"initiators,omitempty"`
	Steps      struct {
		Node    column `json:"node"`
		Time    column `json:"time"`
		Message column `json:"message"`
		Role    column `json:"role"`
		Parent  column `json:"parent"`
		State   column `json:"state"`
	} `json:"steps"`
	Messages struct {
		Route column `json:"route"`
		Sent  column `json:"sent"`
		Body  column `json:"body"`
		Stage column `json:"stage"`
	} `json:"messages"`
	StageStarts column      `json:"stageStarts"`
	Bodies      []string    `json:"bodies"`
	Briefs      [][2]string `json:"briefs"`
	States      []column    `json:"states"`
	Fields      [][2]string `json:"fields"`

	setup   *election.Setup
	wording func(body any) string
	// pace is the time that an adversary's step is given.
	pace        int
	clock       int
	tick        int64
	verdicts    []protocol.Role
	bodies      map[any]int
	states      map[string]int
	fields      map[plain.Field]int
	statesBytes int
}

func newFilm(run *catalogue.Run) *film {
	f := &film{
		Drawing: newDrawing(&run.Setup), Initiators: run.Setup.Initiators, StageStarts: column{0},
		setup: &run.Setup, wording: run.Wording(), pace: 8,
		verdicts: make([]protocol.Role, run.Setup.Network.Nodes()),
		bodies:   map[any]int{}, states: map[string]int{}, fields: map[plain.Field]int{},
	}
	if run.Options.Schedule == sim.Unit {
		f.pace = 1
	}
	return f
}

// add appends a step, after which its node is in this state.
func (f *film) add(event sim.Event, state any, forced bool) {
	step, delivered, parent := len(f.Steps.Node), -1, -1
	if event.Received != nil {
		delivered = event.Received.Number
	}
	if spanning, ok := state.(protocol.Spanning); ok {
		parent = f.Drawing.route(event.Node, spanning.Parent())
	}
	f.Steps.Time.add(f.timeOf(event, forced))
	f.Steps.Node.add(event.Node)
	f.Steps.Message.add(delivered)
	f.Steps.Role.add(f.roleAfter(event, state))
	f.Steps.Parent.add(parent)
	f.Steps.State.add(f.keepState(state))
	for _, stage := range event.Stages {
		for len(f.StageStarts) <= stage {
			f.StageStarts.add(step + 1)
		}
	}
	for _, m := range event.Sent {
		stage := m.Stage
		if m.Announcement {
			stage = -1
		}
		f.Messages.Route.add(f.Drawing.route(m.From, m.FromPort))
		f.Messages.Sent.add(step)
		f.Messages.Body.add(f.keepBody(m.Body))
		f.Messages.Stage.add(stage)
	}
}

// timeOf returns the simulator's tick as long as the schedule is followed. An adversary
// makes nonsense of the ticks, so each of its steps gets a time of its own, and no message
// arrives at the time of its sending.
func (f *film) timeOf(event sim.Event, forced bool) int {
	if forced && event.Received != nil {
		f.clock += f.pace
	} else {
		f.clock += int(event.Time - f.tick)
	}
	if m := event.Received; m != nil {
		f.clock = max(f.clock, int(f.Steps.Time[f.Messages.Sent[m.Number]])+1)
	}
	f.tick = event.Time
	return f.clock
}

func (f *film) roleAfter(event sim.Event, state any) int {
	if event.Verdict.Role != protocol.Undecided {
		f.verdicts[event.Node] = event.Verdict.Role
	}
	switch f.verdicts[event.Node] {
	case protocol.Leader:
		return roleLeader
	case protocol.Defeated:
		return roleInformed
	case protocol.Stuck:
		return roleStuck
	}
	if competitor, ok := state.(protocol.Competitor); ok && competitor.Beaten() {
		return roleBeaten
	}
	return roleCandidate
}

// intern returns the number of a key, counted in the order of first sight, and whether this
// is that first sight.
func intern[K comparable](numbers map[K]int, key K) (number int, fresh bool) {
	number, known := numbers[key]
	if !known {
		number = len(numbers)
		numbers[key] = number
	}
	return number, !known
}

func (f *film) keepState(state any) int {
	if f.statesBytes > maxStateBytes {
		return -1
	}
	var fields column
	var key []byte
	for _, field := range plain.Fields(state, f.setup.Translate) {
		number, fresh := intern(f.fields, field)
		if fresh {
			f.Fields = append(f.Fields, [2]string{field.Name, field.Value})
			f.statesBytes += len(field.Name) + len(field.Value)
		}
		fields.add(number)
		key = binary.AppendUvarint(key, uint64(number))
	}
	number, fresh := intern(f.states, string(key))
	if fresh {
		f.States = append(f.States, fields)
	}
	return number
}

func (f *film) keepBody(body any) int {
	key := body // Most messages repeat, and wording one costs far more than comparing it.
	if t := reflect.TypeOf(body); t != nil && !t.Comparable() {
		key = f.wording(body)
	}
	number, fresh := intern(f.bodies, key)
	if fresh {
		f.Bodies, f.Briefs = append(f.Bodies, f.wording(body)), append(f.Briefs, f.brief(body))
	}
	return number
}

// brief returns the little of a message that fits on a label: its kind, if its type has
// several, and the first ID that it carries.
func (f *film) brief(body any) [2]string {
	message := reflect.ValueOf(body)
	if message.Kind() != reflect.Struct {
		return [2]string{"", f.wording(body)}
	}
	var kind, id string
	for field, value := range message.Fields() {
		switch {
		case field.Name == "Kind":
			kind = fmt.Sprint(value)
		case id == "" && field.Type == reflect.TypeFor[protocol.ID]() && !value.IsZero():
			id = f.wording(value.Interface())
		}
	}
	return [2]string{kind, id}
}
