package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

var smallNetworks = []string{
	"ring:1", "ring:2", "ring:7", "line:1", "line:5", "star:6", "tree:9", "complete:5", "chordal:9", "hypercube:3", "torus:3x4", "random:9,14",
}

func prepared(t rapid.TB, spec catalogue.Spec) *catalogue.Run {
	t.Helper()
	run, err := catalogue.Prepare(context.Background(), spec, catalogue.Conditions{Waive: true})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// checkFilm holds a film to what the page relies on.
func checkFilm(t rapid.TB, r *recording) {
	t.Helper()
	f := r.Film
	if got, want := int64(len(f.Messages.Route)), r.Outcome.Messages+r.Outcome.Announcements; got != want {
		t.Fatalf("%s: the film has %d messages, and the simulator counted %d", r.Setting, got, want)
	}
	if !slices.IsSorted(f.Steps.Time) {
		t.Fatalf("%s: time runs backwards", r.Setting)
	}
	for step, m := range f.Steps.Message {
		if m < 0 {
			continue
		}
		route, sent := f.Messages.Route[m], f.Messages.Sent[m]
		if f.Drawing.Ends[route] != f.Steps.Node[sent] || f.Drawing.Ends[route^1] != f.Steps.Node[step] {
			t.Fatalf("%s: message %d is drawn on another link than it took", r.Setting, m)
		}
		if f.Steps.Time[step] <= f.Steps.Time[sent] {
			t.Fatalf("%s: message %d takes no time", r.Setting, m)
		}
	}
	leader := slices.Index(f.Steps.Role, roleLeader)
	if r.Outcome.Violation == nil && !r.Outcome.Stuck && (leader < 0 || f.Drawing.IDs[f.Steps.Node[leader]] != *r.Outcome.Leader) {
		t.Fatalf("%s: the film does not crown ID %d", r.Setting, *r.Outcome.Leader)
	}
}

func TestFilmShowsTheSimulatorsRun(t *testing.T) {
	for _, entry := range catalogue.All() {
		for _, network := range smallNetworks {
			run := prepared(t, catalogue.Spec{Algorithm: entry.Name, Topology: network, Winner: "max", Seed: 3})
			if entry.Misfit(run.Setup.Network, sim.Random) != nil {
				continue
			}
			want, err := run.Simulate(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			r, err := record(t.Context(), run, script{})
			if err != nil {
				t.Fatal(err)
			}
			checkFilm(t, r)
			times := r.Film.Steps.Time
			if r.Outcome.Messages != want.Messages || *r.Outcome.Leader != *want.Leader || int64(times[len(times)-1]) != want.Time {
				t.Errorf("%s on %s: recorded %+v, simulated %+v", entry.Name, network, r.Outcome, want)
			}
		}
	}
}

func TestAdversaryIsObeyed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := prepared(t, catalogue.Spec{
			Topology: rapid.SampledFrom(smallNetworks).Draw(t, "network"), Seed: rapid.Uint64().Draw(t, "seed"),
			Schedule: sim.Schedule(rapid.IntRange(0, 2).Draw(t, "schedule")), Unoriented: rapid.Bool().Draw(t, "unoriented"),
		})
		stepper, err := run.Entry.Stepper(run.Setup, run.Options)
		if err != nil {
			t.Fatal(err)
		}
		var plan script
		var delivered column
		for step, more := stepper.Next(); more; step, more = stepper.Next() {
			if rapid.Bool().Draw(t, "interfere") {
				step = rapid.SampledFrom(stepper.Choices()).Draw(t, "choice").Step
				plan.choices = append(plan.choices, choice{len(delivered), step})
			}
			event, err := stepper.Take(step)
			if err != nil {
				t.Fatal(err)
			}
			if delivered.add(-1); event.Received != nil {
				delivered[len(delivered)-1] = int32(event.Received.Number)
			}
		}
		r, err := record(context.Background(), run, plan)
		if err != nil {
			t.Fatal(err)
		}
		checkFilm(t, r)
		if !slices.Equal(r.Film.Steps.Message, delivered) || r.Outcome.Violation != nil {
			t.Fatalf("delivered %v with violation %v, want %v", r.Film.Steps.Message, r.Outcome.Violation, delivered)
		}
	})
}

