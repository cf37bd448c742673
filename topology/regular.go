package topology

import (
	"fmt"
	"slices"
)

// MaxNodes is the largest network that can be built. Whether an election on it fits in
// memory depends on the algorithm.
const MaxNodes = 1 << 27

func checkSize(name string, nodes int) error {
	if nodes < 1 || nodes > MaxNodes {
		return fmt.Errorf("%s: a network has from 1 to %d nodes", name, MaxNodes)
	}
	return nil
}

// regular builds an oriented network in which every node has the same degree.
func regular(name string, kind Kind, nodes int, w wiring) *Network {
	degree := w.degree(0)
	ports := int64(nodes) * int64(degree)
	return &Network{
		Name: name, Kind: kind, Oriented: true, wiring: w,
		nodes: nodes, maxDegree: degree, ports: ports,
		links: min(ports/2, int64(nodes)*int64(nodes-1)/2),
	}
}

// NewRing returns a ring in which port 0 of each node leads to port 1 of the next.
func NewRing(nodes int) (*Network, error) {
	name := fmt.Sprintf("ring:%d", nodes)
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	return regular(name, Ring, nodes, &ring{nodes}), nil
}

type ring struct{ nodes int }

func (*ring) degree(int) int { return 2 }

func (r *ring) peer(node, port int) (int, int) {
	switch port {
	case 0:
		return wrap(node+1, r.nodes), 1
	case 1:
		return wrap(node+r.nodes-1, r.nodes), 0
	}
	return -1, -1
}

// wrap is x modulo n for x below 2n, without a division.
func wrap(x, n int) int {
	if x >= n {
		return x - n
	}
	return x
}

// NewComplete returns a complete network. Its nodes lie on a ring, and port p leads p+1
// places clockwise.
func NewComplete(nodes int) (*Network, error) {
	name := fmt.Sprintf("complete:%d", nodes)
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	return regular(name, Complete, nodes, &complete{nodes}), nil
}

type complete struct{ nodes int }

func (c *complete) degree(int) int { return c.nodes - 1 }

func (c *complete) peer(node, port int) (int, int) {
	if port < 0 || port >= c.nodes-1 {
		return -1, -1
	}
	return wrap(node+port+1, c.nodes), c.nodes - 2 - port
}

// NewChordal returns a ring with chords: port p leads Chords(nodes)[p] places clockwise.
func NewChordal(nodes int) (*Network, error) {
	name := fmt.Sprintf("chordal:%d", nodes)
	if err := checkSize(name, nodes); err != nil {
		return nil, err
	}
	return regular(name, Chordal, nodes, &chordal{nodes, Chords(nodes)}), nil
}

// Chords returns the lengths of a chordal ring's links in rising order: each power of two
// below the size, and the size less each of those.
func Chords(nodes int) []int {
	var lengths []int
	for length := 1; length < nodes; length *= 2 {
		lengths = append(lengths, length, nodes-length)
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

type chordal struct {
	nodes   int
	lengths []int
}

func (c *chordal) degree(int) int { return len(c.lengths) }

func (c *chordal) peer(node, port int) (int, int) {
	if port < 0 || port >= len(c.lengths) {
		return -1, -1
	}
	return wrap(node+c.lengths[port], c.nodes), len(c.lengths) - 1 - port
}

// NewHypercube returns a hypercube in which port j crosses dimension j.
func NewHypercube(dimensions int) (*Network, error) {
	name := fmt.Sprintf("hypercube:%d", dimensions)
	if dimensions < 0 || dimensions > 62 || 1<<dimensions > MaxNodes {
		return nil, fmt.Errorf("%s: a hypercube has 2^dimensions nodes, and the limit is %d (hypercube:27)", name, MaxNodes)
	}
	return regular(name, Hypercube, 1<<dimensions, &hypercube{dimensions}), nil
}

type hypercube struct{ dimensions int }

func (h *hypercube) degree(int) int { return h.dimensions }

func (h *hypercube) peer(node, port int) (int, int) {
	if port < 0 || port >= h.dimensions {
		return -1, -1
	}
	return node ^ 1<<port, port
}

// NewTorus returns a torus, numbered row by row. Ports 0 to 3 lead north, east, south and
// west, where north is the row before.
func NewTorus(rows, columns int) (*Network, error) {
	name := fmt.Sprintf("torus:%dx%d", rows, columns)
	if rows < 3 || columns < 3 {
		return nil, fmt.Errorf("%s: each side of a torus is at least 3", name)
	}
	if err := checkSize(name, min(rows, MaxNodes)*min(columns, MaxNodes)); err != nil {
		return nil, err
	}
	n := regular(name, Torus, rows*columns, &torus{rows * columns, columns})
	n.Rows, n.Columns = rows, columns
	return n, nil
}

type torus struct{ nodes, columns int }

func (*torus) degree(int) int { return 4 }

func (t *torus) peer(node, port int) (int, int) {
	column := int(uint32(node) % uint32(t.columns))
	switch port {
	case 0:
		return wrap(node+t.nodes-t.columns, t.nodes), 2
	case 1:
		return node - column + wrap(column+1, t.columns), 3
	case 2:
		return wrap(node+t.columns, t.nodes), 0
	case 3:
		return node - column + wrap(column+t.columns-1, t.columns), 1
	}
	return -1, -1
}
