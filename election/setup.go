// Package election holds what the three drivers share: how a run is set up, how its result
// is counted and judged, and the steps by which it is replayed.
package election

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/topology"
)

// MaxID is the largest ID, and its negative the smallest, so that IDs are exact in JSON.
const MaxID protocol.ID = 1<<53 - 1

// Setup is one election, short of its algorithm and its schedule.
type Setup struct {
	Network *topology.Network
	// IDs holds each node's ID. Nil means 1 to n in order.
	IDs []protocol.ID
	// MaxWins makes larger IDs better.
	MaxWins bool
	// Initiators lists the nodes that wake by themselves. Nil means all.
	Initiators []int
	// Inputs holds each node's [protocol.Self.Input], or is nil.
	Inputs []string
	// Seed fixes all that is left to chance.
	Seed uint64
}

// Validate reports what is wrong with the set-up. It does not demand distinct IDs.
func (s *Setup) Validate() error {
	if s.Network == nil {
		return errors.New("the election has no network")
	}
	n := s.Network.Nodes()
	switch {
	case s.IDs != nil && len(s.IDs) != n:
		return fmt.Errorf("%s has %d nodes, but there are %d IDs", s.Network.Name, n, len(s.IDs))
	case s.Inputs != nil && len(s.Inputs) != n:
		return fmt.Errorf("%s has %d nodes, but there are %d inputs", s.Network.Name, n, len(s.Inputs))
	case s.Initiators != nil && len(s.Initiators) == 0:
		return errors.New("an election needs at least one initiator")
	}
	for _, id := range s.IDs {
		if id > MaxID || id < -MaxID {
			return fmt.Errorf("the ID %d is outside the limit of ±%d", id, MaxID)
		}
	}
	for _, node := range s.Initiators {
		if node < 0 || node >= n {
			return fmt.Errorf("the initiator %d is no node of %s, which has 0 to %d", node, s.Network.Name, n-1)
		}
	}
	return nil
}

// ID returns a node's ID as the user knows it.
func (s *Setup) ID(node int) protocol.ID {
	if s.IDs == nil {
		return protocol.ID(node + 1)
	}
	return s.IDs[node]
}

// Translate turns an ID as the user knows it into the one that algorithms see, for whom
// smaller is better. It also turns it back.
func (s *Setup) Translate(id protocol.ID) protocol.ID {
	if s.MaxWins && id != protocol.NoID {
		return -id
	}
	return id
}

// Self returns what a node knows when it wakes, by itself if wokenBy is NoPort.
func (s *Setup) Self(node int, wokenBy protocol.Port) protocol.Self {
	self := protocol.Self{
		ID:        s.Translate(s.ID(node)),
		Degree:    s.Network.Degree(node),
		Initiator: wokenBy == protocol.NoPort,
		WokenBy:   wokenBy,
	}
	if s.Inputs != nil {
		self.Input = s.Inputs[node]
	}
	return self
}

// Starters yields the initiators.
func (s *Setup) Starters(yield func(node int) bool) {
	if s.Initiators == nil {
		for node := 0; node < s.Network.Nodes() && yield(node); node++ {
			continue
		}
	}
	for _, node := range s.Initiators {
		if !yield(node) {
			return
		}
	}
}

// Random returns the generator that the seed gives for one purpose, such as "ids", so that
// drawing more for one purpose never changes another.
func (s *Setup) Random(purpose string) *rand.Rand {
	var stream uint64
	for _, b := range []byte(purpose) {
		stream = stream*257 + uint64(b)
	}
	return rand.New(rand.NewPCG(s.Seed, stream))
}
