package hold

import (
	"slices"
	"testing"

	"github.com/primus-election/primus/protocol"
)

func TestHeldMessagesAreRetriedOldestFirst(t *testing.T) {
	var queue Queue[int]
	var taken []protocol.Port
	reached := 0
	upToNext := func(from protocol.Port, step int, _ *protocol.Out[int]) bool {
		if step > reached+1 {
			return false
		}
		reached, taken = max(reached, step), append(taken, from)
		return true
	}
	for from, step := range []int{3, 9, 2, 3, 1} {
		queue.Deliver(protocol.Port(from), step, nil, upToNext)
	}
	if !slices.Equal(taken, []protocol.Port{4, 2, 0, 3}) || !slices.Equal(queue, Queue[int]{{1, 9}}) {
		t.Errorf("took %v and holds %v", taken, queue)
	}
}
