package graph

import (
	"math/bits"
	"slices"

	"github.com/primus-election/primus/protocol"
)

// flooding is one flood as a node sees it. Only its ID and input are kept once it has finished
// there.
type flooding struct {
	id     protocol.ID // NoID in a free slot
	parent protocol.Port
	// silent counts the links that have yet to bring the flood or its echo, and nodes those
	// that it has reached through this one.
	silent, nodes int32
	input         string
}

// floodTable finds a flood by its ID. With a table at every node no lookup hits the cache, and
// this one misses it once where a map does twice. It is an ordered hash table (Amble and Knuth,
// 1974), whose layout does not depend on the order of arrival, so equal states stay equal.
type floodTable struct {
	slots []flooding // a power of two of them
	used  int32
}

func (t *floodTable) home(id protocol.ID) int {
	slot, _ := bits.Mul64(uint64(id)*0x9e3779b97f4a7c15, uint64(len(t.slots)))
	return int(slot)
}

// find returns a flood, or nil. The table must not be empty.
func (t *floodTable) find(id protocol.ID) *flooding {
	slot := t.home(id)
	for t.slots[slot].id < id {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	if t.slots[slot].id != id {
		return nil
	}
	return &t.slots[slot]
}

// add enters a new flood, and returns where it stays until the next one.
func (t *floodTable) add(flood flooding) *flooding {
	if t.used++; 4*int(t.used) > 3*len(t.slots) {
		old := t.slots
		t.slots = slices.Repeat([]flooding{{id: protocol.NoID}}, max(2, 2*len(old)))
		for _, kept := range old {
			t.place(kept)
		}
	}
	t.place(flood)
	return t.find(flood.id)
}

// place pushes worse IDs on towards the next free slot.
func (t *floodTable) place(flood flooding) {
	for slot := t.home(flood.id); flood.id != protocol.NoID; slot = (slot + 1) & (len(t.slots) - 1) {
		if flood.id < t.slots[slot].id {
			flood, t.slots[slot] = t.slots[slot], flood
		}
	}
}
