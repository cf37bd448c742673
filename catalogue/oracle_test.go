package catalogue_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

var schedules = []sim.Schedule{sim.Random, sim.Unit, sim.Unordered}

func prepare(t testing.TB, spec catalogue.Spec) *catalogue.Run {
	t.Helper()
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Memory: 2 << 30})
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	return run
}

func simulate(t testing.TB, spec catalogue.Spec) catalogue.Report {
	t.Helper()
	report, err := prepare(t, spec).Simulate(t.Context())
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	return report
}

func find(t testing.TB, name string) catalogue.Entry {
	t.Helper()
	entry, err := catalogue.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func ringOf(n int) string { return fmt.Sprintf("ring:%d", n) }

func TestOracle(t *testing.T) {
	text, err := os.ReadFile("testdata/oracle.json")
	if err != nil {
		t.Fatal(err)
	}
	var oracle struct {
		Algorithms map[string][]struct {
			Ring     []protocol.ID
			Messages int64
			Winner   protocol.ID
		}
	}
	if err := json.Unmarshal(text, &oracle); err != nil {
		t.Fatal(err)
	}
	rings := 0
	for name, cases := range oracle.Algorithms {
		entry := find(t, name)
		for _, want := range cases {
			rings++
			for i, initiators := range []string{"all", "one", "random"} {
				for _, schedule := range schedules {
					if schedule == sim.Unordered && (entry.FIFO || name == "chang-roberts-seen") {
						continue
					}
					spec := catalogue.Spec{
						Algorithm: name, Topology: ringOf(len(want.Ring)), IDs: fmt.Sprint(want.Ring), Initiators: initiators,
						Schedule: schedule, Unoriented: !entry.Oriented && i == 2, Seed: uint64(rings),
					}
					lap := int64(len(want.Ring))
					if name == "lelann" {
						lap = 0
					}
					if got := simulate(t, spec); got.Messages != want.Messages || *got.Leader != want.Winner || got.Announcements != lap {
						t.Errorf("%+v: ID %d after %d+%d messages, want ID %d after %d+%d",
							spec, *got.Leader, got.Messages, got.Announcements, want.Winner, want.Messages, lap)
					}
				}
			}
		}
	}
	if rings != 110 {
		t.Errorf("the oracle has %d rings, want 110", rings)
	}
}

func TestWorstOrdersMeetTheirBounds(t *testing.T) {
	for _, name := range []string{"lelann", "chang-roberts", "chang-roberts-seen", "franklin", "alternate", "peterson", "peterson-fibonacci", "least-rotation"} {
		for n := 1; n <= 70; n++ {
			spec := catalogue.Spec{Algorithm: name, Topology: ringOf(n), IDs: "worst", Winner: []string{"min", "max"}[n%2]}
			if got := simulate(t, spec); got.Messages != got.Bound {
				t.Errorf("%+v: %d messages, want the bound, %d", spec, got.Messages, got.Bound)
			}
		}
	}
}

// permutations calls visit with every order of ids[fixed:].
func permutations(ids []protocol.ID, fixed int, visit func()) {
	if fixed == len(ids) {
		visit()
	}
	for i := fixed; i < len(ids); i++ {
		ids[fixed], ids[i] = ids[i], ids[fixed]
		permutations(ids, fixed+1, visit)
		ids[fixed], ids[i] = ids[i], ids[fixed]
	}
}

// costs returns the messages on every ring of a size, up to rotation.
func costs(t *testing.T, name string, n int) (counts []int64) {
	run := prepare(t, catalogue.Spec{Algorithm: name, Topology: ringOf(n), IDs: "ascending", Schedule: sim.Unit})
	permutations(run.Setup.IDs, 1, func() {
		report, err := run.Simulate(t.Context())
		if err != nil {
			t.Fatalf("%s on %v: %v", name, run.Setup.IDs, err)
		}
		counts = append(counts, report.Messages)
	})
	return counts
}

func TestBestAndWorstAreExtremeAmongAllSmallRings(t *testing.T) {
	for _, entry := range catalogue.All() {
		if entry.Network != "ring" || entry.Randomised {
			continue
		}
		for n := 1; n <= 5 || n == 7 && !testing.Short(); n += 2 {
			all := costs(t, entry.Name, n)
			for order, want := range map[string]int64{"best": slices.Min(all), "worst": slices.Max(all)} {
				spec := catalogue.Spec{Algorithm: entry.Name, Topology: ringOf(n), IDs: order, Schedule: sim.Unit}
				if got := simulate(t, spec).Messages; got != want {
					t.Errorf("%+v: %d messages, want %d", spec, got, want)
				}
			}
		}
	}
}

func TestSearchFindsTheKnownMaxima(t *testing.T) {
	for name, maxima := range map[string][]int64{
		"hirschberg-sinclair": {2, 10, 23, 32, 55, 68, 78, 89, 134},
		"higham-przytycka":    {1, 3, 7, 10, 15, 19, 23, 32, 38},
	} {
		if testing.Short() {
			maxima = maxima[:5]
		}
		for i, want := range maxima {
			spec := catalogue.Spec{Algorithm: name, Topology: ringOf(i + 1), IDs: "worst", Schedule: sim.Unit}
			if got := simulate(t, spec).Messages; got != want {
				t.Errorf("%+v: %d messages, want %d", spec, got, want)
			}
		}
	}
}

func TestMeanOfChangRoberts(t *testing.T) {
	harmonic := func(n int) (sum float64) {
		for i := range n {
			sum += 1 / float64(i+1)
		}
		return sum
	}
	var total int64
	for _, count := range costs(t, "chang-roberts", 7) {
		total += count
	}
	if mean, want := float64(total)/720, 7*harmonic(7); math.Abs(mean-want) > 1e-9 {
		t.Errorf("the mean over all rings of 7 is %v, want %v", mean, want)
	}
	const n, runs = 500, 300
	total = 0
	for seed := range uint64(runs) {
		total += simulate(t, catalogue.Spec{Algorithm: "chang-roberts", Topology: ringOf(n), Schedule: sim.Unit, Seed: seed}).Messages
	}
	if mean, want := float64(total)/runs, n*harmonic(n); math.Abs(mean/want-1) > 0.015 {
		t.Errorf("the mean over %d random rings of %d is %.0f, want about %.0f", runs, n, mean, want)
	}
}
