package main

import "github.com/primus-election/primus/protocol"

// hop is a message of the loops below, on its way to a node.
type hop struct {
	id      protocol.ID
	node    int32
	elected bool
}

// forward applies Chang and Roberts' rule, and reports whether the hop goes on.
func (h *hop) forward(ids []protocol.ID) bool {
	own := ids[h.node]
	if h.elected && h.id == own || !h.elected && h.id > own {
		return false
	}
	h.elected = h.elected || h.id == own
	if h.node++; int(h.node) == len(ids) {
		h.node = 0
	}
	return true
}

// unitLoop is this one election written out for unit delays, with no interface between
// algorithm and driver: the limit of what a simulator could do. It returns the messages sent.
func unitLoop(ids []protocol.ID) (sent int64) {
	hops := make([]hop, len(ids))
	for node, id := range ids {
		hops[node] = hop{id: id, node: int32((node + 1) % len(ids))}
	}
	for len(hops) > 0 {
		sent += int64(len(hops))
		kept := hops[:0]
		for _, h := range hops {
			if h.forward(ids) {
				kept = append(kept, h)
			}
		}
		hops = kept
	}
	return sent
}

// randomLoop is the same for delays of 1 to 16 ticks on links that keep their order.
func randomLoop(ids []protocol.ID) (sent int64) {
	var days [32][]hop
	lastArrival := make([]int32, len(ids))
	generator, now, delivered := uint64(1), int32(0), int64(0)
	post := func(h hop) {
		generator = generator*6364136223846793005 + 1442695040888963407
		due := max(lastArrival[h.node], now+1+int32(generator>>60))
		lastArrival[h.node] = due
		days[due&31] = append(days[due&31], h)
		sent++
	}
	for node, id := range ids {
		post(hop{id: id, node: int32((node + 1) % len(ids))})
	}
	for delivered < sent {
		now++
		today := days[now&31]
		for _, h := range today {
			if h.forward(ids) {
				post(h)
			}
		}
		delivered += int64(len(today))
		days[now&31] = today[:0]
	}
	return sent
}
