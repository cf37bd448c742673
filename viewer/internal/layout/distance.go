package layout

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/primus-election/primus/topology"
)

const (
	// maxSprings caps the springs to far nodes, and so the time that a layout takes.
	maxSprings = 120_000
	rounds     = 30
)

// spring pulls a node towards a distance from another.
type spring struct {
	node, other    int32
	length, weight float32
}

// byDistance places nodes so that their distances in the plane are close to their distances
// in hops. It is stress minimisation by stochastic gradient descent (Zheng, Pawar and
// Goodman, 2018), with a sample of the nodes standing in for the far ones.
func byDistance(network *topology.Network) []complex128 {
	random := rand.New(rand.NewPCG(1, 1))
	springs, longest := springsOf(network, random)
	points := make([]complex128, network.Nodes())
	for node := range points {
		points[node] = complex(random.Float64(), random.Float64())
	}
	for round := range rounds {
		// The step falls from one that satisfies any spring at once to a tenth of the stiffest.
		step := longest * longest * math.Pow(0.1/(longest*longest), float64(round)/(rounds-1))
		random.Shuffle(len(springs), func(i, j int) { springs[i], springs[j] = springs[j], springs[i] })
		for _, s := range springs {
			apart := points[s.node] - points[s.other]
			distance := math.Sqrt(squared(apart)) + 1e-9
			pull := min(step*float64(s.weight), 1) * (distance - float64(s.length)) / distance
			points[s.node] -= scaled(apart, pull/2)
		}
	}
	return widened(points)
}

func springsOf(network *topology.Network, random *rand.Rand) (springs []spring, longest float64) {
	n := network.Nodes()
	// In a dense network, walks cost more than springs do.
	pivots := random.Perm(n)[:min(n, maxSprings/n, 8+int(50_000_000/(network.Ports()+1)))]
	share := float32(n) / float32(len(pivots))
	longest = 1
	for _, pivot := range pivots {
		_, distance := walk(network, pivot)
		for node, hops := range distance {
			if length := float32(hops); hops > 1 {
				springs = append(springs, spring{int32(node), int32(pivot), length, min(share/(length*length), 1)})
				longest = max(longest, float64(hops))
			}
		}
	}
	for node := range n {
		for port := range min(network.Degree(node), maxSprings/n) {
			peer, _ := network.Peer(node, port)
			springs = append(springs, spring{int32(node), int32(peer), 1, 1})
		}
	}
	return springs, longest
}

// widened turns the points so that their longest axis is level, and stretches a round
// picture towards the shape of a screen.
func widened(points []complex128) []complex128 {
	var centre, moment complex128
	for _, p := range points {
		centre += scaled(p, 1/float64(len(points)))
	}
	for _, p := range points {
		moment += (p - centre) * (p - centre) // Squaring doubles angles, so opposite points agree.
	}
	for node, p := range points {
		points[node] = (p - centre) * cmplx.Rect(1, -cmplx.Phase(moment)/2)
	}
	if width, height := size(points); width < aspect*height {
		for node, p := range points {
			points[node] = complex(real(p)*min(aspect*height/width, 1.5), imag(p))
		}
	}
	return points
}
