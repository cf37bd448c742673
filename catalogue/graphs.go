package catalogue

import (
	"github.com/primus-election/primus/algorithm/complete"
	"github.com/primus-election/primus/algorithm/graph"
	"github.com/primus-election/primus/algorithm/tree"
	"github.com/primus-election/primus/topology"
)

// broadcastEntries returns the elections in which a node writes to all its neighbours at once.
func broadcastEntries() []Entry {
	return []Entry{{
		Name:    "saturation",
		Summary: "The leaves report first, and a node that has heard from all neighbours but one passes the best ID so far to that one. The reports meet on one link, whose ends know the winner and spread the news.",
		Source:  "folklore",
		Network: topology.Tree, Winner: BestID,
		Formula: "2n + k - 2", Bound: saturationBound, Exact: true, Best: ascending, Worst: ascending,
		Memory:  perPort(32),
		Drivers: Bind(&tree.Saturation{}),
	}, {
		Name:    "lamport",
		Summary: "Every node asks all others for a lock, stamping its request with a logical time. The earliest request, once acknowledged by all, takes the lock and never gives it back.",
		Source:  "Lamport, 1978",
		Network: topology.Complete, FIFO: true, Winner: BestInitiator,
		Formula: "2n(n-1)", Bound: bySize(func(n int64) int64 { return 2 * n * (n - 1) }), Exact: true, Best: ascending, Worst: ascending,
		Memory:  perPort(32),
		Drivers: Bind(&complete.Lamport{}),
	}, {
		Name:    "multi-flooding",
		Summary: "Every ID floods the network, and its echoes count the nodes on their way back. A node that has seen that many floods finish picks the best ID. Every node ends with everyone's input.",
		Source:  "after Segall, 1983",
		Network: topology.General, Winner: BestID,
		Formula: "2mn", Bound: floodingBound, Exact: true, Best: ascending, Worst: ascending,
		Memory: func(network *topology.Network) float64 {
			return perPair(112)(network) + float64(network.Nodes())*perPort(40)(network)
		},
		Drivers: Bind(&graph.MultiFlooding{}),
	}, {
		Name:    "echo",
		Summary: "Every node starts a wave, joins any better wave that reaches it, and lets worse ones die. Only the best wave is echoed all the way back to its source, and it leaves a spanning tree.",
		Source:  "after Chang, 1982",
		Network: topology.General, Winner: BestID,
		Formula: "Σ degree·rank", Bound: echoBound,
		Memory:  perPort(96),
		Drivers: Bind(&graph.Echo{}),
	}}
}
