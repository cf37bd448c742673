package catalogue_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

var kinds = []topology.Kind{
	topology.Ring, topology.Tree, topology.Complete, topology.Chordal, topology.Hypercube, topology.Torus, topology.General,
}

// drawTopology returns a generator of a kind, with up to about so many nodes.
func drawTopology(t *rapid.T, kind topology.Kind, most int) string {
	if kind == topology.General {
		kind = rapid.SampledFrom(slices.Concat([]topology.Kind{kind, kind}, kinds)).Draw(t, "kind")
	}
	n := rapid.IntRange(1, most).Draw(t, "nodes")
	switch kind {
	case topology.Tree:
		return fmt.Sprintf("%s:%d", rapid.SampledFrom([]string{"tree", "line", "star"}).Draw(t, "tree"), n)
	case topology.Complete:
		return fmt.Sprintf("complete:%d", (n+1)/2)
	case topology.Hypercube:
		return fmt.Sprintf("hypercube:%d", n%(3+most/16))
	case topology.Torus:
		return fmt.Sprintf("torus:%dx%d", 3+n%(1+most/8), rapid.IntRange(3, 3+most/8).Draw(t, "columns"))
	case topology.General:
		return fmt.Sprintf("random:%d,%d", n, rapid.IntRange(n-1, min(3*n, n*(n-1)/2)).Draw(t, "links"))
	}
	return fmt.Sprintf("%s:%d", kind, n)
}

// drawSpec returns a run on a kind of network that keeps the algorithm's other assumptions.
func drawSpec(t *rapid.T, entry catalogue.Entry, kind topology.Kind, most int) catalogue.Spec {
	orders, delays := []string{"random", "random", "ascending", "descending"}, schedules
	if entry.Best != nil && entry.Worst != nil {
		orders = append(orders, "best", "worst")
	}
	if entry.FIFO {
		delays = schedules[:2]
	}
	return catalogue.Spec{
		Algorithm:  entry.Name,
		Topology:   drawTopology(t, kind, most),
		IDs:        rapid.SampledFrom(orders).Draw(t, "ids"),
		Winner:     rapid.SampledFrom([]string{"min", "max"}).Draw(t, "winner"),
		Initiators: rapid.SampledFrom([]string{"all", "one", "random"}).Draw(t, "initiators"),
		Schedule:   rapid.SampledFrom(delays).Draw(t, "schedule"),
		Unoriented: !entry.Oriented && rapid.Bool().Draw(t, "unoriented"),
		Seed:       rapid.Uint64().Draw(t, "seed"),
	}
}

// An adversary scores the steps that are open, and one of the highest is taken.
type adversary func(choice sim.Choice) int

var adversaries = []adversary{
	func(sim.Choice) int { return 0 },
	sentAs, // newest first, and starts last
	func(c sim.Choice) int { return min(sentAs(c), 0) },            // starts last
	func(c sim.Choice) int { return c.Node },                       // low nodes lag
	func(c sim.Choice) int { return min(c.Node%3, 1) },             // every third node lags
	func(c sim.Choice) int { return int(c.Port+2) % 2 },            // one direction lags
	func(c sim.Choice) int { return (c.Node + 7*int(c.Port)) % 5 }, // links differ widely in speed
}

func sentAs(c sim.Choice) int {
	if c.Message == nil {
		return -1
	}
	return c.Message.Number
}

// play runs an election to its end under an adversary, who leaves one step in eight to chance.
func play(run *catalogue.Run, score adversary) (events []sim.Event, result election.Result, err error) {
	stepper, err := run.Entry.Stepper(run.Setup, run.Options)
	if err != nil {
		return nil, result, err
	}
	random := rand.New(rand.NewPCG(run.Setup.Seed, 0))
	for choices := stepper.Choices(); len(choices) > 0; choices = stepper.Choices() {
		random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
		choice := choices[0]
		if run.Setup.Seed%2 == 0 || random.IntN(8) > 0 {
			choice = slices.MaxFunc(choices, func(a, b sim.Choice) int { return score(a) - score(b) })
		}
		event, err := stepper.Take(choice.Step)
		if events = append(events, event); err != nil {
			return events, result, err
		}
	}
	result, err = stepper.Result()
	return events, result, err
}

func stepsOf(events []sim.Event) (steps []election.Step) {
	for _, event := range events {
		steps = append(steps, event.Step)
	}
	return steps
}

