// Package layout places the nodes of a network in the plane, each kind in the way that
// textbooks draw it. The same network always gets the same picture.
package layout

import (
	"math"
	"math/cmplx"

	"github.com/primus-election/primus/topology"
)

// maxOnCircle is the largest ring whose nodes can be told apart on a circle.
const maxOnCircle = 40

// Layout is a picture in units of its own. A point is x+yi, with y pointing down.
type Layout struct {
	Points []complex128
	// Spacing is the least distance between two nodes.
	Spacing float64
	// Arcs means that the nodes lie clockwise on the unit circle from its top, and that the
	// links follow it.
	Arcs bool
	// Wraps means that the nodes form a grid whose opposite edges are joined.
	Wraps bool
}

// Of lays a network out. It takes time up to the square of the nodes.
func Of(network *topology.Network) Layout {
	var l Layout
	n := network.Nodes()
	switch kind := network.Kind; {
	case isMapped(network):
		l.Points = spread(loosened(mapped(network)))
	case kind == topology.Ring && n <= maxOnCircle:
		l.Points, l.Arcs = circle(n), true
	case kind == topology.Ring:
		l.Points = circuit(n)
	case kind == topology.Complete || kind == topology.Chordal:
		l.Points = circle(n)
	case kind == topology.Hypercube:
		l.Points = hypercube(n)
	case kind == topology.Torus:
		l.Points, l.Wraps = grid(network.Rows, network.Columns), true
	case kind == topology.Tree:
		l.Points = tree(network)
	default:
		l.Points = spread(byDistance(network))
	}
	l.Spacing = leastDistance(l.Points)
	return l
}

func leastDistance(points []complex128) float64 {
	if len(points) == 1 {
		return 2
	}
	least := math.Inf(1)
	for i, p := range points {
		for _, q := range points[:i] {
			least = min(least, squared(p-q))
		}
	}
	return math.Sqrt(least)
}

func squared(p complex128) float64 { return real(p)*real(p) + imag(p)*imag(p) }

func point(x, y int) complex128 { return complex(float64(x), float64(y)) }

func scaled(p complex128, factor float64) complex128 { return complex(real(p)*factor, imag(p)*factor) }

// around returns the point at a share of a turn, clockwise from the top.
func around(radius, turn float64) complex128 { return cmplx.Rect(radius, 2*math.Pi*(turn-0.25)) }

// size returns the width and the height that the points take up.
func size(points []complex128) (width, height float64) {
	left, right, top, bottom := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, p := range points {
		left, right = min(left, real(p)), max(right, real(p))
		top, bottom = min(top, imag(p)), max(bottom, imag(p))
	}
	return right - left, bottom - top
}

// walk visits a network breadth first. It returns the nodes in the order of their visits,
// and each node's distance from the root, which is -1 where there is no way.
func walk(network *topology.Network, root int) (order, distance []int) {
	distance = make([]int, network.Nodes())
	for node := range distance {
		distance[node] = -1
	}
	order, distance[root] = append(make([]int, 0, len(distance)), root), 0
	for i := 0; i < len(order) && len(order) < len(distance); i++ {
		node := order[i]
		for port := range network.Degree(node) {
			if peer, _ := network.Peer(node, port); distance[peer] < 0 {
				order, distance[peer] = append(order, peer), distance[node]+1
			}
		}
	}
	return order, distance
}
