package catalogue_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/primus-election/primus/algorithm/graph"
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

func TestRelationsBetweenVariants(t *testing.T) {
	saved := false
	for n := 1; n <= 60; n++ {
		cost := func(name string, schedule sim.Schedule) int64 {
			return simulate(t, catalogue.Spec{Algorithm: name, Topology: ringOf(n), Schedule: schedule, Seed: uint64(n)}).Messages
		}
		plain, seen := cost("chang-roberts", sim.Random), cost("chang-roberts-seen", sim.Unordered)
		saved = saved || seen < plain
		for claim, holds := range map[string]bool{
			"peterson costs n less than franklin":        cost("peterson", sim.Unordered) == cost("franklin", sim.Unordered)-int64(n),
			"peterson-fibonacci costs as alternate":      cost("peterson-fibonacci", sim.Unordered) == cost("alternate", sim.Unordered),
			"franklin-overtake costs 2n a stage":         cost("franklin-overtake", sim.Unordered)%int64(2*n) == 0,
			"a memory saves nothing on FIFO links":       cost("chang-roberts-seen", sim.Random) == plain,
			"a memory costs nothing on reordering links": seen <= plain,
		} {
			if !holds {
				t.Errorf("on a ring of %d it is false that %s", n, claim)
			}
		}
	}
	if !saved {
		t.Error("chang-roberts-seen never saved a message")
	}
}

func TestStages(t *testing.T) {
	for _, c := range []struct {
		algorithm, ids string
		want           [][3]int64 // candidates, survivors, messages
	}{
		{"franklin", "1 5 3 6 2 7 4 8", [][3]int64{{8, 4, 16}, {4, 2, 16}, {2, 1, 16}, {1, 1, 16}}},
		{"peterson", "1 5 3 6 2 7 4 8", [][3]int64{{8, 4, 16}, {4, 2, 16}, {2, 1, 16}, {1, 1, 8}}},
		{"alternate", "1 6 3 7 4 2 8 5", [][3]int64{{8, 5, 8}, {5, 3, 8}, {3, 2, 8}, {2, 1, 8}, {1, 1, 8}}},
		// The probes that reach 8 hops are home, so there is no fifth stage.
		{"hirschberg-sinclair", "1 2 3 4 5 6 7 8", [][3]int64{{8, 1, 24}, {1, 1, 8}, {1, 1, 16}, {1, 1, 16}}},
	} {
		var got [][3]int64
		for _, stage := range simulate(t, catalogue.Spec{Algorithm: c.algorithm, Topology: "ring:8", IDs: c.ids}).Stages {
			got = append(got, [3]int64{stage.Candidates, stage.Survivors, stage.Messages})
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.algorithm, diff)
		}
	}
}

// outcomes returns the leaders and violations that adversaries can bring about.
func outcomes(t *testing.T, spec catalogue.Spec) map[string]bool {
	seen := map[string]bool{}
	for seed := range 400 {
		spec.Seed = uint64(seed)
		run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Waive: true, Memory: 1 << 30})
		if err != nil {
			t.Fatal(err)
		}
		events, result, err := play(run, adversaries[seed%len(adversaries)])
		run.Setup.Initiators = catalogue.Started(stepsOf(events))
		if v := run.Report(result, err).Violation; v != nil {
			seen[string(v.Property)], seen["violation"] = true, true
		} else {
			seen[fmt.Sprint("ID ", result.Leader)] = true
		}
	}
	return seen
}

