package catalogue_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// checkCase is a network for an algorithm, with the IDs and initiators to try on it.
type checkCase struct{ topology, ids, initiators string }

// checkCases returns an entry's cases. The first is small enough to search without reduction.
func checkCases(e catalogue.Entry) []checkCase {
	every := func(topologies ...string) (cases []checkCase) {
		for _, topology := range topologies {
			cases = append(cases, checkCase{topology, "all", "any"})
		}
		return cases
	}
	switch e.Network {
	case topology.Ring:
		if e.Randomised {
			return []checkCase{{"ring:3", "random", "all"}, {"ring:1", "all", "any"}, {"ring:2", "all", "any"}}
		}
		return append(every("ring:3", "ring:1", "ring:2"), checkCase{"ring:4", "all", "all"})
	case topology.Tree:
		return every("star:4", "line:1", "line:2", "line:4")
	case topology.Complete:
		return append(every("complete:3", "complete:1", "complete:2"), checkCase{"complete:4", "random", "0,1"})
	case topology.Chordal:
		return every("chordal:4", "chordal:1", "chordal:2", "chordal:3")
	case topology.Hypercube:
		return append([]checkCase{{"hypercube:2", "random", "any"}}, every("hypercube:0", "hypercube:1")...)
	case topology.Torus:
		if e.Oriented {
			return []checkCase{{"torus:3x3", "random", "0,4"}, {"torus:3x3", "random", "0,1,5"}}
		}
		return []checkCase{{"torus:3x3", "random", "one"}}
	}
	return append(every("line:3", "line:1", "ring:1", "ring:2"), checkCase{"complete:3", "all", "all"})
}

func checkSpec(t *testing.T, spec catalogue.Spec, options check.Options) (*catalogue.Run, catalogue.CheckReport, error) {
	t.Helper()
	spec.Widen(&options)
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Waive: true})
	if err != nil {
		t.Fatal(err)
	}
	report, err := run.Check(t.Context(), options)
	return run, report, err
}

// specsOf returns a case on FIFO and on reordering links, with its ports shuffled if the
// algorithm allows.
func specsOf(e catalogue.Entry, c checkCase) []catalogue.Spec {
	fifo := catalogue.Spec{Algorithm: e.Name, Topology: c.topology, IDs: c.ids, Initiators: c.initiators, Unoriented: !e.Oriented, Seed: 1}
	unordered := fifo
	unordered.Schedule = sim.Unordered
	return []catalogue.Spec{fifo, unordered}
}

func TestEveryAlgorithmIsProvedOnSmallNetworks(t *testing.T) {
	for _, e := range catalogue.All() {
		t.Run(e.Name, func(t *testing.T) {
			t.Parallel()
			cases := checkCases(e)
			if testing.Short() {
				cases = cases[:1]
			}
			for _, c := range cases {
				for _, spec := range specsOf(e, c) {
					if e.FIFO && spec.Schedule == sim.Unordered {
						continue
					}
					if _, report, err := checkSpec(t, spec, check.Options{Rounds: 2, Limits: check.Limits{MaxStates: 5e6}}); err != nil || !report.OK {
						t.Errorf("%+v: %v\n%q", spec, err, report.Story)
					}
				}
			}
		})
	}
}

// The reduced search visits only real states, so as many endings are the same endings.
func TestReductionChangesNoAnswer(t *testing.T) {
	answer := func(spec catalogue.Spec, unreduced bool) string {
		_, r, err := checkSpec(t, spec, check.Options{Rounds: 2, Unreduced: unreduced, Limits: check.Limits{MaxStates: 5e6}})
		if errors.Is(err, check.ErrIncomplete) {
			t.Errorf("%+v: %v", spec, err)
		}
		if err != nil {
			return fmt.Sprint(r.Setups, " set-ups, then ", err)
		}
		return fmt.Sprint(r.Setups, " set-ups, ", r.Endings, " endings, ", *r.Fewest, " to ", *r.Most, " messages, rounds ", r.Rounds, ", won by ", r.Leaders)
	}
	for _, e := range catalogue.All() {
		t.Run(e.Name, func(t *testing.T) {
			t.Parallel()
			if e.Name == "torus-unoriented" {
				t.Skip("on the smallest torus, the set-up alone has too many states to visit them all")
			}
			for _, spec := range specsOf(e, checkCases(e)[0]) {
				if testing.Short() {
					spec.IDs = "random"
				}
				if reduced, full := answer(spec, false), answer(spec, true); reduced != full {
					t.Errorf("%+v: reduced: %s; unreduced: %s", spec, reduced, full)
				}
			}
		})
	}
}

