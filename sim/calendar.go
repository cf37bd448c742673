package sim

import (
	"math/bits"
	"slices"

	"github.com/primus-election/primus/protocol"
)

const (
	// days is the length of the calendar: a power of two above maxDelay.
	days = 32
	// blockSize is how many messages a block holds. Small blocks stay in the cache.
	blockSize = 256
)

// calendar holds the messages in flight by their tick of arrival, each tick's in the order
// of sending. Node and Port of each are where it arrives. Emptied blocks are used again, so
// memory follows the number of messages in flight and a message allocates nothing.
type calendar[M any] struct {
	full   [days][][]protocol.Send[M]
	open   [days][]protocol.Send[M] // follows the day's full blocks
	busy   uint32                   // a bit for each day that has messages
	spare  [][]protocol.Send[M]
	blocks int64   // ever made
	due    []uint8 // scratch for scatter
}

func (c *calendar[M]) newBlock() []protocol.Send[M] {
	if last := len(c.spare) - 1; last >= 0 {
		block := c.spare[last]
		c.spare = c.spare[:last]
		return block
	}
	c.blocks++
	return make([]protocol.Send[M], 0, blockSize)
}

// grow makes room in a day whose open block is full.
func (c *calendar[M]) grow(day uint) {
	if len(c.open[day]) > 0 {
		c.full[day] = append(c.full[day], c.open[day])
	}
	c.open[day] = c.newBlock()
}

// addAll files messages that all arrive at one tick.
func (c *calendar[M]) addAll(tick int64, arrivals []protocol.Send[M]) {
	for day := uint(tick) % days; len(arrivals) > 0; c.busy |= 1 << day {
		if len(c.open[day]) == cap(c.open[day]) {
			c.grow(day)
		}
		fitting := min(len(arrivals), blockSize-len(c.open[day]))
		c.open[day] = append(c.open[day], arrivals[:fitting]...)
		arrivals = arrivals[fitting:]
	}
}

// scatter files messages that are sent now, each after a delay of its own. The delays are
// drawn in a loop of their own, because Go compiles a maximum that feeds an address to a
// branch, and this one cannot be predicted.
func (c *calendar[M]) scatter(now int64, arrivals []protocol.Send[M], d *delays) {
	c.due = slices.Grow(c.due[:0], len(arrivals))[:len(arrivals)]
	for i, due := 0, c.due; i < len(due); i++ {
		due[i] = uint8(now) + uint8(d.inOrder(d.draw(), now, arrivals[i].Node, int32(arrivals[i].Port)))
	}
	for i, due := range c.due {
		day := uint(due) % days
		if len(c.open[day]) == cap(c.open[day]) {
			c.grow(day)
		}
		open := &c.open[day]
		*open = (*open)[:len(*open)+1]
		(*open)[len(*open)-1] = arrivals[i]
		c.busy |= 1 << day
	}
}

// next returns the first tick after now that has messages. There must be one.
func (c *calendar[M]) next(now int64) int64 {
	return now + int64(bits.TrailingZeros32(bits.RotateLeft32(c.busy, -int(now%days))))
}
