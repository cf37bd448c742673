package complete

import (
	"slices"

	"github.com/primus-election/primus/topology"
)

// NewChordal returns one node of the election by Attiya, van Leeuwen, Santoro and Zaks
// (1989). It is [Oriented] with about 2·lg n links a node: a gap of g places, which one link
// crosses in a complete network, takes at most lg(g+1) chords. Gaps grow only as candidates
// become few, so the cost stays linear.
//
// Assumes: a ring of known size with the links of [topology.Chords] in that order, and
// distinct IDs. Links may reorder.
// Winner: the best ID.
// Bound: 6.4n + 1 messages, and n-1 announcements.
func NewChordal(nodes int) *Oriented {
	return &Oriented{chords: new(topology.Chords(nodes)), nodes: int32(nodes)}
}

// longestWithin returns the clockwise port and the length of the longest link that spans at
// most this distance, and the number of ports.
func (o *Oriented) longestWithin(distance int) (port, length, ports int) {
	if o.chords == nil {
		length = min(distance, int(o.nodes-1))
		return length - 1, length, int(o.nodes - 1)
	}
	chords := *o.chords
	port, exact := slices.BinarySearch(chords, distance)
	if !exact {
		port = max(port-1, 0)
	}
	return port, chords[port], len(chords)
}
