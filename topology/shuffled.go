package topology

import "math/bits"

// Unoriented returns the same network with each node's ports in an order of its own.
func (n *Network) Unoriented(seed uint64) *Network {
	u := *n
	u.Oriented = false
	u.wiring = &shuffled{n.wiring, mix(seed + 'P')}
	return &u
}

// shuffled renumbers ports by a keyed permutation instead of a table, so that a complete
// network of 100,000 nodes still stores nothing.
type shuffled struct {
	wiring
	seed uint64
}

func (s *shuffled) peer(node, port int) (int, int) {
	order := s.order(node)
	if port < 0 || port >= int(order.size) {
		return -1, -1
	}
	peer, peerPort := s.wiring.peer(node, int(order.apply(uint64(port))))
	return peer, int(s.order(peer).undo(uint64(peerPort)))
}

func (s *shuffled) order(node int) permutation {
	return permutation{key: mix(s.seed + uint64(node)), size: uint64(s.degree(node))}
}

// permutation is a random order of the numbers below size. A short one follows one number
// through the swaps of a Fisher-Yates shuffle. That takes time in proportion to the size, so
// a long one is a Feistel network, which is visibly biased only on a few bits.
type permutation struct{ key, size uint64 }

const (
	longestShuffle = 64
	feistelRounds  = 6
)

func (p permutation) apply(x uint64) uint64 {
	if p.size > longestShuffle {
		return p.feistel(x, 0, 1)
	}
	for i := max(x, 1); i < p.size; i++ {
		x = p.swap(x, i)
	}
	return x
}

func (p permutation) undo(x uint64) uint64 {
	if p.size > longestShuffle {
		return p.feistel(x, feistelRounds-1, -1)
	}
	for i := p.size - 1; i > 0; i-- {
		x = p.swap(x, i)
	}
	return x
}

// swap returns where x is after place i has been swapped with a random one up to it.
func (p permutation) swap(x, i uint64) uint64 {
	j, _ := bits.Mul64(mix(p.key+i), i+1)
	moved := x
	if x == i {
		moved = j
	}
	if x == j {
		moved = i
	}
	return moved
}

// feistel runs the rounds forwards or backwards, again and again until the result is below
// size. Each round is its own inverse: it flips bits of one half by a hash of the other.
func (p permutation) feistel(x uint64, first, step int) uint64 {
	width := bits.Len64(p.size - 1)
	low := uint64(1)<<(width/2) - 1
	halves := [2]uint64{low, 1<<width - 1 - low}
	for {
		for round := first; round >= 0 && round < feistelRounds; round += step {
			x ^= mix(p.key+x&halves[round&1]<<3+uint64(round)) & halves[1-round&1]
		}
		if x < p.size {
			return x
		}
	}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