// everyRun takes every schedule in the simulator, which shares no code with the checker, and
// returns the fewest and the most messages.
func everyRun(t *testing.T, run *catalogue.Run, steps []election.Step) (fewest, most int64) {
	stepper, err := run.Entry.Stepper(run.Setup, run.Options)
	for i := 0; err == nil && i < len(steps); i++ {
		_, err = stepper.Take(steps[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	choices := stepper.Choices()
	if len(choices) == 0 {
		result, _ := stepper.Result()
		return result.Messages, result.Messages
	}
	fewest = math.MaxInt64
	for _, choice := range choices {
		low, high := everyRun(t, run, append(slices.Clip(steps), choice.Step))
		fewest, most = min(fewest, low), max(most, high)
	}
	return fewest, most
}

func TestRangeOfMessagesIsTheSimulators(t *testing.T) {
	for _, spec := range []catalogue.Spec{
		{Algorithm: "chang-roberts-seen", Topology: "ring:3", IDs: "1,2,3", Schedule: sim.Unordered},
		{Algorithm: "echo", Topology: "line:3", IDs: "1,3,2"},
		{Algorithm: "saturation", Topology: "line:3"},
	} {
		run, report, err := checkSpec(t, spec, check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if fewest, most := everyRun(t, run, nil); fewest != *report.Fewest || most != *report.Most || fewest == most {
			t.Errorf("%s: the simulator has %d to %d, and the checker %d to %d", spec.Algorithm, fewest, most, *report.Fewest, *report.Most)
		}
	}
}

func TestBrokenAssumptionsGiveATraceThatReplays(t *testing.T) {
	for _, c := range []struct {
		spec catalogue.Spec
		want election.Property
	}{
		{catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:4", IDs: "1,2,1,2"}, election.TwoLeaders},
		{catalogue.Spec{Algorithm: "lamport", Topology: "complete:2", Schedule: sim.Unordered, Winner: "max"}, election.TwoLeaders},
		{catalogue.Spec{Algorithm: "franklin-feedback", Topology: "ring:6", IDs: "1,3,4,2,5,6", Schedule: sim.Unordered}, election.WrongWinner},
		{catalogue.Spec{Algorithm: "ghs", Topology: "line:3", IDs: "all", Schedule: sim.Unordered}, election.Deadlock},
		{catalogue.Spec{Algorithm: "kkm", Topology: "line:4", IDs: "all", Schedule: sim.Unordered}, election.Deadlock},
		{catalogue.Spec{Algorithm: "higham-przytycka", Topology: "ring:4", IDs: "all", Schedule: sim.Unordered}, election.Disagreement},
	} {
		t.Run(c.spec.Algorithm, func(t *testing.T) {
			t.Parallel()
			_, report, err := checkSpec(t, c.spec, check.Options{})
			if report.OK || !report.Complete || report.Violation == nil || report.Violation.Property != c.want || report.Misfit == "" {
				t.Fatalf("got %v and %+v, want %s", err, report, c.want)
			}
			text, err := json.Marshal(report)
			if err != nil {
				t.Fatal(err)
			}
			trace, err := catalogue.ReadTrace(bytes.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			run, err := trace.Prepare(t.Context(), 0)
			if err != nil {
				t.Fatal(err)
			}
			var story []string
			trace.Violation = nil // The simulator must find it by itself.
			again, _ := run.Replay(t.Context(), trace, func(line string) { story = append(story, line) })
			if again.Violation == nil || *again.Violation != *report.Violation || !slices.Equal(story, report.Story) {
				t.Errorf("the checker found %v, and the replay %v", report.Violation, again.Violation)
			}
		})
	}
}

func TestFranklinOvertakeNeedNotElectTheBest(t *testing.T) {
	run, report, _ := checkSpec(t, catalogue.Spec{Algorithm: "franklin-overtake", Topology: "ring:4", IDs: "1,3,2,4"}, check.Options{})
	run.Entry.Winner = catalogue.BestID
	if stricter, _ := run.Check(t.Context(), check.Options{}); !slices.Equal(report.Leaders, []protocol.ID{1, 2}) || stricter.Violation == nil || stricter.Violation.Property != election.WrongWinner {
		t.Errorf("got %+v, and with the best ID promised %+v", report, stricter)
	}
}

func TestALargeTwoWayRingTakesASinglePath(t *testing.T) {
	if testing.Short() {
		t.Skip("takes too long for -short")
	}
	spec := catalogue.Spec{Algorithm: "franklin", Topology: "ring:100", Seed: 1}
	_, report, err := checkSpec(t, spec, check.Options{Limits: check.Limits{MaxStates: 100_000}})
	if err != nil || report.States != 1201 {
		t.Errorf("got %d states and %v, want a proof in 1201", report.States, err)
	}
}
