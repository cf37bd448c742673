package sim

import (
	"math/bits"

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
	blocks int64 // ever made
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

// next returns the first tick after now that has messages. There must be one.
func (c *calendar[M]) next(now int64) int64 {
	return now + int64(bits.TrailingZeros32(bits.RotateLeft32(c.busy, -int(now%days))))
}
