package topology

// Summary describes a network in a few figures.
type Summary struct {
	Name  string `json:"name"`
	Kind  Kind   `json:"kind"`
	Nodes int    `json:"nodes"`
	// Links counts distinct pairs of neighbours, without loops.
	Links      int64 `json:"links"`
	Components int   `json:"components"`
	MaxDegree  int   `json:"max_degree"`
	// Labelled and Placed count the nodes that have a label, and a position.
	Labelled int `json:"labelled"`
	Placed   int `json:"placed"`
	// Parts names the largest components of a disconnected network.
	Parts []string `json:"parts,omitempty"`
}

// Summarise describes the network.
func (n *Network) Summarise() Summary {
	s := Summary{Name: n.Name, Kind: n.Kind, Nodes: n.nodes, Links: n.links, Components: 1, MaxDegree: n.maxDegree}
	for _, label := range n.Labels {
		if label != "" {
			s.Labelled++
		}
	}
	for _, position := range n.Positions {
		if position.Known() {
			s.Placed++
		}
	}
	if !n.connected() {
		parts := n.Components()
		s.Components, s.Parts = len(parts), firstFew(parts, 20, n.describePart)
	}
	return s
}
