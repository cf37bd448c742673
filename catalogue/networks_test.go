package catalogue

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/primus-election/primus/algorithm/hypercube"
	"github.com/primus-election/primus/algorithm/torus"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
)

func mustPrepare(t *testing.T, spec Spec) *Run {
	t.Helper()
	run, err := Prepare(t.Context(), spec, Conditions{Waive: true})
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	return run
}

// mustKeepPromises simulates a run, and holds it to its winner and its bound.
func mustKeepPromises(t *testing.T, run *Run) election.Result {
	t.Helper()
	result, err := run.Entry.Simulate(t.Context(), run.Setup, run.Options)
	if err != nil {
		t.Fatalf("%+v: %v", run.Spec, err)
	}
	if violation := run.Entry.Judge(&run.Setup, result); violation != nil {
		t.Fatalf("%+v: %v", run.Spec, violation)
	}
	return result
}

func costPerNode(run *Run, result election.Result) float64 {
	return float64(result.Messages+result.Announcements) / float64(run.Setup.Network.Nodes())
}

// varied returns a run whose seed also picks the schedule, the IDs and the initiators.
func varied(t *testing.T, algorithm, network string, seed uint64) *Run {
	t.Helper()
	entry, err := Find(algorithm)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	schedules := 3
	if entry.FIFO {
		schedules = 2
	}
	return mustPrepare(t, Spec{
		Algorithm: algorithm, Topology: network, Seed: seed,
		Schedule:   sim.Schedule(random.IntN(schedules)),
		IDs:        []string{"random", "random", "ascending", "descending"}[random.IntN(4)],
		Initiators: []string{"all", "all", "one", "random"}[random.IntN(4)],
		Winner:     []string{"min", "max"}[random.IntN(2)],
		Unoriented: !entry.Oriented && random.IntN(4) > 0,
	})
}

func TestMessagesPerNodeStayFlat(t *testing.T) {
	nodes := func(kind string) func(int) string {
		return func(d int) string { return fmt.Sprintf("%s:%d", kind, 1<<d) }
	}
	cube := func(d int) string { return fmt.Sprintf("hypercube:%d", d) }
	square := func(d int) string { return fmt.Sprintf("torus:%dx%[1]d", 1<<(d/2)) }
	for _, c := range []struct {
		algorithm   string
		network     func(lgNodes int) string
		least, most float64 // the mean of a few runs, announcements included
	}{
		{"complete", nodes("complete"), 3.6, 4.1},
		{"chordal", nodes("chordal"), 4, 4.6},
		{"hypercube", cube, 4, 4.7},
		{"hypercube-unoriented", cube, 7, 10},
		{"torus", square, 5.6, 7.2},
		{"torus-unoriented", square, 14.8, 17},
	} {
		for d := 6; d <= 16 && (d <= 12 || !testing.Short()); d += 2 {
			mean, runs := 0.0, max(1, (16-d)/2)
			for seed := range uint64(runs) {
				run := mustPrepare(t, Spec{Algorithm: c.algorithm, Topology: c.network(d), Seed: seed + 1})
				if !run.Entry.Oriented {
					run.Setup.Network = run.Setup.Network.Unoriented(seed)
				}
				mean += costPerNode(run, mustKeepPromises(t, run)) / float64(runs)
			}
			t.Logf("%s on %s: %.1f", c.algorithm, c.network(d), mean)
			if mean < c.least || mean > c.most {
				t.Errorf("%s on %s takes %.1f messages a node, want %v to %v", c.algorithm, c.network(d), mean, c.least, c.most)
			}
		}
	}
}

func TestToriKeepToTheirPlan(t *testing.T) {
	for algorithm, guard := range map[string]float64{"torus": 12, "torus-unoriented": 22} {
		for seed := range uint64(500) {
			rows, columns := 3+int(seed%10), 3+int(seed/10%10)
			if seed%23 == 0 {
				columns += 40
			}
			run := varied(t, algorithm, fmt.Sprintf("torus:%dx%d", rows, columns), seed)
			result, plan := mustKeepPromises(t, run), torus.Plan(rows, columns)
			for _, stage := range result.Stages {
				if stage.Stage > 0 && stage.Candidates > int64(plan[stage.Stage-1].Candidates) {
					t.Fatalf("%+v: %+v has more candidates than %+v", run.Spec, stage, plan[stage.Stage-1])
				}
			}
			if cost := costPerNode(run, result); rows == columns && cost > guard {
				t.Fatalf("%+v takes %.1f messages a node, want at most %v", run.Spec, cost, guard)
			}
		}
	}
}

func TestUnorientedHypercubeStaysCheap(t *testing.T) {
	for seed := range uint64(400) {
		run := varied(t, "hypercube-unoriented", fmt.Sprintf("hypercube:%d", seed%10), seed)
		if cost := costPerNode(run, mustKeepPromises(t, run)); cost > 16 {
			t.Fatalf("%+v takes %.1f messages a node, want at most 16", run.Spec, cost)
		}
	}
}

