package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim/faults"
)

type out = protocol.Out[byte]

// ticker counts seconds, stores the count, and sends it to every other node.
type ticker struct {
	self  protocol.Self
	count byte
	heard []byte
}

func (t *ticker) Start(self protocol.Self, o *out) {
	t.self = self
	o.WakeAt(o.Now() + time.Second)
}

func (t *ticker) Receive(_ protocol.Port, count byte, _ *out) { t.heard = append(t.heard, count) }

func (t *ticker) Wake(o *out) {
	t.count++
	o.Save([]byte{t.count})
	for port := range protocol.Port(t.self.Degree) {
		if port != protocol.Port(t.self.ID) {
			o.Send(port, t.count)
		}
	}
	o.WakeAt(o.Now() + time.Second)
}

func boot(_ int, record []byte) ticker {
	if record == nil {
		return ticker{}
	}
	return ticker{count: record[0]}
}

type world = faults.World[ticker, byte, *ticker]

func pair(c faults.Config[ticker, byte]) *world {
	c.Nodes, c.Boot = 2, boot
	w := faults.New(c)
	w.Start(0)
	w.Start(1)
	return w
}

func Example() {
	w := faults.New(faults.Config[ticker, byte]{Nodes: 2, Boot: boot})
	w.Start(0)
	w.Start(1)
	w.Run(2 * time.Second)
	w.CutOneWay(0, 1)
	w.Run(2 * time.Second)
	w.HealAll()
	w.Start(0) // A restart, from the count on its disk.
	w.Run(time.Second)
	fmt.Printf("%d\n", w.Node(1).heard)
	// Output: [1 2 5]
}

func TestHostFaults(t *testing.T) {
	const s = time.Second
	for name, test := range map[string]struct {
		fault        func(*world)
		heard, count byte // by node 1 from node 0 last, and how many node 0 has heard
	}{
		"none":    {func(w *world) { w.Run(3 * s) }, 5, 5},
		"freeze":  {func(w *world) { w.Freeze(0); w.Run(3 * s); w.Thaw(0) }, 3, 5},
		"suspend": {func(w *world) { w.Suspend(0); w.Run(3 * s); w.Thaw(0) }, 2, 5},
		"restart": {func(w *world) { w.Crash(0); w.Run(3 * s); w.Start(0) }, 2, 1},
		"wipe":    {func(w *world) { w.Wipe(0); w.Run(3 * s); w.Start(0) }, 1, 1},
		"drift":   {func(w *world) { w.SetRate(0, 2*faults.TrueRate); w.Run(3 * s) }, 9, 5},
		"isolate": {func(w *world) { w.Isolate(0); w.Run(3 * s) }, 1, 1},
	} {
		w := pair(faults.Config[ticker, byte]{})
		w.Run(s + s/4)
		test.fault(w)
		w.Run(s)
		if heard := w.Node(1).heard; heard[len(heard)-1] != test.heard || len(w.Node(0).heard) != int(test.count) {
			t.Errorf("%s: node 1 heard %v, and node 0 heard %v", name, heard, w.Node(0).heard)
		}
	}
}

func TestWeatherIsRepeatable(t *testing.T) {
	heard := func(seed uint64, weather faults.Weather) []byte {
		w := pair(faults.Config[ticker, byte]{Seed: seed})
		w.Weather = weather
		w.Run(200 * time.Second)
		return w.Node(1).heard
	}
	for name, test := range map[string]struct {
		weather     faults.Weather
		least, most int
		ordered     bool
	}{
		"jitter":      {faults.Weather{Jitter: 5 * time.Second}, 195, 200, true},
		"loss":        {faults.Weather{Loss: 0.5}, 75, 125, true},
		"duplication": {faults.Weather{Duplication: 0.5}, 275, 325, true},
		"straggling":  {faults.Weather{Straggling: 0.5, Delay: 5 * time.Second}, 195, 200, false},
		"cost":        {faults.Weather{Cost: time.Second}, 99, 100, true},
	} {
		got := heard(1, test.weather)
		if len(got) < test.least || len(got) > test.most || slices.IsSorted(got) != test.ordered || !slices.Equal(got, heard(1, test.weather)) {
			t.Errorf("%s: node 1 heard %v", name, got)
		}
	}
	if lossy := (faults.Weather{Loss: 0.5}); slices.Equal(heard(1, lossy), heard(2, lossy)) {
		t.Error("two seeds lose the same messages")
	}
}

func TestSteeringByHand(t *testing.T) {
	var held []faults.Packet[byte]
	w := pair(faults.Config[ticker, byte]{Intercept: func(p faults.Packet[byte]) bool {
		held = append(held, p)
		return true
	}})
	for len(held) < 4 && w.Step() {
		if len(w.Node(1).heard) > 0 {
			t.Fatal("an intercepted message arrived")
		}
	}
	for _, i := range []int{2, 0, 2} {
		w.Deliver(held[i])
	}
	if got := w.Node(1).heard; !slices.Equal(got, []byte{2, 1, 2}) || w.Now() != 2*time.Second {
		t.Errorf("at %v node 1 has heard %v", w.Now(), got)
	}
}

// careful is a ticker that is told of its links and its writes.
type careful struct {
	ticker
	links, saved, failed int
}

func (c *careful) LinkUp(protocol.Port, *out) { c.links++ }

func (c *careful) LinkDown(protocol.Port, *out) { c.links-- }

func (c *careful) Saved(err error, _ *out) {
	if errors.Is(err, faults.ErrDiskFull) {
		c.failed++
	} else {
		c.saved++
	}
}

func TestLinksAndWritesAreReported(t *testing.T) {
	w := faults.New(faults.Config[careful, byte]{
		Nodes:  5,
		Boot:   func(int, []byte) careful { return careful{} },
		Linked: func(a, b int) bool { return a != 4 && b != 4 },
	})
	w.Weather.Dialling = time.Second
	for node := range 5 {
		w.Start(node)
	}
	early := w.Node(0).links
	w.Run(2 * time.Second)
	w.Crash(1)
	w.PowerOff(2)
	w.FillDisk(0, true)
	w.Run(time.Second)
	if n := w.Node(0); early != 0 || n.links != 2 || n.saved != 2 || n.failed != 1 {
		t.Errorf("with %d links at first, node 0 ends as %+v", early, n)
	}
}
