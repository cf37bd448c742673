package faults

import "time"

type kind uint8

const (
	arrival kind = iota
	alarm
	command // a step of a node
	call    // not a step of any node
)

type event[M any] struct {
	kind  kind
	node  int
	life  int // the run of the node's process that it is for
	alarm int
	from  int
	msg   M
	call  func()
}

// agenda holds events by time, and in the order of adding among equals. It is a binary heap
// of small entries, since container/heap would allocate for each event.
type agenda[M any] struct {
	heap   []entry
	events []event[M]
	free   []int32
	added  uint32
}

type entry struct {
	at    time.Duration
	order uint32
	slot  int32
}

func (e entry) before(other entry) bool {
	return e.at < other.at || e.at == other.at && int32(e.order-other.order) < 0
}

func (a *agenda[M]) empty() bool { return len(a.heap) == 0 }

func (a *agenda[M]) next() time.Duration { return a.heap[0].at }

func (a *agenda[M]) add(at time.Duration, e event[M]) {
	slot := int32(len(a.events))
	if last := len(a.free) - 1; last >= 0 {
		slot, a.free = a.free[last], a.free[:last]
		a.events[slot] = e
	} else {
		a.events = append(a.events, e)
	}
	a.added++
	a.heap = append(a.heap, entry{at, a.added, slot})
	for i := len(a.heap) - 1; i > 0 && a.heap[i].before(a.heap[(i-1)/2]); i = (i - 1) / 2 {
		a.heap[i], a.heap[(i-1)/2] = a.heap[(i-1)/2], a.heap[i]
	}
}

func (a *agenda[M]) take() (time.Duration, event[M]) {
	first, last := a.heap[0], len(a.heap)-1
	a.heap[0], a.heap = a.heap[last], a.heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && a.heap[child+1].before(a.heap[child]) {
			child++
		}
		if !a.heap[child].before(a.heap[i]) {
			break
		}
		a.heap[i], a.heap[child] = a.heap[child], a.heap[i]
	}
	a.free = append(a.free, first.slot)
	return first.at, a.events[first.slot]
}
