package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/primus-election/primus/topology"
)

// All returns every algorithm, from the narrowest kind of network to the widest.
func All() []Entry {
	entries := slices.Concat(
		broadcastEntries(),
		ringEntries(),
		completeEntries(),
		hypercubeEntries(),
		torusEntries(),
		generalEntries(),
	)
	kinds := []topology.Kind{topology.Ring, topology.Tree, topology.Complete, topology.Chordal, topology.Hypercube, topology.Torus, topology.General}
	slices.SortStableFunc(entries, func(a, b Entry) int { return slices.Index(kinds, a.Network) - slices.Index(kinds, b.Network) })
	return entries
}

// Find returns the algorithm of this name.
func Find(name string) (Entry, error) {
	for _, entry := range All() {
		if strings.EqualFold(entry.Name, name) {
			return entry, nil
		}
	}
	return Entry{}, fmt.Errorf("there is no algorithm %q; 'primus list' names them", name)
}
