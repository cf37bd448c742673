package faults

import "time"

// Weather is how the network and the disks behave. The zero value is perfect and instant.
type Weather struct {
	// Every message takes Latency and up to Jitter more, and keeps its order on its link.
	Latency, Jitter time.Duration
	// Loss, Duplication and Straggling are the chances of each for a message. A duplicate or
	// a straggler comes up to Delay late, out of order.
	Loss, Duplication, Straggling float64
	Delay                         time.Duration
	// Cost is how long each message occupies a processor that all nodes share, so that too many
	// of them queue up.
	Cost time.Duration
	// Dialling is the longest that a link takes to open after a start.
	Dialling time.Duration
	// DiskLatency is the longest that a write takes.
	DiskLatency time.Duration
}

// Packet is one message between two nodes.
type Packet[M any] struct {
	From, To      int
	Msg           M
	Sent, Arrives time.Duration
	Lost          bool
}

// wire is one direction of a link.
type wire struct {
	cut  bool
	last time.Duration // the latest arrival in order
}

func (w *World[S, M, P]) wire(from, to int) *wire { return &w.wires[from*len(w.hosts)+to] }

// Neighbours reports whether two nodes have a link, cut or not.
func (w *World[S, M, P]) Neighbours(a, b int) bool {
	return a != b && (w.config.Linked == nil || w.config.Linked(a, b))
}

// CutOneWay silently drops what one node sends to another from now on.
func (w *World[S, M, P]) CutOneWay(from, to int) { w.wire(from, to).cut = true }

// Cut silently drops messages between two nodes, both ways.
func (w *World[S, M, P]) Cut(a, b int) { w.wire(a, b).cut, w.wire(b, a).cut = true, true }

// Heal undoes any cut between two nodes.
func (w *World[S, M, P]) Heal(a, b int) { w.wire(a, b).cut, w.wire(b, a).cut = false, false }

// Isolate cuts every link of a node.
func (w *World[S, M, P]) Isolate(node int) {
	for other := range w.hosts {
		w.Cut(node, other)
	}
}

// HealAll undoes every cut.
func (w *World[S, M, P]) HealAll() {
	for i := range w.wires {
		w.wires[i].cut = false
	}
}

// LastArrival returns the time by which every message sent so far will have arrived.
func (w *World[S, M, P]) LastArrival() time.Duration { return max(w.latest, w.now) }

// Deliver hands a packet to its receiver now, whatever is cut. It may be one that was
// intercepted, or one that has arrived before.
func (w *World[S, M, P]) Deliver(p Packet[M]) {
	w.handle(&event[M]{kind: arrival, node: p.To, from: p.From, msg: p.Msg})
}

func (w *World[S, M, P]) send(p Packet[M]) {
	if w.config.Intercept != nil && w.config.Intercept(p) {
		return
	}
	weather, wire := &w.Weather, w.wire(p.From, p.To)
	p.Lost = wire.cut || !w.Neighbours(p.From, p.To) || w.chance(weather.Loss)
	w.busy = max(w.busy, w.now) + weather.Cost
	p.Arrives = max(w.busy+weather.Latency+w.upTo(weather.Jitter), wire.last)
	if !p.Lost && w.chance(weather.Duplication) {
		duplicate := p
		duplicate.Arrives += w.upTo(weather.Delay)
		w.post(duplicate)
	}
	if w.chance(weather.Straggling) {
		p.Arrives += w.upTo(weather.Delay)
	} else {
		wire.last = p.Arrives
	}
	w.post(p)
}

func (w *World[S, M, P]) post(p Packet[M]) {
	if w.config.Sent != nil {
		w.config.Sent(p)
	}
	if !p.Lost {
		w.latest = max(w.latest, p.Arrives)
		w.agenda.add(p.Arrives, event[M]{kind: arrival, node: p.To, from: p.From, msg: p.Msg})
	}
}
