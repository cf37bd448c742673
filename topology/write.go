package topology

import (
	"fmt"
	"io"

	"github.com/primus-election/primus/topology/internal/graphfile"
)

// Format is a file format.
type Format = graphfile.Format

// The formats. JSON is NetworkX's node-link form.
const (
	GraphML  = graphfile.GraphML
	GML      = graphfile.GML
	DOT      = graphfile.DOT
	JSON     = graphfile.JSON
	CSV      = graphfile.CSV
	EdgeList = graphfile.EdgeList
)

// Formats lists the names that [ParseFormat] takes.
const Formats = "graphml, gml, dot, json, csv, edgelist"

// ParseFormat returns the format with this name or file extension.
func ParseFormat(name string) (Format, error) {
	if format := graphfile.Named(name); format != "" {
		return format, nil
	}
	return "", fmt.Errorf("%q is none of the formats %s", name, Formats)
}

// Write writes the network's names and links, and its labels and positions unless the format
// is a table. Port numbers are not kept. If the format cannot hold one of the names, or
// there are more than [MaxLinks] links, it returns an error and writes nothing.
func (n *Network) Write(w io.Writer, format Format) error {
	if n.links > MaxLinks {
		return fmt.Errorf("%s has %d links, and a file may have %d", n.Name, n.links, MaxLinks)
	}
	return graphfile.Write(w, format, &graphfile.Source{
		Nodes: n.nodes, Name: n.NodeName, Labels: n.Labels, Positions: n.Positions, Links: n.EachLink,
		Lone: func(node int) bool { return n.nodes == 1 || n.Degree(node) == 0 },
	})
}