func TestAssumptionsAndWeakPromisesAreReal(t *testing.T) {
	for _, c := range []struct {
		spec catalogue.Spec
		want string
	}{
		{catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:4", IDs: "1,2,1,2"}, string(election.TwoLeaders)},
		{catalogue.Spec{Algorithm: "lamport", Topology: "complete:2", Schedule: sim.Unordered}, string(election.TwoLeaders)},
		{catalogue.Spec{Algorithm: "higham-przytycka", Topology: "ring:4", Schedule: sim.Unordered}, string(election.Disagreement)},
		{catalogue.Spec{Algorithm: "franklin-feedback", Topology: "ring:6", IDs: "1 3 4 2 5 6", Schedule: sim.Unordered}, "violation"},
		{catalogue.Spec{Algorithm: "alternate", Topology: "ring:5", Unoriented: true}, string(election.Deadlock)},
		{catalogue.Spec{Algorithm: "saturation", Topology: "ring:3"}, string(election.Deadlock)},
		{catalogue.Spec{Algorithm: "franklin-overtake", Topology: "ring:4", IDs: "1,3,2,4"}, "ID 2"},
		{catalogue.Spec{Algorithm: "higham-przytycka", Topology: "ring:3", IDs: "1,2,3"}, "ID 2"},
	} {
		if got := outcomes(t, c.spec); !got[c.want] {
			t.Errorf("%+v ends in %v, never in %s", c.spec, got, c.want)
		}
	}
}

// Each of these small runs goes wrong if one rule is simplified in the way that it names.
func TestRunsThatSimplerRulesFail(t *testing.T) {
	for mistake, spec := range map[string]catalogue.Spec{
		"deciding when the own ID is home":       {Algorithm: "lelann", Topology: "ring:2", Schedule: sim.Unordered},
		"announcing on each probe that is home":  {Algorithm: "hirschberg-sinclair", Topology: "ring:2"},
		"probes without stages":                  {Algorithm: "franklin", Topology: "ring:3"},
		"one approval for a rival on both sides": {Algorithm: "franklin-feedback", Topology: "ring:2"},
		"giving up on any later probe":           {Algorithm: "franklin-feedback", Topology: "ring:6", IDs: "1 3 4 2 5 6"},
		"tokens without steps":                   {Algorithm: "peterson", Topology: "ring:2", Schedule: sim.Unordered},
		"tokens without rounds":                  {Algorithm: "itai-rodeh", Topology: "ring:3", Schedule: sim.Unordered},
		"leaving leaves asleep":                  {Algorithm: "saturation", Topology: "line:3", Initiators: "1"},
		"deciding when the own flood is back":    {Algorithm: "multi-flooding", Topology: "line:2", Schedule: sim.Unordered},
		"keeping an old wave's children":         {Algorithm: "echo", Topology: "random:7,8"},
	} {
		if got := outcomes(t, spec); got["violation"] {
			t.Errorf("%s ends in %v; is it %s?", spec.Algorithm, got, mistake)
		}
	}
}

func TestEchoMeetsItsBoundWhenWorseWavesGoFirst(t *testing.T) {
	run := prepare(t, catalogue.Spec{Algorithm: "echo", Topology: "line:9", IDs: "ascending"})
	_, result, err := play(run, func(c sim.Choice) int {
		if c.Message == nil {
			return 100
		}
		return int(c.Message.Body.(graph.Ripple).ID)
	})
	if bound := run.Entry.Bound(&run.Setup, nil); err != nil || result.Messages != 80 || bound != 80 {
		t.Errorf("%d messages against a bound of %d (%v), want n²-1 = 80", result.Messages, bound, err)
	}
}

func TestRepeatedIDsOnEveryRingOfThreeValues(t *testing.T) {
	for n, rings := 1, 3; n <= 6; n, rings = n+1, 3*rings {
		for code := range rings {
			ids := make([]protocol.ID, n)
			for i, rest := 0, code; i < n; i, rest = i+1, rest/3 {
				ids[i] = protocol.ID(rest % 3)
			}
			reading := func(from int) []protocol.ID { return slices.Concat(ids[from:], ids[:from]) }
			want, least := "0", reading(0)
			for from := 1; from < n; from++ {
				if order := slices.Compare(reading(from), least); order < 0 {
					want, least = fmt.Sprint(from), reading(from)
				} else if order == 0 {
					want = ""
				}
			}
			spec := catalogue.Spec{Algorithm: "least-rotation", Topology: ringOf(n), IDs: fmt.Sprint(ids), Schedule: sim.Unordered, Seed: uint64(code)}
			if got := simulate(t, spec); got.LeaderName != want || got.Stuck != (want == "") {
				t.Errorf("least-rotation on %v elects node %q (stuck: %v), want %q", ids, got.LeaderName, got.Stuck, want)
			}
			if spec.Algorithm = "itai-rodeh"; simulate(t, spec).Leader == nil {
				t.Errorf("itai-rodeh on %v elects nobody", ids)
			}
		}
	}
}

func TestItaiRodehIsFairAndQuick(t *testing.T) {
	const runs = 2000
	wins, rounds := map[string]int{}, 0
	for seed := range uint64(runs) {
		report := simulate(t, catalogue.Spec{Algorithm: "itai-rodeh", Topology: "ring:4", IDs: "7,7,7,7", Schedule: sim.Unit, Seed: seed})
		wins[report.LeaderName]++
		rounds += len(report.Stages)
	}
	for _, node := range []string{"0", "1", "2", "3"} {
		if wins[node] < runs/5 {
			t.Errorf("the wins are uneven: %v", wins)
		}
	}
	if mean := float64(rounds) / runs; mean < 1.3 || mean > 2 {
		t.Errorf("the mean is %.2f rounds, want 1.3 to 2", mean)
	}
}

// A node may allocate for a queue or a table, but nothing may for each message.
func TestAllocationsDoNotFollowMessages(t *testing.T) {
	for name, network := range map[string]string{
		"chang-roberts": "ring:500", "chang-roberts-seen": "ring:500", "lelann": "ring:500", "least-rotation": "ring:500",
		"hirschberg-sinclair": "ring:5000", "franklin": "ring:5000", "franklin-overtake": "ring:5000", "franklin-feedback": "ring:5000",
		"alternate": "ring:5000", "peterson": "ring:5000", "peterson-fibonacci": "ring:5000", "higham-przytycka": "ring:5000",
		"itai-rodeh": "ring:5000", "saturation": "tree:5000", "lamport": "complete:200", "echo": "torus:40x40", "multi-flooding": "torus:15x15",
	} {
		run := prepare(t, catalogue.Spec{Algorithm: name, Topology: network})
		var result election.Result
		allocations := testing.AllocsPerRun(1, func() { result, _ = run.Entry.Simulate(t.Context(), run.Setup, run.Options) })
		if allocations > float64(result.Messages)/20+100 {
			t.Errorf("%s allocates %.0f times for %d messages", name, allocations, result.Messages)
		}
	}
}
