package catalogue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

// traceVersion is the version of the format that [Trace] has.
const traceVersion = 1

const (
	maxTraceSteps = 5_000_000
	maxTraceBytes = 512 << 20
	// stepBytes is the peak for a step while it is recorded and saved.
	stepBytes = 512
)

// Trace is one run, step by step, with all that is needed to repeat it. Its JSON is the trace file.
type Trace struct {
	Version int  `json:"version"`
	Spec    Spec `json:"run"`
	// Network is nil if Spec.Topology is a generator.
	Network *TracedNetwork `json:"network,omitempty"`
	// IDs and Initiators go by node number, and overrule the Spec. Nil initiators are all nodes.
	IDs        []protocol.ID   `json:"ids"`
	Initiators []int           `json:"initiators,omitempty"`
	Steps      []election.Step `json:"steps"`
	// Violation is what went wrong, where the steps cannot show it: a run that could go on for ever.
	Violation *election.Violation `json:"violation,omitempty"`
}

// TracedNetwork is a network that came from a file. It has a node for each of the trace's IDs.
type TracedNetwork struct {
	Kind   topology.Kind   `json:"kind"`
	Links  []topology.Link `json:"links"`
	Names  []string        `json:"names,omitempty"`
	Labels []string        `json:"labels,omitempty"`
	// Positions is nil for a node that has none.
	Positions []*[2]float64 `json:"positions,omitempty"`
}

// Trace returns the trace of some steps in this run, with its set-up as it stands now.
func (r *Run) Trace(steps []election.Step) *Trace {
	t := &Trace{Version: traceVersion, Spec: r.Spec, Initiators: r.Setup.Initiators, Steps: append([]election.Step{}, steps...)}
	t.Spec.Topology, t.Spec.Schedule = r.unshuffled.Name, r.Options.Schedule
	for node := range r.unshuffled.Nodes() {
		t.IDs = append(t.IDs, r.Setup.ID(node))
	}
	if _, err := topology.Generate(t.Spec.Topology, t.Spec.Seed); err != nil || r.unshuffled.Names != nil {
		t.Network = traceNetwork(r.unshuffled)
	}
	return t
}

// Record returns the trace of the run that [Run.Simulate] makes.
func (r *Run) Record(ctx context.Context) (*Trace, error) {
	limit := min(maxTraceSteps, r.memory/stepBytes)
	tooLong := fmt.Errorf("the run has more steps than the %d that a trace can hold; try a smaller network, or repeat the run by its seed", limit)
	options := r.Options
	options.MaxMessages = min(options.MaxMessages, limit)
	// The fast driver finds a run too long in a small part of the time and the memory.
	if result, _ := r.Entry.Simulate(ctx, r.Setup, options); result.Messages+result.Announcements+int64(r.Setup.Network.Nodes()) > limit {
		return nil, tooLong
	}
	stepper, err := r.Entry.Stepper(r.Setup, r.Options)
	if err != nil {
		return nil, err
	}
	t := r.Trace(nil)
	for step, more := stepper.Next(); more && err == nil && ctx.Err() == nil; step, more = stepper.Next() {
		event, failure := stepper.Take(step)
		t.Steps, err = append(t.Steps, event.Step), failure
	}
	return t, context.Cause(ctx)
}

// ReadTrace reads a trace file, or any JSON object that has a trace under the key "trace".
func ReadTrace(r io.Reader) (*Trace, error) {
	limited := &io.LimitedReader{R: decoded(r), N: maxTraceBytes}
	var file struct {
		Trace
		Inner *Trace `json:"trace"`
		// A report's own violation is of no use here, whatever its form.
		Violation json.RawMessage `json:"violation"`
	}
	err := json.NewDecoder(limited).Decode(&file)
	t := file.Inner
	if t == nil {
		t = &file.Trace
		if err == nil && t.Version > 0 && file.Violation != nil {
			err = json.Unmarshal(file.Violation, &t.Violation)
		}
	}
	switch {
	case limited.N == 0:
		return nil, fmt.Errorf("the trace is longer than the limit of %d MiB", maxTraceBytes>>20)
	case t.Version > traceVersion:
		return nil, fmt.Errorf("the trace has version %d, and this program reads up to version %d; use a newer one", t.Version, traceVersion)
	case err != nil:
		return nil, fmt.Errorf("this is no complete trace in JSON: %w", err)
	case t.Version < 1:
		return nil, errors.New("this JSON holds no trace; 'sim --trace' saves one, and 'check' gives one when it finds a violation")
	}
	return t, nil
}

// Prepare returns the run that the trace was made in. It reads no file, and waives the
// algorithm's assumptions. Memory is as in [Conditions].
func (t *Trace) Prepare(ctx context.Context, memory int64) (r *Run, err error) {
	conditions := Conditions{Waive: true, Memory: memory}
	if t.Network != nil {
		if conditions.Network, err = t.Network.build(t.Spec.Topology, len(t.IDs)); err != nil {
			return nil, err
		}
	}
	if r, err = newRun(t.Spec, conditions); err != nil {
		return nil, err
	}
	if n := r.Setup.Network.Nodes(); len(t.IDs) != n {
		return nil, fmt.Errorf("the trace has %d IDs for %d nodes", len(t.IDs), n)
	}
	r.Setup.IDs, r.Setup.Initiators = t.IDs, t.Initiators
	if err := r.Setup.Validate(); err != nil {
		return nil, err
	}
	if err := r.admit(true); err != nil {
		return nil, err
	}
	return r, r.populate(ctx)
}

func traceNetwork(network *topology.Network) *TracedNetwork {
	traced := &TracedNetwork{
		Kind: network.Kind, Links: slices.AppendSeq([]topology.Link{}, network.EachLink), Names: network.Names, Labels: network.Labels,
	}
	for _, p := range network.Positions {
		var position *[2]float64
		if sum := p.X + p.Y; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			position = &[2]float64{p.X, p.Y}
		}
		traced.Positions = append(traced.Positions, position)
	}
	return traced
}

func (t *TracedNetwork) build(name string, nodes int) (*topology.Network, error) {
	if t.Names != nil && len(t.Names) != nodes || t.Labels != nil && len(t.Labels) != nodes || t.Positions != nil && len(t.Positions) != nodes {
		return nil, fmt.Errorf("the trace has %d IDs, but %d names, %d labels and %d positions", nodes, len(t.Names), len(t.Labels), len(t.Positions))
	}
	network, err := topology.FromLinks(name, nodes, t.Links)
	if err != nil {
		return nil, err
	}
	network.Names, network.Labels = t.Names, t.Labels
	for _, position := range t.Positions {
		if position == nil {
			position = &[2]float64{math.NaN(), math.NaN()}
		}
		network.Positions = append(network.Positions, topology.Point{X: position[0], Y: position[1]})
	}
	if t.Kind != topology.General {
		network = network.Recognised() // It numbers the ports as it did when the file was read.
	}
	return network, nil
}