// checkResult holds a result to the entry's promises, without the catalogue's own judge.
func checkResult(entry catalogue.Entry, setup *election.Setup, result election.Result) error {
	n := setup.Network.Nodes()
	var initiators []protocol.ID
	for node := range setup.Starters {
		initiators = append(initiators, setup.IDs[node])
	}
	best := slices.Min[[]protocol.ID]
	if setup.MaxWins {
		best = slices.Max
	}
	var staged int64
	for _, stage := range result.Stages {
		staged += stage.Messages
	}
	switch bound, traits := entry.Bound(setup, result.Stages), entry.Traits(); {
	case result.LeaderNode < 0:
		return errors.New("there is no leader")
	case entry.Winner == catalogue.BestID && result.Leader != best(setup.IDs),
		entry.Winner == catalogue.BestInitiator && result.Leader != best(initiators),
		entry.Winner == catalogue.SomeInitiator && !slices.Contains(initiators, result.Leader):
		return fmt.Errorf("ID %d leads, which is not %s", result.Leader, entry.Winner)
	case result.Messages > bound || entry.Exact && result.Messages != bound:
		return fmt.Errorf("%d messages against a bound of %d", result.Messages, bound)
	case traits.Staged && staged != result.Messages:
		return fmt.Errorf("the stages %v do not add up to %d messages", result.Stages, result.Messages)
	case traits.Spans && !spans(n, result.Tree):
		return fmt.Errorf("%v is no spanning tree", result.Tree)
	}
	for node := 0; node < n && entry.Traits().Collects; node++ {
		if result.Inputs[setup.IDs[node]] != setup.Network.NodeName(node) || len(result.Inputs) != n {
			return fmt.Errorf("the inputs %v are wrong for node %d", result.Inputs, node)
		}
	}
	return nil
}

func spans(nodes int, links [][2]int32) bool {
	tree, err := topology.FromLinks("tree", nodes, links)
	return err == nil && len(links) == nodes-1 && tree.CheckConnected() == nil
}

// checkVerdicts demands one verdict from every node, all for the same leader.
func checkVerdicts(events []sim.Event, nodes int, result election.Result) error {
	verdicts := make([]int, nodes)
	for _, event := range events {
		if v := event.Verdict; v.Role != protocol.Undecided {
			if verdicts[event.Node]++; v.Leader != result.Leader || (v.Role == protocol.Leader) != (event.Node == result.LeaderNode) {
				return fmt.Errorf("node %d ends as %+v, but node %d leads", event.Node, v, result.LeaderNode)
			}
		}
	}
	if slices.Min(verdicts) != 1 || slices.Max(verdicts) != 1 {
		return fmt.Errorf("the nodes gave %v verdicts", verdicts)
	}
	return nil
}

func forEachEntry(t *testing.T, property func(*rapid.T, catalogue.Entry)) {
	for _, entry := range catalogue.All() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) { property(t, entry) })
		})
	}
}

func mustPrepare(t *rapid.T, spec catalogue.Spec, waive bool) *catalogue.Run {
	t.Logf("%+v", spec)
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Waive: waive, Memory: 1 << 30})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestEveryAlgorithmKeepsItsPromises(t *testing.T) {
	forEachEntry(t, func(t *rapid.T, entry catalogue.Entry) {
		run := mustPrepare(t, drawSpec(t, entry, entry.Network, 70), false)
		result, err := entry.Simulate(t.Context(), run.Setup, run.Options)
		if err := errors.Join(err, checkResult(entry, &run.Setup, result)); err != nil {
			t.Fatal(err)
		}
		if v := entry.Judge(&run.Setup, result); v != nil {
			t.Fatalf("a good run is judged: %v", v)
		}
	})
}

func TestEveryAlgorithmKeepsItsPromisesAgainstAnAdversary(t *testing.T) {
	forEachEntry(t, func(t *rapid.T, entry catalogue.Entry) {
		run := mustPrepare(t, drawSpec(t, entry, entry.Network, 12), false)
		events, result, err := play(run, adversaries[rapid.IntRange(0, len(adversaries)-1).Draw(t, "adversary")])
		run.Setup.Initiators = catalogue.Started(stepsOf(events))
		if err := errors.Join(err, checkResult(entry, &run.Setup, result), checkVerdicts(events, len(run.Setup.IDs), result)); err != nil {
			t.Fatal(err)
		}
	})
}

// The checker and the lab run algorithms where they do not belong, to show what goes wrong.
func TestBrokenAssumptionsEndInAViolationAtWorst(t *testing.T) {
	forEachEntry(t, func(t *rapid.T, entry catalogue.Entry) {
		kind := rapid.SampledFrom([]topology.Kind{entry.Network, topology.General}).Draw(t, "network")
		run := mustPrepare(t, drawSpec(t, catalogue.Entry{Name: entry.Name}, kind, 8), true)
		if distinct := rapid.Int64Range(0, 3).Draw(t, "distinct IDs"); distinct > 0 {
			for node := range run.Setup.IDs {
				run.Setup.IDs[node] %= protocol.ID(distinct)
			}
		}
		run.Options.MaxMessages = min(run.Options.MaxMessages, 2000)
		if report, err := run.Simulate(t.Context()); err != nil && report.Violation == nil {
			t.Fatal(err)
		}
	})
}
