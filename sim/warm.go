package sim

import (
	"unsafe"

	"github.com/primus-election/primus/protocol"
)

// In a large network most of a message's time goes in waiting for memory. Go has no prefetch,
// so what a batch will need is first read in a loop so short that its cache misses overlap.
// The sums are kept only so that the compiler keeps the reads.

const (
	cacheLine = 64
	// cached is the size up to which a table is taken to stay in the cache.
	cached = 4 << 20
)

// warmNodes reads the states of the nodes at which messages arrive.
func warmNodes[S, M any](nodes []S, arrivals []protocol.Send[M]) (sum byte) {
	size := unsafe.Sizeof(nodes[0])
	if size*uintptr(len(nodes)) <= cached {
		return 0
	}
	for i := range arrivals {
		state := unsafe.Pointer(&nodes[arrivals[i].Node])
		for offset := uintptr(0); offset < min(size-1, 4*cacheLine); offset += cacheLine {
			sum += *(*byte)(unsafe.Add(state, offset))
		}
		sum += *(*byte)(unsafe.Add(state, size-1))
	}
	return sum
}

// warmSlots reads the slots of the links by which messages arrive.
func warmSlots[M any](d *delays, arrivals []protocol.Send[M]) (sum byte) {
	if 2*len(d.arrivals) <= cached {
		return 0
	}
	for i := range arrivals {
		sum += byte(*d.slot(arrivals[i].Node, int32(arrivals[i].Port)))
	}
	return sum
}
