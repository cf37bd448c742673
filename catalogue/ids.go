package catalogue

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

// idOrder is a way to arrange the IDs 1 to n.
type idOrder string

const (
	listedOrder     idOrder = ""
	randomOrder     idOrder = "random"
	ascendingOrder  idOrder = "ascending"
	descendingOrder idOrder = "descending"
	bestOrder       idOrder = "best"
	worstOrder      idOrder = "worst"
)

// readIDs returns the order that the Spec names or, if it lists the IDs, gives them out.
func (r *Run) readIDs(readFiles bool) (idOrder, error) {
	text := strings.TrimSpace(r.Spec.IDs)
	switch order := idOrder(keyword(text, "random")); order {
	case randomOrder, ascendingOrder, descendingOrder, bestOrder, worstOrder:
		return order, nil
	}
	path, inFile := strings.CutPrefix(text, "@")
	var ids []protocol.ID
	var err error
	source := "the list of IDs"
	switch n := r.Setup.Network.Nodes(); {
	case inFile && !readFiles:
		return "", fmt.Errorf("the IDs cannot come from a file here (%.40q); list them instead", text)
	case inFile:
		source = fmt.Sprintf("the IDs in %q", path)
		ids, err = readIDFile(path, n)
	case !strings.ContainsAny(text, "0123456789"):
		return "", fmt.Errorf("the IDs %.40q are none of random, ascending, descending, best, worst, a list such as 3,1,2, and @FILE", text)
	default:
		ids, err = readIDList(strings.NewReader(text), n)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	r.Setup.IDs = ids
	return listedOrder, nil
}

func readIDFile(path string, count int) ([]protocol.ID, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readIDList(file, count)
}

// orderIDs gives out the IDs 1 to n, unless they are listed.
func (r *Run) orderIDs(ctx context.Context) error {
	network, order := r.Setup.Network, r.order
	switch order {
	case randomOrder:
		r.Setup.IDs = shuffled(network, r.Setup.Random("ids"))
	case ascendingOrder:
		r.Setup.IDs = ascending(network)
	case descendingOrder:
		r.Setup.IDs = descending(network)
	case bestOrder, worstOrder:
		known := map[idOrder]func(*topology.Network) []protocol.ID{bestOrder: r.Entry.Best, worstOrder: r.Entry.Worst}[order]
		if known == nil {
			return r.searchOrders(ctx, order)
		}
		r.giveOutRanks(known(network))
	}
	return nil
}

// giveOutRanks gives out the IDs 1 to n by rank, where 1 is the best whichever end wins.
func (r *Run) giveOutRanks(ranks []protocol.ID) {
	if r.Setup.MaxWins {
		for i, rank := range ranks {
			ranks[i] = protocol.ID(len(ranks)+1) - rank
		}
	}
	r.Setup.IDs = ranks
}

// chooseInitiators returns the nodes that wake by themselves, or nil for all.
func chooseInitiators(setup *election.Setup, text string) ([]int, error) {
	n := setup.Network.Nodes()
	switch keyword(text, "all") {
	case "all":
		return nil, nil
	case "one":
		return []int{0}, nil
	case "random":
		random := setup.Random("initiators")
		var nodes []int
		for node, sure := 0, random.IntN(n); node < n; node++ {
			if node == sure || random.IntN(2) == 0 {
				nodes = append(nodes, node)
			}
		}
		return nodes, nil
	}
	return findNodes(setup.Network, strings.Split(text, ","))
}

func findNodes(network *topology.Network, names []string) ([]int, error) {
	found := map[string]bool{}
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		found[names[i]] = false
	}
	var nodes []int
	for node := range network.Nodes() {
		name := network.NodeName(node)
		if _, wanted := found[name]; wanted {
			found[name], nodes = true, append(nodes, node)
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !found[name] }); i >= 0 {
		return nil, fmt.Errorf("the initiator %.40q is no node of %s; give all, one, random, or a list of nodes such as %q",
			names[i], network.Name, network.NodeName(0))
	}
	return nodes, nil
}
