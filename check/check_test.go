package check_test

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/algorithm/graph"
	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func on(t *testing.T, shape string, ids ...protocol.ID) election.Setup {
	t.Helper()
	network, err := topology.Generate(shape, 0)
	if err != nil {
		t.Fatal(err)
	}
	return election.Setup{Network: network, IDs: ids}
}

type outbox = protocol.Out[int]

// scripted is a node whose rules a test writes in place.
type scripted struct {
	start   func(*scripted, *outbox)                     `primus:"const"`
	receive func(*scripted, protocol.Port, int, *outbox) `primus:"const"`
	self    protocol.Self
	count   int
}

func (s *scripted) Start(self protocol.Self, out *outbox) {
	s.self = protocol.Self{ID: self.ID, Degree: self.Degree}
	s.start(s, out)
}

func (s *scripted) Receive(from protocol.Port, m int, out *outbox) {
	if s.receive != nil {
		s.receive(s, from, m, out)
	}
}

// greet elects ID 1 without asking, and sends a 0 to the next node.
func greet(_ *scripted, out *outbox) {
	out.Decide(1)
	out.Send(protocol.Next, 0)
}

func pass(copies int) func(*scripted, protocol.Port, int, *outbox) {
	return func(_ *scripted, _ protocol.Port, m int, out *outbox) {
		for range copies {
			out.Send(protocol.Next, m)
		}
	}
}

func countUp(_ *scripted, _ protocol.Port, m int, out *outbox) { out.Send(protocol.Next, m+1) }

func atMost(messages int64) func(*election.Setup, []election.Stage) int64 {
	return func(*election.Setup, []election.Stage) int64 { return messages }
}

// replay takes a report's steps in the simulator.
func replay[S, M any, P protocol.Machine[S, M]](t *testing.T, algorithm P, report check.Report, steps int) *sim.Stepper {
	t.Helper()
	stepper, err := sim.NewStepper[S, M](algorithm, report.Setup, sim.Options{Schedule: sim.Unordered})
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range report.Steps[:steps] {
		if _, err := stepper.Take(step); err != nil {
			t.Fatalf("step %d of %v: %v", i+1, report.Steps, err)
		}
	}
	return stepper
}

func TestBrokenProtocolsAreCaughtInFewSteps(t *testing.T) {
	for name, c := range map[string]struct {
		node    scripted
		options check.Options
		want    string
		steps   int
	}{
		"all lead":     {node: scripted{start: func(s *scripted, out *outbox) { out.Decide(s.self.ID) }}, want: "^two leaders", steps: 2},
		"none leads":   {node: scripted{start: func(_ *scripted, out *outbox) { out.Decide(9) }}, want: "^no leader", steps: 3},
		"they differ":  {node: scripted{start: func(s *scripted, out *outbox) { out.Decide(s.self.ID + 5) }}, want: "^disagreement", steps: 2},
		"none decides": {node: scripted{start: func(*scripted, *outbox) {}}, want: "^deadlock", steps: 3},
		"no such port": {node: scripted{start: func(_ *scripted, out *outbox) { out.Send(2, 0) }}, want: "^misuse.*port 2", steps: 1},
		"two verdicts": {
			node: scripted{start: greet, receive: func(_ *scripted, _ protocol.Port, _ int, out *outbox) { out.Decide(1) }},
			want: "^misuse.*second verdict", steps: 2,
		},
		"a panic": {
			node: scripted{start: greet, receive: func(s *scripted, _ protocol.Port, m int, _ *outbox) { s.count /= m }},
			want: `^misuse: node 1 \(ID 2\) panicked at check_test.go:\d+: .*divide by zero`, steps: 2,
		},
		"an unlucky draw": {
			node: scripted{start: func(_ *scripted, out *outbox) { out.Decide(protocol.ID(1 + out.Draw(3)*out.Draw(2)/2)) }},
			want: "^(two leaders|disagreement)", steps: 2,
		},
		"a cycle":         {node: scripted{start: greet, receive: pass(1)}, want: "^endless run.*for ever$", steps: 7},
		"a pile":          {node: scripted{start: greet, receive: pass(2)}, want: "^endless run.*ever more", steps: 7},
		"a pile in a bag": {node: scripted{start: greet, receive: pass(2)}, options: check.Options{Unordered: true}, want: "^endless run.*ever more", steps: 7},
		"a cycle of 600 steps": {
			node: scripted{start: greet, receive: func(_ *scripted, _ protocol.Port, m int, out *outbox) { out.Send(protocol.Next, (m+1)%200) }},
			want: "^endless run", steps: 2500,
		},
		"no end to counting": {node: scripted{start: greet, receive: countUp}, options: check.Options{Bound: atMost(5)}, want: "^over the bound: 6 ", steps: 4},
		"the wrong winner": {
			node: scripted{start: greet},
			options: check.Options{Promise: func(_ *election.Setup, r election.Result) *election.Violation {
				return election.Violate(election.WrongWinner, "ID %d", r.Leader)
			}},
			want: "^wrong winner: ID 1", steps: 4,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, c.options.Unreduced = range []bool{false, true} {
				report, err := check.Run(t.Context(), &c.node, on(t, "ring:3"), c.options)
				if _, ok := errors.AsType[*election.Violation](err); !ok || !regexp.MustCompile(c.want).MatchString(err.Error()) {
					t.Fatalf("got %v, want %s", err, c.want)
				}
				if len(report.Steps) > c.steps {
					t.Errorf("%d steps, want at most %d", len(report.Steps), c.steps)
				}
				replay(t, &c.node, report, len(report.Steps)-1)
			}
		})
	}
}

