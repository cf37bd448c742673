package faults

import "time"

// TrueRate is the rate of a clock that keeps true time. Rates are whole thousandths, so that
// a run is the same on every processor.
const TrueRate = 1000

// clock is a host's own time, which starts anywhere and survives its process.
type clock struct {
	rate    time.Duration
	since   time.Duration // the true time of the reading
	reading time.Duration
}

func (c *clock) read(now time.Duration) time.Duration {
	return c.reading + (now-c.since)*c.rate/TrueRate
}

// Clock reads a node's clock.
func (w *World[S, M, P]) Clock(node int) time.Duration { return w.hosts[node].clock.read(w.now) }

// When returns the true time at which a node's clock reaches a reading, at its present rate.
// For a clock that stands still, that is a year away.
func (w *World[S, M, P]) When(node int, reading time.Duration) time.Duration {
	c := &w.hosts[node].clock
	if c.rate == 0 {
		return w.now + 365*24*time.Hour
	}
	return c.since + ((reading-c.reading)*TrueRate+c.rate-1)/c.rate
}

// SetRate makes a node's clock run at rate/[TrueRate] of true time. At 0 it stands still.
func (w *World[S, M, P]) SetRate(node, rate int) {
	h := &w.hosts[node]
	h.clock = clock{time.Duration(rate), w.now, w.Clock(node)}
	w.arm(node, 0)
}

// arm puts a node's timer on the agenda, in place of any that is there.
func (w *World[S, M, P]) arm(node int, late time.Duration) {
	if h := &w.hosts[node]; h.armed {
		h.alarm++
		w.agenda.add(max(w.now, w.When(node, h.wakeAt)+late), event[M]{kind: alarm, node: node, life: h.life, alarm: h.alarm})
	}
}