// Walks that never leave a small subcube seldom meet, so that many finalists' waves compete.
func TestUnorientedHypercubeSurvivesRiggedCoins(t *testing.T) {
	const runs = 180
	contested := 0
	for seed := range uint64(runs) {
		d, ports := 4+int(seed%6), 1+int(seed/6%3)
		run := mustPrepare(t, Spec{
			Algorithm: "hypercube-unoriented", Topology: fmt.Sprintf("hypercube:%d", d),
			Seed: seed, Schedule: sim.Schedule(seed / 18 % 3), Unoriented: ports == 1,
		})
		coins := run.Setup.Random("rigged")
		run.Options.Coins = func(int) int { return coins.IntN(ports) }
		stages := mustKeepPromises(t, run).Stages
		if last := stages[len(stages)-1]; last.Stage == hypercube.FinalStage(d) && last.Candidates > 1 {
			contested++
		}
	}
	if contested < runs/3 {
		t.Errorf("only %d of %d runs had several finalists", contested, runs)
	}
}

func TestGeneralAlgorithmsOnEveryKindOfNetwork(t *testing.T) {
	networks := []string{
		"ring:1", "ring:2", "ring:9", "line:1", "line:2", "line:20", "star:90", "tree:40", "complete:1", "complete:2",
		"complete:70", "hypercube:0", "hypercube:1", "hypercube:5", "torus:3x5", "chordal:20", "random:30,40", "random:40,300",
	}
	for _, entry := range generalEntries() {
		for seed := range uint64(20 * len(networks)) {
			run := varied(t, entry.Name, networks[int(seed)%len(networks)], seed)
			result := mustKeepPromises(t, run)
			if n := run.Setup.Network.Nodes(); entry.Traits().Spans && !spans(n, result.Tree) {
				t.Fatalf("%+v: %v is no spanning tree", run.Spec, result.Tree)
			}
		}
	}
}

// forest is a union-find over nodes.
type forest map[int32]int32

func (f forest) root(node int32) int32 {
	for parent, ok := f[node]; ok; parent, ok = f[node] {
		node = parent
	}
	return node
}

// join reports whether the link's ends were apart.
func (f forest) join(link [2]int32) bool {
	a, b := f.root(link[0]), f.root(link[1])
	if a != b {
		f[a] = b
	}
	return a != b
}

func spans(nodes int, tree [][2]int32) bool {
	f := forest{}
	return len(tree) == nodes-1 && !slices.ContainsFunc(tree, func(link [2]int32) bool { return !f.join(link) })
}

func TestGHSBuildsTheTreeThatKruskalDoes(t *testing.T) {
	for seed := range uint64(50) {
		run := mustPrepare(t, Spec{Algorithm: "ghs", Topology: "random:40,120", Seed: seed, Unoriented: true})
		weight := func(link [2]int32) protocol.ID {
			a, b := run.Setup.ID(int(link[0])), run.Setup.ID(int(link[1]))
			return 100*min(a, b) + max(a, b)
		}
		var got, want []protocol.ID
		for _, link := range mustKeepPromises(t, run).Tree {
			got = append(got, weight(link))
		}
		f := forest{}
		for _, link := range slices.SortedFunc(run.Setup.Network.EachLink, func(a, b [2]int32) int { return int(weight(a) - weight(b)) }) {
			if f.join(link) {
				want = append(want, weight(link))
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the tree has the weights %v, want %v", seed, got, want)
		}
	}
}

func TestKKMTakesTheTraversalThatSuits(t *testing.T) {
	for _, c := range []struct {
		network    string
		unoriented bool
		hops       int64
	}{
		{"ring:16", false, 16}, {"ring:16", true, 32}, {"hypercube:4", false, 16}, {"hypercube:4", true, 64},
		{"complete:16", false, 30}, {"complete:16", true, 30}, {"random:16,50", false, 100},
	} {
		run := mustPrepare(t, Spec{Algorithm: "kkm", Topology: c.network, Unoriented: c.unoriented, Initiators: "one"})
		if got := mustKeepPromises(t, run).Messages; got != c.hops {
			t.Errorf("%+v: a lone token makes %d hops, want %d", c, got, c.hops)
		}
	}
}

func TestGHSAndKKMFailWithoutFIFO(t *testing.T) {
	for _, algorithm := range []string{"ghs", "kkm"} {
		failures := 0
		for seed := range uint64(300) {
			run := mustPrepare(t, Spec{Algorithm: algorithm, Topology: "random:24,50", Seed: seed, Schedule: sim.Unordered})
			if _, err := run.Simulate(t.Context()); err != nil {
				failures++
			}
		}
		if failures == 0 {
			t.Errorf("%s never failed on links that reorder", algorithm)
		}
	}
}

func allocated(job func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLargeCompleteNetworksNeedNoRoomForLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	for _, algorithm := range []string{"complete", "complete-unoriented", "kkm"} {
		run := mustPrepare(t, Spec{Algorithm: algorithm, Topology: "complete:100000", Unoriented: algorithm != "complete"})
		if bytes := allocated(func() { mustKeepPromises(t, run) }); bytes > 200<<20 {
			t.Errorf("%s allocates %d MiB", algorithm, bytes>>20)
		}
	}
}

// A scan of its ports for each message would take the hub hours.
func TestAHubOfManyLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	for _, entry := range generalEntries() {
		mustKeepPromises(t, mustPrepare(t, Spec{Algorithm: entry.Name, Topology: "star:200000"}))
	}
}
