// Package faults runs [protocol.Timed] machines in virtual time, on a network and hosts that
// misbehave: loss, duplication, delay, one-way cuts, freezes, suspend, crashes, wiped or full
// disks, and clock drift. It knows no particular protocol.
//
// A run is repeatable: the seed fixes every delay and every draw. It can also be steered by
// hand, with [World.Step], [Config.Intercept] and [World.Deliver].
//
// Nodes are numbered from 0, and at every node the port j leads to node j.
package faults

import (
	"math/rand/v2"
	"time"

	"github.com/primus-election/primus/protocol"
)

// Machine is satisfied by a pointer to the state of a node that keeps time.
type Machine[S, M any] interface {
	protocol.Machine[S, M]
	protocol.Timed[M]
}

// Linked is a machine that is told when links open and close. It starts with none; any other
// machine starts with a port for every node.
type Linked[M any] interface {
	LinkUp(port protocol.Port, out *protocol.Out[M])
	LinkDown(port protocol.Port, out *protocol.Out[M])
}

// Saver is a machine whose writes take time and can fail, and which is told when they end.
// The writes of any other machine finish before its step's messages leave.
type Saver[M any] interface {
	Saved(err error, out *protocol.Out[M])
}

// Config describes a world. Only Nodes and Boot are required.
type Config[S, M any] struct {
	Nodes int
	Seed  uint64
	// Linked says whether two nodes are neighbours. By default all are.
	Linked func(a, b int) bool
	// Boot makes a node's machine from the record on its disk, which is nil at first.
	Boot func(node int, record []byte) S
	// Stepped is called after every step of a node, and may call [World.Do].
	Stepped func(node int)
	// Intercept sees each message as it is sent, and returns true to take it off the network.
	Intercept func(Packet[M]) bool
	// Sent is told the fate of every message that was not intercepted.
	Sent func(Packet[M])
}

// World is a set of hosts, all down at first, and the network between them.
type World[S, M any, P Machine[S, M]] struct {
	// Weather may be changed at any time.
	Weather Weather

	config Config[S, M]
	random *rand.Rand
	now    time.Duration
	hosts  []host[S, M]
	wires  []wire // from × Nodes + to
	agenda agenda[M]
	out    protocol.Out[M]
	latest time.Duration // of all arrivals
	busy   time.Duration // the shared processor is, until then
}

// New makes a world at time 0.
func New[S, M any, P Machine[S, M]](c Config[S, M]) *World[S, M, P] {
	w := &World[S, M, P]{config: c, random: rand.New(rand.NewPCG(c.Seed, 0))}
	w.hosts = make([]host[S, M], c.Nodes)
	w.wires = make([]wire, c.Nodes*c.Nodes)
	w.out.Driver.Coins = w.random.IntN
	for i := range w.hosts {
		w.hosts[i].clock = clock{rate: TrueRate, reading: w.upTo(time.Hour)}
	}
	return w
}

// Now returns the true time.
func (w *World[S, M, P]) Now() time.Duration { return w.now }

// Node returns a node's machine, to be read. It is the last one run if the node is down.
func (w *World[S, M, P]) Node(node int) P { return &w.hosts[node].machine }

// After calls f once a span of true time has passed.
func (w *World[S, M, P]) After(d time.Duration, f func()) {
	w.agenda.add(w.now+d, event[M]{kind: call, call: f})
}

// Do makes a step of f, on a node's own time: at once if it is running, when it thaws if it is
// frozen, and never if it is down or crashes first.
func (w *World[S, M, P]) Do(node int, f func(P, *protocol.Out[M])) { w.DoAfter(-1, node, f) }

// DoAfter is [World.Do] after a span of true time, unless the node crashes before then.
func (w *World[S, M, P]) DoAfter(d time.Duration, node int, f func(P, *protocol.Out[M])) {
	e := event[M]{kind: command, node: node, life: w.hosts[node].life, call: func() { f(w.Node(node), &w.out) }}
	if d < 0 {
		w.handle(&e)
		return
	}
	w.agenda.add(w.now+d, e)
}

// Step handles the next event, and reports whether there was one.
func (w *World[S, M, P]) Step() bool {
	if w.agenda.empty() {
		return false
	}
	var e event[M]
	w.now, e = w.agenda.take()
	w.handle(&e)
	return true
}

// Run lets a span of true time pass.
func (w *World[S, M, P]) Run(d time.Duration) { w.RunUntil(d, func() bool { return false }) }

// RunUntil steps until done returns true or the limit has passed, and reports which.
func (w *World[S, M, P]) RunUntil(limit time.Duration, done func() bool) bool {
	end := w.now + limit
	for !done() {
		if w.agenda.empty() || w.agenda.next() > end {
			w.now = end
			return done()
		}
		w.Step()
	}
	return true
}

func (w *World[S, M, P]) handle(e *event[M]) {
	if e.kind == call {
		e.call()
		return
	}
	h := &w.hosts[e.node]
	switch {
	// A message outlives the process that it was meant for, as a datagram would.
	case h.state == Down, e.kind != arrival && e.life != h.life, e.kind == alarm && e.alarm != h.alarm:
		return
	case h.state != Running:
		h.backlog = append(h.backlog, *e)
		return
	}
	w.out.Driver.Now = h.clock.read(w.now)
	switch e.kind {
	case arrival:
		w.Node(e.node).Receive(protocol.Port(e.from), e.msg, &w.out)
	case alarm:
		h.armed = false
		w.Node(e.node).Wake(&w.out)
	default:
		e.call()
	}
	w.apply(e.node)
}

// apply carries out the effects of a node's step.
func (w *World[S, M, P]) apply(node int) {
	effects := &w.out.Driver
	if effects.Notes.Save != nil {
		w.save(node, effects.Notes.Save)
	}
	if effects.Notes.Timer {
		w.hosts[node].wakeAt, w.hosts[node].armed = effects.Notes.WakeAt, true
		w.arm(node, 0)
	}
	for _, s := range effects.Sends {
		w.send(Packet[M]{From: node, To: int(s.Port), Msg: s.Msg, Sent: w.now})
	}
	effects.Clear()
	if w.config.Stepped != nil {
		w.config.Stepped(node)
	}
}

func (w *World[S, M, P]) chance(p float64) bool { return p > 0 && w.random.Float64() < p }

func (w *World[S, M, P]) upTo(d time.Duration) time.Duration {
	if d <= 0 {
		return 0
	}
	return time.Duration(w.random.Int64N(int64(d)))
}
