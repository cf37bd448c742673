package catalogue

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

// Replay repeats a trace of this run, and tells each step in a numbered sentence unless tell is
// nil. The report and the error are as for [Run.Simulate]; a step that cannot be taken is an
// error too.
func (r *Run) Replay(ctx context.Context, trace *Trace, tell func(line string)) (Report, error) {
	stepper, err := r.Entry.Stepper(r.Setup, r.Options)
	if err != nil {
		return Report{}, err
	}
	story := narrator{&r.Setup, slices.Contains(r.Setup.IDs, 0)}
	for i, step := range trace.Steps {
		event, err := stepper.Take(step)
		if _, endless := errors.AsType[*election.Violation](err); endless {
			break
		}
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return Report{}, fmt.Errorf("step %d: %w", i+1, err)
		}
		if tell != nil {
			tell(fmt.Sprintf("%d. %s", i+1, story.tell(event)))
		}
	}
	replayed := *r
	if started := Started(trace.Steps); len(started) > 0 {
		replayed.Setup.Initiators = started
	}
	report := replayed.Report(stepper.Result())
	if _, report.Unfinished = stepper.Next(); report.Unfinished && report.Violation == nil {
		report.Violation = trace.Violation
	}
	if report.Violation != nil {
		return report, report.Violation
	}
	return report, nil
}

// narrator puts the steps of one run into words.
type narrator struct {
	setup *election.Setup
	// zeroIsID is false if no node has the ID 0, so that a field that holds it is unused.
	zeroIsID bool
}

// tell returns what happened in one step as a sentence.
func (n narrator) tell(event sim.Event) string {
	var deeds []string
	did := func(format string, args ...any) { deeds = append(deeds, fmt.Sprintf(format, args...)) }
	if m := event.Received; m == nil {
		did("starts")
	} else {
		verb := map[bool]string{false: "gets", true: "is woken by"}[event.Woke]
		did("%s %s from %s%s", verb, n.message(m.Body), n.nodes(m.From), tellOvertaking(event.Overtakes))
	}
	for _, draw := range event.Draws {
		did("draws %d", draw)
	}
	for _, stage := range event.Stages {
		did("enters stage %d", stage)
	}
	switch event.Verdict.Role {
	case protocol.Leader:
		did("becomes the LEADER")
	case protocol.Defeated:
		did("accepts ID %d as leader", event.Verdict.Leader)
	case protocol.Stuck:
		did("finds that nobody can be elected")
	}
	for sent := event.Sent; len(sent) > 0; {
		body, receivers := sent[0].Body, []int(nil)
		for ; len(sent) > 0 && (receivers == nil || reflect.DeepEqual(sent[0].Body, body)); sent = sent[1:] {
			receivers = append(receivers, sent[0].To)
		}
		did("sends %s to %s", n.message(body), n.nodes(receivers...))
	}
	return n.setup.Describe(event.Node) + " " + inWords(deeds)
}

func tellOvertaking(older int) string {
	if older == 0 {
		return ""
	}
	return fmt.Sprintf(" (overtaking %d sent earlier)", older)
}

func (n narrator) nodes(nodes ...int) string {
	const most = 8
	if len(nodes) > most {
		return fmt.Sprintf("%d neighbours", len(nodes))
	}
	names := make([]string, len(nodes))
	for i, node := range nodes {
		if names[i] = n.setup.Network.NodeName(node); n.setup.Network.Names != nil {
			names[i] = fmt.Sprintf("%q", names[i])
		}
	}
	if len(nodes) == 1 {
		return "node " + names[0]
	}
	return "nodes " + strings.Join(names, ", ")
}

// inWords joins a list as "a, b and c".
func inWords(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// message writes a message as "Probe(id 3, stage 1)". It goes by its field Kind if it has
// one, and leaves out the fields that are zero.
func (n narrator) message(body any) string {
	message := reflect.ValueOf(body)
	if message.Kind() != reflect.Struct {
		return n.value(message)
	}
	name := message.Type().Name()
	var parts []string
	for field, value := range message.Fields() {
		switch label := strings.ToLower(field.Name); {
		case field.Name == "Kind":
			name = fmt.Sprint(value)
		case value.IsZero() && (!n.zeroIsID || field.Type != reflect.TypeFor[protocol.ID]()):
		case value.Kind() == reflect.Bool:
			parts = append(parts, label)
		default:
			parts = append(parts, label+" "+n.value(value))
		}
	}
	if len(parts) == 0 {
		return name
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

// value writes a field, with any IDs in it as the user knows them.
func (n narrator) value(value reflect.Value) string {
	var parts []string
	switch value.Kind() {
	case reflect.String:
		return fmt.Sprintf("%q", value)
	case reflect.Array, reflect.Slice:
		for _, element := range value.Seq2() {
			parts = append(parts, n.value(element))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			parts = append(parts, n.value(field))
		}
	default:
		if !value.IsValid() || value.Type() != reflect.TypeFor[protocol.ID]() {
			return fmt.Sprint(value)
		}
		if id := protocol.ID(value.Int()); id != protocol.NoID {
			return fmt.Sprint(n.setup.Translate(id))
		}
		return "none"
	}
	return "[" + strings.Join(parts, " ") + "]"
}
