package faults

import (
	"errors"
	"time"

	"github.com/primus-election/primus/protocol"
)

// State says whether a node's process runs.
type State uint8

// The states. The clock of a frozen or suspended node goes on, and its events wait.
const (
	Down State = iota
	Running
	Frozen
	Suspended
)

// ErrDiskFull is what a [Saver] is told after [World.FillDisk].
var ErrDiskFull = errors.New("no space left on the disk")

type host[S, M any] struct {
	machine S
	state   State
	life    int
	backlog []event[M]
	stopped time.Duration // when it was suspended

	clock  clock
	armed  bool
	wakeAt time.Duration // on its clock
	alarm  int           // the one alarm on the agenda that counts

	record  []byte
	writing []byte
	full    bool
}

// State returns the state of a node.
func (w *World[S, M, P]) State(node int) State { return w.hosts[node].state }

// Start boots a node from what is on its disk, after crashing it if it is up.
func (w *World[S, M, P]) Start(node int) {
	w.Crash(node)
	h := &w.hosts[node]
	h.machine, h.state = w.config.Boot(node, h.record), Running
	self := protocol.Self{ID: protocol.ID(node), Degree: len(w.hosts), Initiator: true, WokenBy: protocol.NoPort}
	if _, ok := any(w.Node(node)).(Linked[M]); ok {
		self.Degree = 0
	}
	w.Do(node, func(m P, out *protocol.Out[M]) { m.Start(self, out) })
	for other := range w.hosts {
		if w.Neighbours(node, other) && w.State(other) != Down {
			w.dial(node, other)
		}
	}
}

func (w *World[S, M, P]) dial(a, b int) {
	lives := w.hosts[a].life + w.hosts[b].life
	open := func() {
		if w.hosts[a].life+w.hosts[b].life == lives {
			w.tell(b, a, Linked[M].LinkUp)
			w.tell(a, b, Linked[M].LinkUp)
		}
	}
	if w.Weather.Dialling == 0 {
		open()
		return
	}
	w.After(w.upTo(w.Weather.Dialling), open)
}

func (w *World[S, M, P]) tell(node, other int, news func(Linked[M], protocol.Port, *protocol.Out[M])) {
	if m, ok := any(w.Node(node)).(Linked[M]); ok {
		w.Do(node, func(_ P, out *protocol.Out[M]) { news(m, protocol.Port(other), out) })
	}
}

// PowerOff ends a node's process without a word. A write under way may or may not be kept.
func (w *World[S, M, P]) PowerOff(node int) {
	h := &w.hosts[node]
	if h.writing != nil && !h.full && w.chance(0.5) {
		h.record = h.writing
	}
	h.state, h.backlog, h.armed, h.writing = Down, nil, false, nil
	h.life++
}

// Crash ends a node's process. Neighbours that can hear it see their links close, after its
// last messages.
func (w *World[S, M, P]) Crash(node int) {
	if w.State(node) == Down {
		return
	}
	w.PowerOff(node)
	life := w.hosts[node].life
	for other := range w.hosts {
		if wire := w.wire(node, other); w.Neighbours(node, other) && !wire.cut {
			w.After(max(w.Weather.Latency, wire.last-w.now), func() {
				if w.hosts[node].life == life && w.State(node) == Down {
					w.tell(other, node, Linked[M].LinkDown)
				}
			})
		}
	}
}

// Wipe crashes a node and erases its disk.
func (w *World[S, M, P]) Wipe(node int) {
	w.Crash(node)
	w.hosts[node].record = nil
}

// Freeze stops a running node, as SIGSTOP would, until [World.Thaw].
func (w *World[S, M, P]) Freeze(node int) {
	if h := &w.hosts[node]; h.state == Running {
		h.state = Frozen
	}
}

// Suspend is like [World.Freeze], but the node's timer stands still too, and so rings late.
func (w *World[S, M, P]) Suspend(node int) {
	if h := &w.hosts[node]; h.state == Running {
		h.state, h.stopped = Suspended, w.now
		h.alarm++
	}
}

// Thaw lets a frozen or suspended node run again, beginning with what waited for it.
func (w *World[S, M, P]) Thaw(node int) {
	h := &w.hosts[node]
	if h.state == Down || h.state == Running {
		return
	}
	if h.state == Suspended {
		w.arm(node, w.now-h.stopped)
	}
	backlog := h.backlog
	h.state, h.backlog = Running, nil
	for i := range backlog {
		w.handle(&backlog[i])
	}
}

// FillDisk makes a [Saver]'s writes fail, or succeed again. As on a real disk, a write that
// reports failure has sometimes been kept.
func (w *World[S, M, P]) FillDisk(node int, full bool) { w.hosts[node].full = full }

func (w *World[S, M, P]) save(node int, record []byte) {
	h := &w.hosts[node]
	saver, ok := any(w.Node(node)).(Saver[M])
	if !ok {
		h.record = record
		return
	}
	h.writing = record
	w.DoAfter(w.upTo(w.Weather.DiskLatency), node, func(_ P, out *protocol.Out[M]) {
		var err error
		if h.full {
			err = ErrDiskFull
		}
		if !h.full || w.chance(0.1) {
			h.record = record
		}
		h.writing = nil
		saver.Saved(err, out)
	})
}
