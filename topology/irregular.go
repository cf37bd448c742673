package topology

import (
	"fmt"
	"math/rand/v2"
)

// NewLine returns the tree that is one path.
func NewLine(nodes int) (*Network, error) {
	return tree("line", nodes, func(node int) int { return node - 1 })
}

// NewStar returns the tree in which node 0 is linked to every other.
func NewStar(nodes int) (*Network, error) {
	return tree("star", nodes, func(int) int { return 0 })
}

// NewTree returns a random tree: each node hangs from one of those before it.
func NewTree(nodes int, seed uint64) (*Network, error) {
	return tree("tree", nodes, linkStream(seed).IntN)
}

func linkStream(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 'L')) }

func tree(generator string, nodes int, parent func(node int) int) (*Network, error) {
	name := fmt.Sprintf("%s:%d", generator, nodes)
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	n, err := FromLinks(name, nodes, treeLinks(nodes, parent))
	if err != nil {
		return nil, err
	}
	n.Kind = Tree
	return n, nil
}

func treeLinks(nodes int, parent func(node int) int) []Link {
	links := make([]Link, nodes-1)
	for node := 1; node < nodes; node++ {
		links[node-1] = Link{int32(parent(node)), int32(node)}
	}
	return links
}

// NewRandom returns a connected network with exactly this many links: a random tree, and
// random links on top.
func NewRandom(nodes, links int, seed uint64) (*Network, error) {
	name := fmt.Sprintf("random:%d,%d", nodes, links)
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	if most := min(nodes*(nodes-1)/2, MaxLinks); links < nodes-1 || links > most {
		return nil, fmt.Errorf("%s: %d connected nodes take from %d to %d links", name, nodes, nodes-1, most)
	}
	random := linkStream(seed)
	chosen := treeLinks(nodes, random.IntN)
	taken := make(map[Link]struct{}, links)
	for _, link := range chosen {
		taken[link] = struct{}{}
	}
	for len(chosen) < links {
		a, b := int32(random.IntN(nodes)), int32(random.IntN(nodes))
		link := Link{min(a, b), max(a, b)}
		if _, repeat := taken[link]; !repeat && a != b {
			taken[link] = struct{}{}
			chosen = append(chosen, link)
		}
	}
	return FromLinks(name, nodes, chosen)
}
