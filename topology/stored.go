package topology

import (
	"fmt"
	"slices"
)

// MaxLinks is the most links that a network may store. Regular networks store none.
const MaxLinks = 1 << 28

// Link joins two nodes.
type Link = [2]int32

// FromLinks returns the general network with these links, less any loops and repeats.
// Each node's ports are in the order of its neighbours' numbers.
func FromLinks(name string, nodes int, links []Link) (*Network, error) {
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	if len(links) > MaxLinks {
		return nil, fmt.Errorf("%s: %d links are more than the limit of %d", name, len(links), MaxLinks)
	}
	pairs := make([]uint64, 0, len(links))
	for _, link := range links {
		low, high := min(link[0], link[1]), max(link[0], link[1])
		if low < 0 || int(high) >= nodes {
			return nil, fmt.Errorf("%s: link %d-%d names a node outside 0 to %d", name, link[0], link[1], nodes-1)
		}
		if low != high {
			pairs = append(pairs, uint64(low)<<32|uint64(high))
		}
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	n := &Network{Name: name, Kind: General, nodes: nodes, links: int64(len(pairs)), ports: 2 * int64(len(pairs))}
	n.wiring, n.maxDegree = store(nodes, pairs)
	return n, nil
}

// stored keeps the far end of every port, node by node.
type stored struct {
	first []int32 // of each node's ports in ends, and then their total
	ends  []end
}

type end struct{ node, port int32 }

func store(nodes int, pairs []uint64) (s *stored, maxDegree int) {
	s = &stored{first: make([]int32, nodes+1), ends: make([]end, 2*len(pairs))}
	for _, pair := range pairs {
		s.first[pair>>32+1]++
		s.first[uint32(pair)+1]++
	}
	for node := range nodes {
		maxDegree = max(maxDegree, int(s.first[node+1]))
		s.first[node+1] += s.first[node]
	}
	used := make([]int32, nodes)
	for _, pair := range pairs {
		a, b := int32(pair>>32), int32(pair)
		s.ends[s.first[a]+used[a]] = end{b, used[b]}
		s.ends[s.first[b]+used[b]] = end{a, used[a]}
		used[a]++
		used[b]++
	}
	return s, maxDegree
}

func (s *stored) degree(node int) int { return int(s.first[node+1] - s.first[node]) }

func (s *stored) peer(node, port int) (int, int) {
	if port < 0 || port >= s.degree(node) {
		return -1, -1
	}
	e := s.ends[int(s.first[node])+port]
	return int(e.node), int(e.port)
}
