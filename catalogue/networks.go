package catalogue

import (
	"math"
	"math/bits"

	"github.com/primus-election/primus/algorithm/complete"
	"github.com/primus-election/primus/algorithm/graph"
	"github.com/primus-election/primus/algorithm/hypercube"
	"github.com/primus-election/primus/algorithm/torus"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/topology"
)

func completeEntries() []Entry {
	return []Entry{{
		Name: "complete",
		Summary: "The nodes lie on a ring, and candidates compare themselves with the next one clockwise, then anticlockwise, and so on. " +
			"Links across the ring jump over the beaten, so a phase costs only as much as it has candidates.",
		Source:  "Loui, Matsushita and West, 1986",
		Network: topology.Complete, Oriented: true, Winner: BestID,
		Formula: "3.62n + 1",
		Bound:   ofNetwork(func(network *topology.Network) float64 { return 3.62*float64(network.Nodes()) + 1 }),
		Memory:  perNode(64),
		Drivers: Bind(&complete.Oriented{}),
	}, {
		Name: "complete-unoriented",
		Summary: "Each candidate captures its neighbours one by one. It takes a node from its owner only if it holds more nodes than that owner, " +
			"or as many with a better ID. The first to hold a majority leads.",
		Source:  "Afek and Gafni, 1985; Humblet, 1984",
		Network: topology.Complete, Winner: SomeInitiator,
		Formula: "4(n/1 + n/2 + … + n/(n/2))",
		Bound:   ofNetwork(captureBound),
		Memory:  perNode(192),
		Drivers: Bind(&complete.Unoriented{}),
	}, {
		Name: "chordal",
		Summary: "The election of the oriented complete network, on a ring whose chords span only powers of two. " +
			"A jump over the beaten takes a few chords, but jumps grow long only as candidates grow few.",
		Source:  "Attiya, van Leeuwen, Santoro and Zaks, 1989",
		Network: topology.Chordal, Oriented: true, Winner: BestID,
		Formula: "6.4n + 1",
		Bound:   ofNetwork(func(network *topology.Network) float64 { return 6.4*float64(network.Nodes()) + 1 }),
		Memory:  perNode(48),
		Drivers: BindTo(func(network *topology.Network) *complete.Oriented { return complete.NewChordal(network.Nodes()) }),
	}}
}

func hypercubeEntries() []Entry {
	return []Entry{{
		Name: "hypercube",
		Summary: "A knockout tournament: in each stage the champions of two neighbouring subcubes duel. " +
			"A loser remembers the way to its winner, and steers later challenges there.",
		Source:  "Flocchini and Mans, 1996",
		Network: topology.Hypercube, Oriented: true, Winner: BestID,
		Formula: "6n - d² - 3d - 6",
		Bound: ofNetwork(func(network *topology.Network) float64 {
			d := float64(bits.Len(uint(network.Nodes() - 1)))
			return 6*float64(network.Nodes()) - d*d - 3*d - 6
		}),
		Memory:  heldMessages,
		Drivers: Bind(&hypercube.Oriented{}),
	}, {
		Name: "hypercube-unoriented",
		Summary: "Candidates take random walks of growing length, and walks that cross knock each other out. " +
			"The few finalists each start a wave, which a Hamming code keeps to a few messages a node. Only the best wave ends.",
		Source:  "Primus's own design",
		Network: topology.Hypercube, Randomised: true, Winner: AnyNode,
		Formula: "5n·finalists + 2Σ walk·candidates",
		Bound:   walkBound,
		Drivers: Bind(&hypercube.Unoriented{}),
	}}
}

func torusEntries() []Entry {
	return []Entry{{
		Name: "torus",
		Summary: "A candidate sends its ID round a square, a larger one in each stage. Few squares close undisturbed, " +
			"and of those that cross at most half go on. The sides of the torus tell after which stage only one can be left.",
		Source:  "after Peterson, 1985",
		Network: topology.Torus, Oriented: true, Winner: SomeInitiator,
		Formula: "8Σ side·candidates (< 56n if square)",
		Bound:   ofNetwork(squaresBound),
		Drivers: BindTo(func(network *topology.Network) *torus.Oriented { return torus.NewOriented(sides(network)) }),
	}, {
		Name: "torus-unoriented",
		Summary: "The election of the oriented torus without a compass. Each node first learns its neighbours' neighbours, " +
			"which lets a message keep its own bearings as it walks round a square.",
		Source:  "after Mans, 1997",
		Network: topology.Torus, Winner: SomeInitiator,
		Formula: "8n + 8Σ side·candidates (< 64n if square)",
		Bound:   ofNetwork(func(network *topology.Network) float64 { return 8*float64(network.Nodes()) + squaresBound(network) }),
		Memory:  perPort(96),
		Drivers: BindTo(func(network *topology.Network) *torus.Unoriented { return torus.NewUnoriented(sides(network)) }),
	}}
}

