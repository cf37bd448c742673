package catalogue

import (
	"slices"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/topology"
)

func ringEntries() []Entry {
	return slices.Concat(lapEntries(), twoWayEntries(), stepEntries(), anonymousEntries())
}

// lapEntries returns the elections in which an ID wins by a single lap.
func lapEntries() []Entry {
	return []Entry{{
		Name:    "lelann",
		Summary: "Every ID goes all the way round and counts its hops. A node learns the size of the ring when its own comes home, and once it has seen that many IDs it picks the best. Every node ends with everyone's input.",
		Source:  "Le Lann, 1977",
		Network: topology.Ring, Winner: BestID,
		Formula: "n²", Bound: bySize(squareBound), Exact: true, Best: ascending, Worst: ascending,
		Memory: func(network *topology.Network) float64 {
			if network.Oriented {
				return perPair(64)(network)
			}
			return perPair(128)(network) // IDs come from both sides.
		},
		Drivers: Bind(&ring.LeLann{}),
	}, {
		Name:    "chang-roberts",
		Summary: "Every node sends its ID round the ring, and forwards only IDs better than its own. The one ID that comes home wins. Over all orders of the IDs, the mean cost is only n·H(n), about n ln n.",
		Source:  "Chang and Roberts, 1979",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: "n(n+1)/2", Bound: bySize(triangleBound), Best: descending, Worst: ascending,
		Drivers: Bind(&ring.ChangRoberts{}),
	}, {
		Name:    "chang-roberts-seen",
		Summary: "As chang-roberts, but a node forwards only IDs better than all that it has seen. That saves messages only where one ID overtakes another.",
		Source:  "after Chang and Roberts, 1979",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: "n(n+1)/2", Bound: bySize(triangleBound), Best: descending, Worst: ascending,
		Drivers: Bind(&ring.ChangRobertsSeen{}),
	}}
}

// twoWayEntries returns the elections in which a candidate probes both ways in each stage.
func twoWayEntries() []Entry {
	return []Entry{{
		Name:    "hirschberg-sinclair",
		Summary: "A candidate probes 1, 2, 4, ... hops in both directions. A better ID swallows the probe; otherwise it is answered, and with both answers the candidate goes twice as far. The one whose probes come home wins.",
		Source:  "Hirschberg and Sinclair, 1980",
		Network: topology.Ring, Winner: BestID,
		Formula: "8n⌈lg n⌉ - 3n", Bound: bySize(hirschbergSinclairBound),
		Drivers: Bind(&ring.HirschbergSinclair{}),
	}, {
		Name:    "franklin",
		Summary: "In each stage a candidate compares itself with the nearest candidate on either side, and stays only if it beats both. The others become relays, so at least half drop out each time.",
		Source:  "Franklin, 1982",
		Network: topology.Ring, Winner: BestID,
		Formula: "2n⌊lg n⌋ + 2n", Bound: bySize(franklinBound), Best: ascending, Worst: halving,
		Memory:  heldMessages,
		Drivers: Bind(&ring.Franklin{}),
	}, {
		Name:    "franklin-overtake",
		Summary: "As franklin, but a candidate gives up when a probe from a higher stage reaches it, so no message ever waits. There is still exactly one leader, but a slow link can cost the best ID its win.",
		Source:  "after Franklin, 1982",
		Network: topology.Ring, Winner: AnyNode,
		Formula: "2n⌊lg n⌋ + 2n", Bound: bySize(franklinBound), Best: ascending,
		Drivers: Bind(&ring.FranklinOvertake{}),
	}, {
		Name:    "franklin-feedback",
		Summary: "As franklin, but a beaten candidate approves the better of its two rivals, and only a candidate with two approvals stays. A stage costs up to half as much again, and at least two thirds drop out.",
		Source:  "after Franklin, 1982",
		Network: topology.Ring, FIFO: true, Winner: BestID,
		Formula: "3n⌊log₃(1.5n)⌋ + 2n", Bound: bySize(feedbackBound),
		Memory:  heldMessages,
		Drivers: Bind(&ring.FranklinFeedback{}),
	}}
}

