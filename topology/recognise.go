package topology

// Recognised returns a general network as the tree, ring or complete graph that it is, and
// any other as it stands. A ring or complete graph gets its generator's ports, and so is
// oriented. A ring's nodes are numbered afresh, from node 0 towards its lower neighbour;
// names, labels and positions follow them. A triangle counts as a ring.
func (n *Network) Recognised() *Network {
	nodes := int64(n.nodes)
	isTree, isRing, isComplete := n.links == nodes-1, n.links == nodes && n.maxDegree == 2, n.links == nodes*(nodes-1)/2
	switch {
	case n.Kind != General || !isTree && !isRing && !isComplete || !n.connected():
		return n
	case isTree:
		t := *n
		t.Kind = Tree
		return &t
	case isRing:
		return regular(n.Name, Ring, n.nodes, &ring{n.nodes}).describedBy(n, n.lap())
	}
	c := regular(n.Name, Complete, n.nodes, &complete{n.nodes})
	c.Names, c.Labels, c.Positions = n.Names, n.Labels, n.Positions
	return c
}

// lap returns the nodes of a ring in the order in which a walk from node 0 meets them.
func (n *Network) lap() []int {
	order := make([]int, n.nodes)
	for i, port := 1, 0; i < n.nodes; i++ {
		peer, back := n.Peer(order[i-1], port)
		order[i], port = peer, 1-back
	}
	return order
}
