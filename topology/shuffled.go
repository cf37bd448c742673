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
	if port < 0 || port >= s.degree(node) {
		return -1, -1
	}
	peer, peerPort := s.wiring.peer(node, s.order(node).apply(port))
	return peer, s.order(peer).undo(peerPort)
}

func (s *shuffled) order(node int) permutation {
	size := uint64(s.degree(node))
	width := uint(bits.Len64(size - 1))
	return permutation{key: mix(s.seed + uint64(node)), size: size, low: width / 2, high: width - width/2}
}

// permutation is a Feistel network on the low and high bits of a number, repeated until
// the result is below size.
type permutation struct {
	key, size uint64
	low, high uint
}

const feistelRounds = 4

// round is its own inverse: it flips bits of one half by a hash of the other.
func (p permutation) round(x, round uint64) uint64 {
	lowMask := uint64(1)<<p.low - 1
	if round%2 == 0 {
		return x ^ mix(p.key+x&lowMask<<2+round)&(1<<p.high-1)<<p.low
	}
	return x ^ mix(p.key+x>>p.low<<2+round)&lowMask
}

func (p permutation) apply(port int) int { return p.walk(port, 0) }

func (p permutation) undo(port int) int { return p.walk(port, feistelRounds-1) }

// walk runs the rounds forwards if flip is 0, and backwards if it is the last round.
func (p permutation) walk(port int, flip uint64) int {
	for x := uint64(port); ; {
		for round := range uint64(feistelRounds) {
			x = p.round(x, round^flip)
		}
		if x < p.size {
			return int(x)
		}
	}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
