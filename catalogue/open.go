package catalogue

import (
	"errors"
	"fmt"
	"strings"

	"github.com/primus-election/primus/topology"
)

// openNetwork returns the connected network that a Spec names.
func openNetwork(spec Spec, conditions Conditions, limit int64) (network *topology.Network, err error) {
	if network = conditions.Network; network == nil {
		if network, err = loadNetwork(spec, conditions.ReadFiles, limit); err != nil {
			return nil, err
		}
	}
	switch {
	case network.Kind != topology.General: // Every other kind is connected.
	case spec.LargestComponent:
		network = network.LargestComponent()
	default:
		if err := network.CheckConnected(); err != nil {
			return nil, fmt.Errorf("%w; --largest-component elects in the largest", err)
		}
	}
	return network, nil
}

func loadNetwork(spec Spec, readFiles bool, limit int64) (*topology.Network, error) {
	if strings.TrimSpace(spec.Topology) == "" {
		return nil, errors.New("no network is given; add --topology with a file, or a generator such as ring:8")
	}
	if err := checkGenerator(spec.Topology, limit); err != nil {
		return nil, err
	}
	if !readFiles {
		return topology.Generate(spec.Topology, spec.Seed)
	}
	// Reading a file of short lines takes up to about eight times its size.
	return topology.Load(spec.Topology, topology.Options{Seed: spec.Seed, Columns: spec.Columns, MaxBytes: min(topology.MaxFileBytes, limit/8+1)})
}
