package network

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// hello is what a node says of itself on each connection.
type hello struct {
	Node int
	Name string
	// Process is random, and tells a restarted node from one that has redialled.
	Process uint64
	Terms   terms
}

// packet is one frame: a stretch of the numbered stream of items to a neighbour.
type packet struct {
	_ struct{} `cbor:",toarray"`
	// Taken counts the items that the sender has taken from the opposite stream.
	Taken uint64
	// First is the number of Items[0], from 0.
	First uint64
	Items []item
}

type item struct {
	_    struct{} `cbor:",toarray"`
	Kind itemKind
	// Port is where a message arrives, since two nodes may share several links.
	Port protocol.Port
	Body []byte
}

type itemKind uint8

const (
	itemMessage itemKind = iota // the algorithm's message
	itemCount                   // down the tree: asks for a census
	itemReport                  // down the tree: asks for a census with reports
	itemCensus                  // up the tree
	itemOutcome                 // down the tree: the run is over
)

// terms is what all processes of a run must agree on.
type terms struct {
	Algorithm                 string
	Seed                      uint64
	MaxWins                   bool
	Topology, IDs, Initiators [sha256.Size]byte
}

func newTerms(setup *election.Setup, algorithm string) terms {
	links, network := sha256.New(), setup.Network
	var ports, ids []byte
	for node := range network.Nodes() {
		ports = binary.AppendUvarint(ports[:0], uint64(network.Degree(node)))
		for port := range network.Degree(node) {
			peer, back := network.Peer(node, port)
			ports = binary.AppendUvarint(binary.AppendUvarint(ports, uint64(peer)), uint64(back))
		}
		links.Write(ports)
		ids = binary.AppendVarint(ids, int64(setup.ID(node)))
	}
	return terms{
		Algorithm: algorithm, Seed: setup.Seed, MaxWins: setup.MaxWins,
		Topology:   [sha256.Size]byte(links.Sum(nil)),
		IDs:        sha256.Sum256(ids),
		Initiators: sha256.Sum256(fmt.Append(nil, slices.Sorted(setup.Starters))),
	}
}

// difference names the first thing on which two processes disagree, or is empty.
func (t terms) difference(other terms) string {
	switch {
	case t.Algorithm != other.Algorithm:
		return fmt.Sprintf("the algorithm (%q and %q)", t.Algorithm, other.Algorithm)
	case t.Seed != other.Seed:
		return fmt.Sprintf("the seed (%d and %d)", t.Seed, other.Seed)
	case t.Topology != other.Topology:
		return "the topology"
	case t.MaxWins != other.MaxWins:
		return "the winner (min and max)"
	case t.IDs != other.IDs:
		return "the IDs"
	case t.Initiators != other.Initiators:
		return "the initiators"
	}
	return ""
}
