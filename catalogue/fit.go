package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

const auto = "auto"

// Needs returns the network that the algorithm needs, in words such as "oriented ring".
func (e Entry) Needs() string {
	kind := cmp.Or(map[topology.Kind]string{
		topology.General:  "connected network",
		topology.Complete: "complete network",
		topology.Chordal:  "chordal ring",
	}[e.Network], string(e.Network))
	if e.Oriented {
		return "oriented " + kind
	}
	return kind
}

// Assumes returns [Entry.Needs] with what else sets the algorithm's assumptions apart.
func (e Entry) Assumes() string {
	text := e.Needs()
	if e.FIFO {
		text += ", FIFO links"
	}
	if e.RepeatedIDs {
		text += ", any IDs"
	}
	return text
}

// Misfit returns the assumption that a connected network or a schedule breaks, or nil.
func (e Entry) Misfit(network *topology.Network, schedule sim.Schedule) error {
	kinds := strings.Replace(e.Needs()+"s", "toruss", "tori", 1)
	switch {
	case !hasShape(network, e.Network):
		return fmt.Errorf("%s runs only on %s, and %s is not one", e.Name, kinds, network.Name)
	case e.Oriented && (network.Kind != e.Network || !network.Oriented):
		return fmt.Errorf("%s runs only on %s, and %s is not oriented as one", e.Name, kinds, network.Name)
	case e.FIFO && schedule == sim.Unordered:
		return fmt.Errorf("%s needs FIFO links, and the schedule %s reorders messages", e.Name, schedule)
	}
	return nil
}

// hasShape looks past a network's own kind, since small ones have several: a triangle is
// both a ring and complete.
func hasShape(network *topology.Network, kind topology.Kind) bool {
	n, ports := int64(network.Nodes()), network.Ports()
	switch kind {
	case network.Kind, topology.General:
		return true
	case topology.Ring:
		return network.MaxDegree() == 2 && ports == 2*n
	case topology.Tree:
		return ports == 2*(n-1)
	case topology.Complete:
		return ports == n*(n-1) && ports == 2*network.Links()
	}
	return false
}

// circumstances is all that decides which algorithms a run can use.
type circumstances struct {
	setup    *election.Setup
	schedule sim.Schedule
	repeated protocol.ID // an ID that several nodes have, or NoID
	wantBest bool        // the user has said which ID is to win
}

func circumstancesOf(setup *election.Setup, spec Spec) circumstances {
	return circumstances{setup, spec.Schedule, repeatedID(setup.IDs), spec.Winner != ""}
}

func repeatedID(ids []protocol.ID) protocol.ID {
	sorted := slices.Sorted(slices.Values(ids))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return sorted[i]
		}
	}
	return protocol.NoID
}

func (c circumstances) misfit(e Entry) error {
	if c.repeated != protocol.NoID && !e.RepeatedIDs {
		return fmt.Errorf("%s needs distinct IDs, and %d is repeated", e.Name, c.repeated)
	}
	return e.Misfit(c.setup.Network, c.schedule)
}

// fitting returns the algorithms whose assumptions hold.
func (c circumstances) fitting() []Entry {
	return slices.DeleteFunc(All(), func(e Entry) bool { return c.misfit(e) != nil })
}

var errRepeatedIDs = errors.New("only itai-rodeh and least-rotation do without distinct IDs, on an oriented ring")

// refuse returns nil if the algorithm fits, and otherwise why not and what does.
func (c circumstances) refuse(e Entry) error {
	misfit := c.misfit(e)
	if misfit == nil {
		return nil
	}
	other, err := c.cheapest()
	if err != nil || c.repeated != protocol.NoID {
		return fmt.Errorf("%w; %w", misfit, errRepeatedIDs)
	}
	return fmt.Errorf("%w; %s fits", misfit, other.Name)
}

// cheapest returns the fitting algorithm with the lowest bound. One that is made for the
// kind of network comes before a general one, since some of their bounds are far from tight.
func (c circumstances) cheapest() (Entry, error) {
	entries := c.fitting()
	if len(entries) == 0 {
		return Entry{}, fmt.Errorf("no algorithm fits %s with the ID %d repeated: %w", c.setup.Network.Name, c.repeated, errRepeatedIDs)
	}
	entries = prefer(entries, func(e Entry) bool { return !e.RepeatedIDs })
	entries = prefer(entries, func(e Entry) bool { return c.wantBest && e.Winner == BestID })
	entries = prefer(entries, func(e Entry) bool { return e.Network == c.setup.Network.Kind && e.Network != topology.General })
	entries = prefer(entries, func(e Entry) bool { return e.Network != topology.General })
	return slices.MinFunc(entries, func(a, b Entry) int {
		return cmp.Compare(a.Bound(c.setup, nil), b.Bound(c.setup, nil))
	}), nil
}

// prefer returns the entries that are wanted, or all of them if none is.
func prefer(entries []Entry, wanted func(Entry) bool) []Entry {
	if !slices.ContainsFunc(entries, wanted) {
		return entries
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !wanted(e) })
}
