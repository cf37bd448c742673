package network

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/topology"
)

func nodeNames(network *topology.Network) []string {
	names := make([]string, network.Nodes())
	for node := range names {
		names[node] = network.NodeName(node)
	}
	return names
}

// place matches the peers to the nodes, and returns this process's node.
func (r *run) place() (int, error) {
	network, peers := r.setup.Network, r.options.Peers
	if r.options.Name == "" {
		return 0, errors.New("with peers, this node needs its name")
	}
	err := link.CheckPeers(peers)
	if err == nil {
		r.names, err = Names(network, peers)
	}
	if err != nil {
		return 0, err
	}
	for _, name := range r.names {
		r.addresses = append(r.addresses, peers[name])
	}
	self := slices.Index(r.names, r.options.Name)
	if self < 0 || r.addresses[self] == "" {
		return 0, fmt.Errorf("the name %q is not among the peers", r.options.Name)
	}
	for port := range network.Degree(self) {
		if peer, _ := network.Peer(self, port); r.addresses[peer] == "" {
			return 0, fmt.Errorf("the peers give no address for %q, a neighbour of %q", r.names[peer], r.options.Name)
		}
	}
	return self, nil
}

// Names returns each node's name in a run with these peers: see [Options.Peers].
func Names(network *topology.Network, peers map[string]string) ([]string, error) {
	own := nodeNames(network)
	// Shorter first, so that n9 comes before n10.
	listed := slices.SortedFunc(maps.Keys(peers), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	stranger := slices.IndexFunc(listed, func(name string) bool { return !slices.Contains(own, name) })
	switch {
	case stranger < 0:
		return own, nil
	case network.Names != nil:
		return nil, fmt.Errorf("the peer %q is no node of %s, whose first is %q", listed[stranger], network.Name, own[0])
	case len(listed) != len(own):
		return nil, fmt.Errorf("%s has %d nodes, but there are %d peers; list one for each node", network.Name, len(own), len(listed))
	}
	return listed, nil
}
