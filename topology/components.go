package topology

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// ErrDisconnected is wrapped by the error of [Network.CheckConnected].
var ErrDisconnected = errors.New("not connected")

// Components returns the nodes of each connected part in rising order, the largest part
// first.
func (n *Network) Components() [][]int {
	order := make([]int, 0, n.nodes)
	if n.Kind != General { // Walking all links of a large complete network would take hours.
		for node := range n.nodes {
			order = append(order, node)
		}
		return [][]int{order}
	}
	var parts [][]int
	seen := make([]bool, n.nodes)
	for node := range n.nodes {
		if first := len(order); !seen[node] {
			order = n.reach(node, seen, order)
			parts = append(parts, slices.Clip(order[first:]))
			slices.Sort(order[first:])
		}
	}
	slices.SortStableFunc(parts, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return parts
}

// reach appends the unseen nodes that start leads to, and marks them.
func (n *Network) reach(start int, seen []bool, order []int) []int {
	seen[start], order = true, append(order, start)
	for next := len(order) - 1; next < len(order); next++ {
		for port := range n.Degree(order[next]) {
			if peer, _ := n.Peer(order[next], port); !seen[peer] {
				seen[peer], order = true, append(order, peer)
			}
		}
	}
	return order
}

func (n *Network) connected() bool {
	return n.Kind != General || len(n.reach(0, make([]bool, n.nodes), make([]int, 0, n.nodes))) == n.nodes
}

// CheckConnected returns an error that names the parts of a disconnected network.
func (n *Network) CheckConnected() error {
	if n.connected() {
		return nil
	}
	parts := n.Components()
	return fmt.Errorf("%s is %w, but has %d parts: %s", n.Name, ErrDisconnected, len(parts), strings.Join(firstFew(parts, 5, n.describePart), "; "))
}

// describePart gives the size of a component and its first nodes, safe for a terminal.
func (n *Network) describePart(nodes []int) string {
	names := firstFew(nodes, 3, func(node int) string {
		name, label := n.NodeName(node), n.NodeLabel(node)
		if label != name {
			return fmt.Sprintf("%q labelled %q", name, label)
		}
		return strconv.Quote(name)
	})
	return fmt.Sprintf("%s (%s)", english.Plural(len(nodes), "node", ""), strings.Join(names, ", "))
}

func firstFew[T any](items []T, most int, describe func(T) string) []string {
	var texts []string
	for _, item := range items[:min(most, len(items))] {
		texts = append(texts, describe(item))
	}
	if len(items) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-most))
	}
	return texts
}

// LargestComponent returns the largest connected part as a network of its own, recognised
// afresh, or n itself if that is connected. Nodes keep their names.
func (n *Network) LargestComponent() *Network {
	if n.connected() {
		return n
	}
	kept := n.Components()[0]
	numbers := slices.Repeat([]int32{-1}, n.nodes)
	for number, node := range kept {
		numbers[node] = int32(number)
	}
	var links []Link
	for link := range n.EachLink {
		if numbers[link[0]] >= 0 {
			links = append(links, Link{numbers[link[0]], numbers[link[1]]})
		}
	}
	part, err := FromLinks(n.Name, len(kept), links)
	if err != nil {
		panic("topology: a part of a valid network is invalid: " + err.Error())
	}
	return part.describedBy(n, kept).Recognised()
}

// describedBy gives node i of a new network the name, label and position of nodes[i] in old.
func (n *Network) describedBy(old *Network, nodes []int) *Network {
	n.Name, n.Names = old.Name, make([]string, len(nodes))
	for i, node := range nodes {
		n.Names[i] = old.NodeName(node)
	}
	n.Labels, n.Positions = pick(old.Labels, nodes), pick(old.Positions, nodes)
	return n
}

func pick[T any](values []T, nodes []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(nodes))
	for i, node := range nodes {
		picked[i] = values[node]
	}
	return picked
}