func generalEntries() []Entry {
	return []Entry{{
		Name: "kkm",
		Summary: "Each initiator's token annexes nodes along a traversal that suits the network. A token that meets a rival's trail chases it or waits for it, " +
			"and two that meet merge into one of the next level. The token that completes its traversal wins.",
		Source:  "Korach, Kutten and Moran, 1990",
		Network: topology.General, FIFO: true, Winner: AnyNode,
		Formula: "(⌊lg k⌋ + 1)(traversal + n)",
		Bound:   tokenBound,
		Drivers: BindTo(func(network *topology.Network) *graph.KKM[graph.Trail] {
			traversal, _ := traversalFor(network)
			return graph.NewKKM(traversal)
		}),
	}, {
		Name: "ghs",
		Summary: "Fragments of a minimum spanning tree each find their lightest outgoing link and join over it. " +
			"When one fragment is left, the reports that find no further link also bring in the best ID.",
		Source:  "Gallager, Humblet and Spira, 1983",
		Network: topology.General, FIFO: true, Winner: BestID,
		Formula: "4m + 5n·lg n",
		Bound: ofNetwork(func(network *topology.Network) float64 {
			n := float64(network.Nodes())
			return 2*float64(network.Ports()) + 5*n*math.Log2(n)
		}),
		Memory:  perPort(80),
		Drivers: Bind(&graph.GHS{}),
	}, {
		Name: "yoyo",
		Summary: "Links point from the better ID to the worse. The IDs of the sources flow down and votes come back up; each No turns a link round, " +
			"and so removes sources. Links and leaves that add nothing are pruned until one node is left.",
		Source:  "Santoro, 2007",
		Network: topology.General, Winner: BestID,
		Formula: "2m(⌊log_φ n⌋ + 2)",
		Bound: ofNetwork(func(network *topology.Network) float64 {
			return float64(network.Ports()) * (math.Floor(math.Log(float64(network.Nodes()))/math.Log(math.Phi)) + 2)
		}),
		Memory:  perPort(48),
		Drivers: Bind(&graph.YoYo{}),
	}}
}

// ofNetwork returns a bound that depends on the network alone.
func ofNetwork(bound func(*topology.Network) float64) func(*election.Setup, []election.Stage) int64 {
	return func(setup *election.Setup, _ []election.Stage) int64 { return capped(bound(setup.Network)) }
}

// perNode estimates what a node of high degree adds: its share of the simulator's times of
// arrival, and of the messages that wait or all leave at once.
func perNode(bytes float64) func(*topology.Network) float64 {
	return func(network *topology.Network) float64 { return bytes * float64(network.Nodes()) }
}

// captureBound allows four messages for each size that each candidate can reach. Sizes with
// the same quotient are summed at once.
func captureBound(network *topology.Network) float64 {
	n, sum := network.Nodes(), 0
	for size := 1; size <= n/2; {
		last := min(n/(n/size), n/2)
		sum += (last - size + 1) * (n / size)
		size = last + 1
	}
	return 4 * float64(sum)
}

// walkBound counts the candidates that a run had, or before it the most that it can have.
func walkBound(setup *election.Setup, stages []election.Stage) int64 {
	n, final := float64(setup.Network.Nodes()), hypercube.FinalStage(setup.Network.MaxDegree())
	if stages == nil {
		for stage := 1; stage <= final; stage++ {
			stages = append(stages, election.Stage{Stage: stage, Candidates: int64(n)})
		}
	}
	var bound float64
	for _, stage := range stages {
		if stage.Stage == final {
			bound += 5 * n * float64(stage.Candidates)
		} else {
			bound += 2 * float64(hypercube.WalkLength(stage.Stage)) * float64(stage.Candidates)
		}
	}
	return capped(bound)
}

// sides takes any network but a torus for one row, so that the checker can show what fails.
func sides(network *topology.Network) (rows, columns int) {
	rows = max(network.Rows, 1)
	return rows, network.Nodes() / rows
}

func squaresBound(network *topology.Network) float64 {
	var bound float64
	for _, stage := range torus.Plan(sides(network)) {
		bound += 8 * float64(stage.Side) * float64(stage.Candidates)
	}
	return bound
}

// traversalFor returns the cheapest traversal that suits a network, and its bound on the
// hops within one level.
func traversalFor(network *topology.Network) (traversal graph.Traversal[graph.Trail], hops int64) {
	switch n := int64(network.Nodes()); {
	case network.Kind == topology.Ring && network.Oriented:
		return graph.Clockwise, n
	case network.Kind == topology.Hypercube && network.Oriented:
		return graph.GrayCode, n
	case hasShape(network, topology.Complete):
		return graph.OutAndBack, 2 * n
	}
	return graph.DepthFirst, network.Ports()
}

func tokenBound(setup *election.Setup, _ []election.Stage) int64 {
	n := setup.Network.Nodes()
	initiators := n
	if setup.Initiators != nil {
		initiators = len(setup.Initiators)
	}
	_, hops := traversalFor(setup.Network)
	return int64(bits.Len(uint(initiators))) * (hops + int64(n))
}
