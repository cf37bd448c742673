package graph

import (
	"math/bits"

	"github.com/primus-election/primus/protocol"
)

// Traversal steers a token of [KKM] through the whole network and back to its
// origin. It returns the port by which the token leaves a node, or NoPort when the walk is
// over. Memory belongs to this node and this walk; it is zero at the first visit, and must
// be plain data like any state.
type Traversal[T any] func(at Visit, memory *T) protocol.Port

// Visit is what a node knows when a token is there.
type Visit struct {
	// From is the port that the token came in on, or NoPort where it has just been made.
	From protocol.Port
	// Hops counts the links that the token has crossed.
	Hops   int
	Degree int
	// Origin is true at the node where the walk began.
	Origin bool
}

// Trail is the memory of the traversals in this package, of which only [DepthFirst] needs any.
type Trail struct {
	Visited bool
	// Entry is the port of the first arrival, and Next the lowest port not yet left by.
	Entry, Next protocol.Port
}

// DepthFirst walks any connected network in 2m hops, by Tarry's rule: leave by each port
// once, and by the port of the first arrival last.
func DepthFirst(at Visit, trail *Trail) protocol.Port {
	if !trail.Visited {
		trail.Visited, trail.Entry = true, at.From
	}
	if trail.Next == trail.Entry {
		trail.Next++
	}
	if int(trail.Next) >= at.Degree {
		return trail.Entry
	}
	trail.Next++
	return trail.Next - 1
}

// OutAndBack walks a complete network in 2(n-1) hops: the origin visits each node in turn.
func OutAndBack(at Visit, _ *Trail) protocol.Port {
	switch {
	case !at.Origin:
		return at.From
	case at.Hops/2 >= at.Degree:
		return protocol.NoPort
	}
	return protocol.Port(at.Hops / 2)
}

// Clockwise walks an oriented ring in n hops.
func Clockwise(at Visit, _ *Trail) protocol.Port {
	if at.Origin && at.Hops > 0 {
		return protocol.NoPort
	}
	return protocol.Next
}

// GrayCode walks an oriented hypercube in n hops, in the order of the reflected Gray code.
func GrayCode(at Visit, _ *Trail) protocol.Port {
	if at.Hops>>at.Degree > 0 {
		return protocol.NoPort
	}
	return protocol.Port(min(bits.TrailingZeros(uint(at.Hops+1)), at.Degree-1))
}
