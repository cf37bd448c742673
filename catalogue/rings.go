package catalogue

import (
	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/topology"
)

func ringEntries() []Entry {
	return []Entry{{
		Name:    "chang-roberts",
		Summary: "Every node sends its ID round the ring, and forwards only IDs better than its own. The one ID that comes home wins.",
		Source:  "Chang and Roberts, 1979",
		Network: topology.Ring, Oriented: true, Winner: BestID,
		Formula: "n(n+1)/2",
		Bound: func(setup *election.Setup, _ []election.Stage) int64 {
			n := int64(setup.Network.Nodes())
			return n * (n + 1) / 2
		},
		Drivers: Bind(&ring.ChangRoberts{}),
	}}
}
