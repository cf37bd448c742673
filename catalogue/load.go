package catalogue

import (
	"github.com/primus-election/primus/internal/memory"
	"github.com/primus-election/primus/topology"
)

// LoadNetwork returns the network that a Spec names, connected or not. It reads a file if
// the Spec names one, and refuses a generated network that would not fit in memory.
func LoadNetwork(spec Spec) (*topology.Network, error) {
	network, err := loadNetwork(spec, true, memory.Available())
	if err == nil && spec.LargestComponent {
		network = network.LargestComponent()
	}
	return network, err
}