// stepEntries returns the elections in which a candidate sends one token at a time.
func stepEntries() []Entry {
	const fibonacciFormula = "n·max{t: F(t+1) ≤ n}"
	return []Entry{{
		Name:    "alternate",
		Summary: "Candidates send their IDs clockwise and anticlockwise in turn, and each that hears a better ID becomes a relay. Their number falls as the Fibonacci numbers do, for about 1.44 n lg n messages at worst.",
		Source:  "after Peterson, 1982",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: fibonacciFormula, Bound: bySize(fibonacciBound), Best: ascending, Worst: fibonacci,
		Memory:  heldMessages,
		Drivers: Bind(&ring.Alternate{}),
	}, {
		Name:    "peterson",
		Summary: "This is franklin on a one-way ring. A candidate learns the values of the two candidates behind it, and if the nearer is the best of the three, it stands for that value from then on. The others become relays.",
		Source:  "Peterson, 1982; Dolev, Klawe and Rodeh, 1982",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: "2n⌊lg n⌋ + n", Bound: bySize(func(n int64) int64 { return franklinBound(n) - n }), Best: ascending, Worst: halving,
		Memory:  heldMessages,
		Drivers: Bind(&ring.Peterson{}),
	}, {
		Name:    "peterson-fibonacci",
		Summary: "This is alternate on a one-way ring. Where that would send backwards, the better value moves forwards to the next candidate instead. The count is the same on every ring, about 1.44 n lg n at worst.",
		Source:  "Peterson, 1982",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: fibonacciFormula, Bound: bySize(fibonacciBound), Best: ascending, Worst: fibonacci,
		Memory:  heldMessages,
		Drivers: Bind(&ring.PetersonFibonacci{}),
	}, {
		Name:    "higham-przytycka",
		Summary: "Tokens compete, not nodes: the better of two survives an odd round, and the worse an even one. A token also advances when it has gone far enough, or is sure to win. The leader is seldom the best ID, and the bound's 2n is measured, not proved.",
		Source:  "Higham and Przytycka, 1996",
		Network: topology.Ring, Oriented: true, FIFO: true, Winner: AnyNode,
		Formula: "1.271 n lg n + 2n", Bound: bySize(highamPrzytyckaBound),
		Drivers: Bind(&ring.HighamPrzytycka{}),
	}}
}

// anonymousEntries returns the elections that know the size of the ring in place of distinct IDs.
func anonymousEntries() []Entry {
	return []Entry{{
		Name:    "itai-rodeh",
		Summary: "Nodes know the size of the ring, and need no IDs. Each draws a number and races it round the ring, and those who tie for the smallest draw again. It ends with probability 1, after two rounds or fewer on average.",
		Source:  "Itai and Rodeh, 1981",
		Network: topology.Ring, Oriented: true, RepeatedIDs: true, Randomised: true, Winner: AnyNode,
		Formula: "n·draws", Bound: drawsBound, Best: ascending, Worst: ascending,
		Drivers: BindTo(func(network *topology.Network) *ring.ItaiRodeh {
			return &ring.ItaiRodeh{Nodes: int32(network.Nodes())}
		}),
	}, {
		Name:    "least-rotation",
		Summary: "Nodes know the size of the ring, and IDs may repeat. Every node learns the whole ring as it reads from there, and the smallest reading wins. If the ring repeats itself, every node reports that no deterministic algorithm can elect.",
		Source:  "after Le Lann, 1977, and Angluin, 1980",
		Network: topology.Ring, Oriented: true, RepeatedIDs: true, Winner: BestID,
		Formula: "n²", Bound: bySize(squareBound), Exact: true, Best: ascending, Worst: ascending,
		Memory: perPair(9),
		Drivers: BindTo(func(network *topology.Network) *ring.LeastRotation {
			return &ring.LeastRotation{Nodes: int32(network.Nodes())}
		}),
	}}
}
