package catalogue

import (
	"math"
	"math/bits"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// bySize returns a bound that depends on the number of nodes alone.
func bySize(bound func(n int64) int64) func(*election.Setup, []election.Stage) int64 {
	return func(setup *election.Setup, _ []election.Stage) int64 { return bound(int64(setup.Network.Nodes())) }
}

func squareBound(n int64) int64 { return n * n }

func triangleBound(n int64) int64 { return n * (n + 1) / 2 }

// franklinBound has 2n messages for each of ⌊lg n⌋ + 1 stages.
func franklinBound(n int64) int64 { return 2 * n * int64(bits.Len64(uint64(n))) }

func fibonacciBound(n int64) int64 { return n * fibonacciSteps(n) }

func hirschbergSinclairBound(n int64) int64 { return max(2, 8*n*int64(bits.Len64(uint64(n-1)))-3*n) }

// feedbackBound has 3n messages for each stage that has rivals, and 2n for the last.
func feedbackBound(n int64) int64 {
	bound := 2 * n
	for candidates := int64(2); candidates <= n; candidates *= 3 {
		bound += 3 * n
	}
	return bound
}

func highamPrzytyckaBound(n int64) int64 { return int64(1.271*float64(n)*math.Log2(float64(n))) + 2*n }

// drawsBound has a lap for each draw. Before a run, it counts the first round's.
func drawsBound(setup *election.Setup, rounds []election.Stage) int64 {
	n := int64(setup.Network.Nodes())
	var draws int64
	for _, round := range rounds {
		draws += round.Candidates
	}
	return n * max(n, draws)
}

func saturationBound(setup *election.Setup, _ []election.Stage) int64 {
	n, initiators := setup.Network.Nodes(), len(setup.Initiators)
	switch {
	case n == 1:
		return 0
	case setup.Initiators == nil:
		initiators = n
	}
	return int64(2*n + initiators - 2)
}

func floodingBound(setup *election.Setup, _ []election.Stage) int64 {
	return capped(float64(setup.Network.Ports()) * float64(setup.Network.Nodes()))
}

// echoBound lets each node join its own wave and every better one.
func echoBound(setup *election.Setup, _ []election.Stage) int64 {
	n := setup.Network.Nodes()
	rank := ranking(setup)
	var bound int64
	for node := range n {
		bound = min(bound+int64(setup.Network.Degree(node))*rank(setup.Translate(setup.ID(node))), 1<<62)
	}
	return bound
}

// ranking returns the function that gives an ID, as algorithms see it, its rank from 1.
func ranking(setup *election.Setup) func(protocol.ID) int64 {
	ids := make([]protocol.ID, setup.Network.Nodes())
	for node := range ids {
		ids[node] = setup.Translate(setup.ID(node))
	}
	if best := slices.Min(ids); slices.Max(ids)-best < protocol.ID(len(ids)) { // No gaps, as with 1 to n.
		return func(id protocol.ID) int64 { return int64(id-best) + 1 }
	}
	slices.Sort(ids)
	return func(id protocol.ID) int64 {
		better, _ := slices.BinarySearch(ids, id)
		return int64(better) + 1
	}
}