func TestFilmEndsWithTheTree(t *testing.T) {
	run := prepared(t, catalogue.Spec{Algorithm: "echo", Topology: "random:30,60", Seed: 1})
	result, err := run.Entry.Simulate(t.Context(), run.Setup, run.Options)
	if err != nil {
		t.Fatal(err)
	}
	r, err := record(t.Context(), run, script{})
	if err != nil {
		t.Fatal(err)
	}
	last := map[int32]int32{}
	for step, node := range r.Film.Steps.Node {
		last[node] = r.Film.Steps.Parent[step]
	}
	if len(result.Tree) != 29 {
		t.Fatalf("the tree has %d links", len(result.Tree))
	}
	for _, link := range result.Tree {
		if route := last[link[0]]; route < 0 || r.Film.Drawing.Ends[route^1] != link[1] {
			t.Errorf("node %d is drawn without its parent %d", link[0], link[1])
		}
	}
}

func TestRingsRunClockwise(t *testing.T) {
	for _, n := range []int{1, 2, 3, 6} {
		for seed := range uint64(8) {
			ring, _ := topology.NewRing(n)
			d := newDrawing(&election.Setup{Network: ring.Unoriented(seed)})
			var want column
			for node := range n {
				want.add(node)
				want.add((node + 1) % n)
			}
			if !slices.Equal(d.Ends, want) {
				t.Errorf("ring:%d, seed %d: the links are %v, want %v", n, seed, d.Ends, want)
			}
		}
	}
}

func TestLargeRunsAreSummarised(t *testing.T) {
	for _, c := range []struct {
		network, ids string
		messages     int64
	}{{"ring:5000", "descending", 9999}, {"ring:1000", "ascending", 500_500}} {
		r, err := record(t.Context(), prepared(t, catalogue.Spec{Algorithm: "chang-roberts", Topology: c.network, IDs: c.ids}), script{})
		if err != nil || r.Film != nil || r.Summarised == "" || r.Outcome.Messages != c.messages {
			t.Errorf("%s: got %+v, %v", c.network, r, err)
		}
	}
}

func TestTraceEndsWhereItsStepsDo(t *testing.T) {
	run := prepared(t, catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:4"})
	trace := run.Trace([]election.Step{{Node: 2, Port: -1}})
	trace.Violation = election.Violate(election.EndlessRun, "as the checker found")
	r, err := record(t.Context(), run, scriptOf(trace))
	if err != nil || !slices.Equal(r.Film.Steps.Node, column{2}) || r.Outcome.Violation != trace.Violation {
		t.Errorf("got %+v, %v", r, err)
	}
}

const hostileName = `R&D <b>lab</b></script><script>document.title='broken'</script><!--`

func hostileRun(t *testing.T) *catalogue.Run {
	t.Helper()
	network, err := topology.FromLinks(hostileName, 4, []topology.Link{{0, 1}, {1, 2}, {2, 0}, {2, 3}})
	if err != nil {
		t.Fatal(err)
	}
	network.Names = []string{hostileName, "b", "c", "d"}
	run, err := catalogue.Prepare(t.Context(), catalogue.Spec{Algorithm: "echo", IDs: "ascending"}, catalogue.Conditions{Network: network})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestReplayKeepsNamesAsText(t *testing.T) {
	var first, second bytes.Buffer
	for _, page := range []*bytes.Buffer{&first, &second} {
		if err := WriteReplay(t.Context(), page, hostileRun(t), nil); err != nil {
			t.Fatal(err)
		}
	}
	if first.String() != second.String() {
		t.Error("one run gave two different files")
	}
	if strings.Contains(first.String(), "<b>") {
		t.Error("a name became markup")
	}
	_, data, _ := strings.Cut(first.String(), `id="data">`)
	data, _, _ = strings.Cut(data, "</script>")
	var r recording
	if err := json.Unmarshal([]byte(data), &r); err != nil || r.Film.Drawing.Labels[0] != hostileName {
		t.Errorf("the name did not survive: %v", err)
	}
}
