package catalogue

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/topology"
)

const (
	// driverBytes is what the simulator keeps for a node besides its state: the ID, two
	// flags, and the times of arrival on its links.
	driverBytes = 16
	// byProductBytes covers a node's link in a reported tree, or its input.
	byProductBytes = 64
	// buildBytes is the peak for each node and link of a network that stores its links.
	buildBytes = 64
)

// perPair estimates the memory of an algorithm in which every node learns of every other.
func perPair(bytes float64) func(*topology.Network) float64 {
	return func(network *topology.Network) float64 {
		return bytes * float64(network.Nodes()) * float64(network.Nodes())
	}
}

// perPort estimates the memory of an algorithm that fills all links with messages.
func perPort(bytes float64) func(*topology.Network) float64 {
	return func(network *topology.Network) float64 { return bytes * float64(network.Ports()) }
}

// heldMessages estimates the memory of an algorithm in which most nodes get to hold a message.
func heldMessages(network *topology.Network) float64 { return 24 * float64(network.Nodes()) }

// budget refuses a run that would not fit in memory, and leaves the messages in flight all
// that the nodes do not need.
func (r *Run) budget() error {
	network, traits := r.Setup.Network, r.Entry.Traits()
	n := float64(network.Nodes())
	nodes := n * float64(traits.StateBytes+driverBytes)
	if traits.Spans || traits.Collects {
		nodes += n * byProductBytes
	}
	need := nodes + 2*n*float64(traits.MessageBytes)
	if r.Entry.Memory != nil {
		need += r.Entry.Memory(network)
	}
	r.need, r.Options.MaxBytes = capped(need), r.memory-int64(nodes)
	return checkMemory(r.Entry.Name+" on "+network.Name, need, r.memory)
}

// checkGenerator refuses a generator whose stored links alone would not fit.
func checkGenerator(text string, limit int64) error {
	name, sizes, _ := strings.Cut(keyword(text, ""), ":")
	switch strings.TrimSpace(name) {
	case "line", "star", "tree", "random":
	default:
		return nil
	}
	var need float64
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(strings.ReplaceAll(sizes, "_", ""), 2) {
		size, _ := strconv.ParseFloat(digits, 64) // Too many digits give infinity.
		need += size * buildBytes
	}
	return checkMemory(text, need, limit)
}

func checkMemory(what string, need float64, limit int64) error {
	if need <= float64(limit) {
		return nil
	}
	return fmt.Errorf("%s needs about %s of memory, and the limit is %s; try a smaller network",
		what, humanize.IBytes(uint64(min(need, 1<<63))), humanize.IBytes(uint64(limit)))
}