// Each node's link holds as many messages after a lap as before, but other ones.
func TestALongRunIsNotTakenForAnEndlessOne(t *testing.T) {
	node := &scripted{start: greet, receive: func(_ *scripted, _ protocol.Port, m int, out *outbox) {
		if m < 300 {
			out.Send(protocol.Next, m+1)
		}
	}}
	for _, unordered := range []bool{false, true} {
		if report, err := check.Run(t.Context(), node, on(t, "ring:2"), check.Options{Unordered: unordered}); err != nil || report.Most != 602 {
			t.Errorf("got %+v, %v", report, err)
		}
	}
}

// The costly run ends in a state that the search has already finished by a cheaper one.
func TestBoundHoldsOnEveryWayToAState(t *testing.T) {
	node := &scripted{start: func(_ *scripted, out *outbox) {
		out.Decide(1)
		for range out.Draw(3) {
			out.Send(protocol.Next, 0)
		}
	}}
	for _, staged := range []bool{false, true} {
		options := check.Options{Bound: atMost(6), BoundUsesStages: staged}
		if report, err := check.Run(t.Context(), node, on(t, "ring:3"), options); err != nil || report.Fewest != 0 || report.Most != 6 {
			t.Errorf("got %+v, %v", report, err)
		}
		options.Bound = atMost(5)
		if _, err := check.Run(t.Context(), node, on(t, "ring:3"), options); err == nil || !strings.HasPrefix(err.Error(), "over the bound: 6 ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALargeCounterexampleKeepsOnlyItsCauses(t *testing.T) {
	ids := slices.Repeat([]protocol.ID{1, 2}, 100)
	report, err := check.Run(t.Context(), &ring.ChangRoberts{}, on(t, "ring:200", ids...), check.Options{})
	if again := replay(t, &ring.ChangRoberts{}, report, len(report.Steps)).Violation(); err == nil || !reflect.DeepEqual(error(again), err) {
		t.Errorf("the checker found %v, and the simulator %v", err, again)
	}
	if len(report.Steps) > 20 {
		t.Errorf("%d steps", len(report.Steps))
	}
}

func TestCountsArePinnedOnAnyCores(t *testing.T) {
	for _, workers := range []int{1, 3} {
		pin := func(want check.Report) func(check.Report, error) {
			return func(got check.Report, err error) {
				t.Helper()
				want.Leaders = []protocol.ID{1}
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("on %d cores got %+v and %v, want %+v", workers, got, err, want)
				}
			}
		}
		reduced := check.Options{Limits: check.Limits{Workers: workers, MaxStates: 1e6}}
		full, wide := reduced, reduced
		full.Unreduced, wide.AllIDs, wide.AnyInitiators = true, true, true
		pin(check.Report{States: 9940, Setups: 1, Endings: 1, Fewest: 36, Most: 36})(check.Run(t.Context(), &ring.ChangRoberts{}, on(t, "ring:8"), full))
		// One path: a start, the hops of each ID, and an announcement at each node.
		pin(check.Report{States: 1 + 50 + 1275 + 50, Setups: 1, Endings: 1, Fewest: 1275, Most: 1275})(check.Run(t.Context(), &ring.ChangRoberts{}, on(t, "ring:50"), reduced))
		// There are 24 orders and 15 sets of initiators.
		pin(check.Report{States: 5568, Setups: 360, Endings: 360, Fewest: 7, Most: 10})(check.Run(t.Context(), &ring.ChangRoberts{}, on(t, "ring:4"), wide))
		// One path again, although the links go both ways.
		pin(check.Report{States: 1 + 30 + 120 + 30, Setups: 1, Endings: 1, Fewest: 120, Most: 120})(check.Run(t.Context(), &ring.Franklin{}, on(t, "ring:30"), reduced))
		// By Cayley's formula there are 125 spanning trees.
		pin(check.Report{States: 32188, Setups: 1, Endings: 125, Fewest: 36, Most: 54})(check.Run(t.Context(), &graph.Echo{}, on(t, "complete:5"), reduced))
	}
}

func TestRepeatedIDsAreArrangedOnce(t *testing.T) {
	report, err := check.Run(t.Context(), &ring.ChangRoberts{}, on(t, "ring:4", 2, 1, 2, 3), check.Options{AllIDs: true})
	if err == nil || !slices.Equal(report.Setup.IDs, []protocol.ID{1, 2, 2, 3}) {
		t.Errorf("got %+v, %v", report, err)
	}
	report, err = check.Run(t.Context(), &scripted{start: greet}, on(t, "ring:4", 2, 1, 2, 3), check.Options{AllIDs: true})
	if err != nil || report.Setups != 12 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAnyInitiatorsFindsANodeThatIsNeverWoken(t *testing.T) {
	mute := &scripted{start: func(_ *scripted, out *outbox) { out.Decide(1) }}
	if _, err := check.Run(t.Context(), mute, on(t, "ring:3"), check.Options{}); err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(t.Context(), mute, on(t, "ring:3"), check.Options{AnyInitiators: true})
	if err == nil || !strings.HasPrefix(err.Error(), "deadlock") || !slices.Equal(report.Setup.Initiators, []int{0}) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestRoundsAreReportedOnlyIfTheyCutARun(t *testing.T) {
	patient := &scripted{start: func(_ *scripted, out *outbox) {
		for out.Draw(2) == 0 {
			continue
		}
		out.Decide(1)
	}}
	if report, err := check.Run(t.Context(), patient, on(t, "ring:2"), check.Options{Rounds: 5}); err != nil || report.Rounds != 5 || report.Endings != 25 {
		t.Errorf("got %+v, %v", report, err)
	}
	once := &scripted{start: func(_ *scripted, out *outbox) { out.Decide(protocol.ID(1 + out.Draw(2)/2)) }}
	if report, err := check.Run(t.Context(), once, on(t, "ring:2"), check.Options{Rounds: 1}); err != nil || report.Rounds != 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestASearchCutShortIsNoProof(t *testing.T) {
	expect := func(want string) func(check.Report, error) {
		return func(_ check.Report, err error) {
			t.Helper()
			if !errors.Is(err, check.ErrIncomplete) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	for want, limits := range map[string]check.Limits{
		"1,000 states": {MaxStates: 1000}, "time limit": {MaxTime: time.Millisecond}, "memory limit": {MaxBytes: 1 << 20},
	} {
		expect(want)(check.Run(t.Context(), &graph.Echo{}, on(t, "complete:9"), check.Options{Limits: limits}))
	}
	expect("still going")(check.Run(t.Context(), &scripted{start: greet, receive: countUp}, on(t, "ring:1"), check.Options{}))
	expect("more than 65536 ways")(check.Run(t.Context(), &scripted{start: func(_ *scripted, out *outbox) { out.Decide(protocol.ID(1 + out.Draw(1<<30)>>30)) }}, on(t, "ring:1"), check.Options{}))
	expect("no run ends")(check.Run(t.Context(), &scripted{start: func(_ *scripted, out *outbox) { _ = out.Draw(2) + out.Draw(2) }}, on(t, "ring:1"), check.Options{Rounds: 1}))
}

type linked struct {
	ring.ChangRoberts
	Next *int
}

type timed struct{ ring.ChangRoberts }

func (*timed) Wake(*protocol.Out[ring.Nominee]) {}

func TestRefusals(t *testing.T) {
	refusal := func(_ check.Report, err error) error { return err }
	for want, err := range map[string]error{
		"linked.Next has the type *int": refusal(check.Run(t.Context(), &linked{}, on(t, "ring:2"), check.Options{})),
		"sets timers":                   refusal(check.Run(t.Context(), &timed{}, on(t, "ring:2"), check.Options{})),
		"too large":                     refusal(check.Run(t.Context(), &graph.Echo{}, on(t, "complete:100000"), check.Options{})),
		"2 nodes, but there are 1 IDs":  refusal(check.Run(t.Context(), &graph.Echo{}, on(t, "ring:2", 1), check.Options{})),
	} {
		if err == nil || errors.Is(err, check.ErrIncomplete) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// SPIN stores as many states for bench/checker/testdata/echo.pml.
func TestUnreducedEchoHasTheStatesThatSPINFinds(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	report, err := check.Run(t.Context(), &graph.Echo{}, on(t, "complete:4"), check.Options{Unreduced: true})
	if err != nil || report.States != 648_355 {
		t.Errorf("got %+v, %v", report, err)
	}
}
