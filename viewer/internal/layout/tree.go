package layout

import (
	"math"
	"slices"

	"github.com/primus-election/primus/topology"
)

// maxLeavesInRow is the most leaves of a tree that is drawn in levels.
const maxLeavesInRow = 24

// tree draws a path as a snake, a star as a wheel, a small tree in levels from its centre
// down, and a large one like any other network.
func tree(network *topology.Network) []complex128 {
	n := network.Nodes()
	order, _ := walk(network, 0)
	order, fromEnd := walk(network, order[n-1])
	if network.MaxDegree() <= 2 {
		slices.Reverse(order)
		return inOrder(order, snake(n, max(8, int(math.Sqrt(aspect*float64(n))))))
	}
	_, fromOtherEnd := walk(network, order[n-1])
	centre := slices.MinFunc(order, func(a, b int) int {
		return max(fromEnd[a], fromOtherEnd[a]) - max(fromEnd[b], fromOtherEnd[b])
	})
	if network.MaxDegree() == n-1 {
		order, _ = walk(network, centre)
		return inOrder(order, wheel(n))
	}
	if points, leaves := levels(network, centre); leaves <= maxLeavesInRow {
		return points
	}
	return spread(byDistance(network))
}

// inOrder gives the i-th node of the order the i-th place.
func inOrder(order []int, places []complex128) []complex128 {
	points := make([]complex128, len(order))
	for i, node := range order {
		points[node] = places[i]
	}
	return points
}

// wheel returns a hub, and then the others around it: on a circle or, when they are too many
// for that, as the seeds of a sunflower.
func wheel(nodes int) []complex128 {
	points := []complex128{0}
	if nodes <= maxOnCircle {
		return append(points, circle(nodes-1)...)
	}
	for i := 1; i < nodes; i++ {
		points = append(points, around(math.Sqrt(float64(i+nodes/8)), float64(i)*math.Phi))
	}
	return points
}

// levels gives each leaf a column, and puts each parent midway over its children.
func levels(network *topology.Network, root int) (points []complex128, leaves int) {
	points = make([]complex128, network.Nodes())
	var place func(node, parent, depth int) float64
	place = func(node, parent, depth int) float64 {
		var children []float64
		for port := range network.Degree(node) {
			if child, _ := network.Peer(node, port); child != parent {
				children = append(children, place(child, node, depth+1))
			}
		}
		if children == nil {
			children = []float64{float64(leaves)}
			leaves++
		}
		x := (children[0] + children[len(children)-1]) / 2
		points[node] = complex(x, float64(depth))
		return x
	}
	place(root, -1, 0)
	width, height := size(points)
	for node, p := range points {
		points[node] = complex(real(p), imag(p)*max(1, width/height/aspect))
	}
	return points, leaves
}
