package catalogue

import (
	"fmt"
	"slices"
	"strings"
)

// All returns every algorithm, from the narrowest kind of network to the widest.
func All() []Entry {
	return slices.Concat(
		ringEntries(),
	)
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
