package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/primus-election/primus/topology"
)

// given returns the positions that a file gives, by node. Absurd ones count as missing.
func given(network *topology.Network) map[int]complex128 {
	points := map[int]complex128{}
	for node, p := range network.Positions {
		if math.Abs(p.X)+math.Abs(p.Y) < 1e15 {
			points[node] = complex(p.X, -p.Y)
		}
	}
	return points
}

// isMapped reports whether a file puts most nodes somewhere, and not all in one place.
func isMapped(network *topology.Network) bool {
	var points []complex128
	for _, p := range given(network) {
		points = append(points, p)
	}
	width, height := size(points)
	return 2*len(points) > network.Nodes() && width+height > 1e-9
}

// mapped returns the file's positions, and puts a node that has none among its neighbours.
func mapped(network *topology.Network) []complex128 {
	known := given(network)
	points := make([]complex128, network.Nodes())
	var loose []int
	var centre complex128
	for node := range points {
		p, found := known[node]
		points[node], centre = p, centre+scaled(p, 1/float64(len(known)))
		if !found {
			loose = append(loose, node)
		}
	}
	for _, node := range loose {
		points[node] = centre
	}
	for range 50 {
		for _, node := range loose {
			sum := points[node]
			for port := range network.Degree(node) {
				peer, _ := network.Peer(node, port)
				sum += points[peer]
			}
			points[node] = scaled(sum, 1/float64(network.Degree(node)+1))
		}
	}
	return points
}

// loosened gives the crowded stretches of each axis more of it and the empty ones less, as a
// map of a metro does, if most nodes would otherwise have no room. What lies left of or
// above something else still does.
func loosened(points []complex128) []complex128 {
	gap, crowded := fairGap(points), 0
	for i, p := range points {
		near := func(q complex128) bool { return squared(p-q) < gap*gap/2 }
		if slices.ContainsFunc(points[:i], near) || slices.ContainsFunc(points[i+1:], near) {
			crowded++
		}
	}
	width, height := size(points)
	if 2*crowded <= len(points) || min(width, height) == 0 {
		return points
	}
	xs, ys := evened(points, 1), evened(points, 1i)
	for node := range points {
		points[node] = complex(xs[node]*min(width/height, 1.15*aspect), ys[node])
	}
	return points
}

// evened returns the points' places along an axis from 0 to 1, each moved most of the way
// to where it would be if they were evenly spaced.
func evened(points []complex128, axis complex128) []float64 {
	places := make([]float64, len(points))
	for node, p := range points {
		places[node] = real(p / axis)
	}
	sorted := slices.Sorted(slices.Values(places))
	low, high := sorted[0], sorted[len(sorted)-1]
	for node, place := range places {
		rank, _ := slices.BinarySearch(sorted, place)
		places[node] = 0.35*(place-low)/(high-low) + 0.65*float64(rank)/float64(len(sorted))
	}
	return places
}

// fairGap returns a distance that all nodes can keep in a picture of this size.
func fairGap(points []complex128) float64 {
	width, height := size(points)
	side := max(width, height, 1e-9)
	return 0.55 * math.Sqrt(max(width*height, side*side/3)/float64(len(points)))
}

// spread pushes apart the nodes that are too close to be drawn, and returns the points in
// units of the distance that it aims for.
func spread(points []complex128) []complex128 {
	if len(points) == 1 {
		return points
	}
	gap, origin, order := fairGap(points), points[0], make([]int, len(points))
	for node, p := range points {
		// The nudge tells nodes in one place which way to go.
		points[node], order[node] = scaled(p-origin, 1/gap)+around(0.01, float64(node)*math.Phi), node
	}
	for range 300 {
		if pushApart(points, order) > 0.93 {
			break
		}
	}
	return points
}

// pushApart moves each pair that is closer than 1 to that distance, and returns the least
// distance that it met. The order is scratch space that holds every node.
func pushApart(points []complex128, order []int) (least float64) {
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(real(points[a]), real(points[b])) })
	least = 1
	for i, a := range order {
		for _, b := range order[i+1:] {
			apart := points[b] - points[a]
			if real(apart) > 1 {
				break
			}
			if square := squared(apart); square < 1 {
				distance := math.Sqrt(square) + 1e-9
				push := scaled(apart, (1-distance)/distance/2)
				points[a], points[b], least = points[a]-push, points[b]+push, min(least, distance)
			}
		}
	}
	return least
}
