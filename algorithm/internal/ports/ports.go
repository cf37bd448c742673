// Package ports holds sets of a node's ports.
package ports

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/primus-election/primus/protocol"
)

// Set is a set of ports. The zero value is empty, equal sets are equal as data, and only a
// port past the 64th allocates.
type Set struct {
	first uint64
	rest  []uint64 // never ends in a zero
}

// Add puts a port in the set.
func (s *Set) Add(port protocol.Port) {
	word, bit := int(port/64), uint64(1)<<(port%64)
	if word == 0 {
		s.first |= bit
		return
	}
	for len(s.rest) < word {
		s.rest = append(s.rest, 0)
	}
	s.rest[word-1] |= bit
}

// Clear empties the set and keeps its memory.
func (s *Set) Clear() { s.first, s.rest = 0, s.rest[:0] }

// All yields the ports in rising order.
func (s Set) All(yield func(protocol.Port) bool) {
	for i, word := 0, s.first; ; i, word = i+1, s.rest[i] {
		for ; word != 0; word &= word - 1 {
			if !yield(protocol.Port(64*i + bits.TrailingZeros64(word))) {
				return
			}
		}
		if i == len(s.rest) {
			return
		}
	}
}

// String lists the ports.
func (s Set) String() string { return fmt.Sprint(slices.Collect(s.All)) }
