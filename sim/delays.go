package sim

import (
	"math/bits"

	"github.com/primus-election/primus/election"
)

// maxDelay is the longest that a message is under way, in ticks.
const maxDelay = 16

// maxSlots caps the table of arrival times at 64 MiB.
const maxSlots = 1 << 25

// delays draws how long each message takes under the Random and Unordered schedules.
type delays struct {
	state uint64
	// arrivals holds, for each link, the low bits of the tick at which its last message
	// arrives, so that the next is not earlier. It is nil if links may reorder. Where a slot
	// for every link would be too much, links share slots. A shared or a stale slot can only
	// lengthen a delay, within maxDelay, so the schedule is a valid one all the same.
	arrivals []uint16
	stride   uint32
}

func newDelays(setup *election.Setup, schedule Schedule) delays {
	network := setup.Network
	d := delays{state: setup.Random("delays").Uint64(), stride: uint32(network.Nodes() | 1)}
	if schedule == Random {
		slots := min(int64(d.stride)*int64(network.MaxDegree()), max(1<<16, 4*network.Ports()), maxSlots)
		d.arrivals = make([]uint16, 1<<bits.Len64(uint64(max(slots, 1)-1)))
	}
	return d
}

// draw returns a delay from 1 to maxDelay. It is a linear congruential generator with
// Knuth's constants, of which only the top bits are used.
func (d *delays) draw() uint16 {
	d.state = d.state*6364136223846793005 + 1442695040888963407
	return uint16(d.state>>60) + 1
}

// inOrder lengthens the delay of a message sent now so that it overtakes none on the link to
// a node's port, unless links may reorder.
func (d *delays) inOrder(delay uint16, now int64, node, port int32) uint16 {
	if len(d.arrivals) == 0 {
		return delay
	}
	slot := d.slot(node, port)
	ahead := *slot - uint16(now)
	if ahead > maxDelay {
		ahead = 0
	}
	delay = max(delay, ahead)
	*slot = uint16(now) + delay
	return delay
}

func (d *delays) slot(node, port int32) *uint16 {
	return &d.arrivals[(uint32(port)*d.stride+uint32(node))&uint32(len(d.arrivals)-1)]
}
