// Package topology describes the networks that elections run on: generated ones, which
// store no links when they are regular, and ones read from files.
//
// Nodes are numbered from 0, and so are the ports of each node. A link is named by a node
// and a port, never by two nodes, since a ring of one is a loop and a ring of two has two
// parallel links.
package topology

import (
	"strconv"

	"github.com/primus-election/primus/topology/internal/graphfile"
)

// Kind is the shape of a network.
type Kind string

// The kinds. Lines and stars are trees; General is any other graph.
const (
	Ring      Kind = "ring"
	Tree      Kind = "tree"
	Complete  Kind = "complete"
	Chordal   Kind = "chordal"
	Hypercube Kind = "hypercube"
	Torus     Kind = "torus"
	General   Kind = "general"
)

// Network is an undirected graph with numbered ports. It never changes once built, so it
// is safe for concurrent use.
type Network struct {
	// Name is the generator's text, such as "ring:8", or the name of the file.
	Name string
	Kind Kind
	// Oriented means that the ports are numbered as the kind's generator documents.
	Oriented bool
	// Rows and Columns are the sides of a torus.
	Rows, Columns int
	// Names holds each node's name in its file, and Labels what the file shows for it,
	// which may repeat. Each is nil where there are none.
	Names, Labels []string
	// Positions holds the coordinates that a file gives, or is nil. A node that has none
	// is at NaN.
	Positions []Point

	nodes     int
	ports     int64
	links     int64
	maxDegree int
	wiring    wiring
}

// Point is a place in a drawing: X, and Y pointing up.
type Point = graphfile.Point

// wiring says where each port leads.
type wiring interface {
	degree(node int) int
	peer(node, port int) (int, int)
}

// Nodes returns the number of nodes.
func (n *Network) Nodes() int { return n.nodes }

// Links returns the number of distinct pairs of neighbours, without loops.
func (n *Network) Links() int64 { return n.links }

// Ports returns the sum of all degrees: twice the links, with loops and parallel ones.
func (n *Network) Ports() int64 { return n.ports }

// MaxDegree returns the largest degree.
func (n *Network) MaxDegree() int { return n.maxDegree }

// Degree returns how many ports a node has.
func (n *Network) Degree(node int) int { return n.wiring.degree(node) }

// Peer returns the node and port at the other end of a link. The node is negative if there
// is no such port.
func (n *Network) Peer(node, port int) (peer, peerPort int) { return n.wiring.peer(node, port) }

// NodeName returns a node's name in its file, or else its number.
func (n *Network) NodeName(node int) string {
	if n.Names != nil {
		return n.Names[node]
	}
	return strconv.Itoa(node)
}

// NodeLabel returns what a node's file shows for it, or else its name.
func (n *Network) NodeLabel(node int) string {
	if n.Labels != nil && n.Labels[node] != "" {
		return n.Labels[node]
	}
	return n.NodeName(node)
}

// EachLink yields every distinct pair of neighbours, the lower number first.
func (n *Network) EachLink(yield func(Link) bool) {
	for node := range n.nodes {
		previous := node // Only a ring of two has parallel links, on ports side by side.
		for port := range n.Degree(node) {
			peer, _ := n.Peer(node, port)
			if peer > node && peer != previous && !yield(Link{int32(node), int32(peer)}) {
				return
			}
			previous = peer
		}
	}
}
