package sim_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func setupOf(t interface{ Fatal(...any) }, text string) election.Setup {
	network, err := topology.Generate(text, 1)
	if err != nil {
		t.Fatal(err)
	}
	return election.Setup{Network: network}
}

// gossip sends numbered messages at random, so that its history shows every difference
// between two runs, and any message that overtook another.
type gossip struct {
	sent, received []int
	history        *[]int
	overtaken      *bool
}

type rumour struct{ Number, Hops int }

func (g *gossip) Start(self protocol.Self, out *protocol.Out[rumour]) {
	g.sent, g.received = make([]int, self.Degree), make([]int, self.Degree)
	out.Decide(1)
	out.EnterStage(1)
	for port := range 3 * self.Degree {
		g.send(port/3, 5, out)
	}
}

func (g *gossip) send(port, hops int, out *protocol.Out[rumour]) {
	send := out.Send
	if hops == 0 {
		send = out.Announce
	}
	send(protocol.Port(port), rumour{g.sent[port], hops})
	g.sent[port]++
}

func (g *gossip) Receive(from protocol.Port, m rumour, out *protocol.Out[rumour]) {
	*g.history = append(*g.history, int(from), m.Number, m.Hops)
	*g.overtaken = *g.overtaken || m.Number != g.received[from]
	g.received[from]++
	if m.Hops > 0 {
		g.send(out.Draw(len(g.sent)), m.Hops-1, out)
	}
}

func (*gossip) StageOf(m rumour) int { return m.Hops }

func newGossip() *gossip { return &gossip{history: new([]int), overtaken: new(bool)} }

func TestTheStepperMakesTheSameRunAndItsStepsReplay(t *testing.T) {
	reordered := false
	rapid.Check(t, func(t *rapid.T) {
		setup := setupOf(t, rapid.SampledFrom([]string{"ring:1", "ring:2", "ring:150", "star:40", "complete:12", "random:20,50"}).Draw(t, "network"))
		setup.Seed = rapid.Uint64().Draw(t, "seed")
		if rapid.Bool().Draw(t, "one initiator") {
			setup.Initiators = []int{setup.Network.Nodes() - 1}
		}
		options := sim.Options{Schedule: sim.Schedule(rapid.IntRange(0, 2).Draw(t, "schedule"))}
		fast, slow, again := newGossip(), newGossip(), newGossip()
		want, err := sim.Run(context.Background(), fast, setup, options)
		if err != nil || want.Announcements != 3*setup.Network.Ports() || want.Messages != 5*want.Announcements {
			t.Fatalf("%+v, %v", want, err)
		}
		if *fast.overtaken && options.Schedule != sim.Unordered {
			t.Fatal("a message overtook another")
		}
		reordered = reordered || *fast.overtaken

		stepper, _ := sim.NewStepper(slow, setup, options)
		setup.Seed++ // The steps alone must fix the run.
		replay, _ := sim.NewStepper(again, setup, options)
		for step, more := stepper.Next(); more; step, more = stepper.Next() {
			event, err := stepper.Take(step)
			if _, err2 := replay.Take(event.Step); err != nil || err2 != nil {
				t.Fatal(err, err2)
			}
		}
		if got, err := stepper.Result(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("stepper: %+v, %v\nrun: %+v", got, err, want)
		}
		if !reflect.DeepEqual(fast.history, slow.history) || !reflect.DeepEqual(fast.history, again.history) {
			t.Fatal("the histories differ")
		}
	})
	if !reordered {
		t.Fatal("the unordered schedule never reordered")
	}
}

// rigged does whatever a test says on waking, and passes every message on.
type rigged struct {
	start func(protocol.Self, *protocol.Out[int])
}

func (r *rigged) Start(self protocol.Self, out *protocol.Out[int]) { r.start(self, out) }

func (*rigged) Receive(_ protocol.Port, copies int, out *protocol.Out[int]) {
	for range copies {
		out.Send(protocol.Next, copies)
	}
}

func TestViolations(t *testing.T) {
	type out = *protocol.Out[int]
	for _, c := range []struct {
		want  election.Property
		start func(protocol.Self, out)
	}{
		{election.TwoLeaders, func(s protocol.Self, o out) { o.Decide(s.ID) }},
		{election.NoLeader, func(_ protocol.Self, o out) { o.Decide(9) }},
		{election.Disagreement, func(s protocol.Self, o out) { o.Decide(s.ID + 1) }},
		{election.Disagreement, func(s protocol.Self, o out) { o.Conclude(protocol.Verdict{Role: protocol.Role(s.ID)}) }},
		{election.Deadlock, func(protocol.Self, out) {}},
		{election.Misuse, func(_ protocol.Self, o out) { o.Decide(1); o.Decide(1) }},
		{election.Misuse, func(_ protocol.Self, o out) { o.Send(2, 0) }},
		{election.EndlessRun, func(_ protocol.Self, o out) { o.Send(0, 1) }},
	} {
		_, err := sim.Run(t.Context(), &rigged{c.start}, setupOf(t, "ring:3"), sim.Options{MaxMessages: 100})
		if v, ok := errors.AsType[*election.Violation](err); !ok || v.Property != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTheStepperReportsAPanic(t *testing.T) {
	stepper, _ := sim.NewStepper(&rigged{}, setupOf(t, "ring:1"), sim.Options{})
	_, err := stepper.Take(stepper.Choices()[0].Step)
	if v := stepper.Violation(); err != nil || v == nil || !strings.Contains(v.Detail, "panicked") {
		t.Fatal(err, v)
	}
}

func TestLimitsStopARunaway(t *testing.T) {
	doubling := &rigged{func(_ protocol.Self, out *protocol.Out[int]) { out.Send(0, 2) }}
	_, err := sim.Run(t.Context(), doubling, setupOf(t, "ring:3"), sim.Options{MaxBytes: 1 << 20})
	if err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err = sim.Run(ctx, doubling, setupOf(t, "ring:3"), sim.Options{Progress: func(int64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestImpossibleStepsAreRefused(t *testing.T) {
	setup := setupOf(t, "ring:3")
	setup.Initiators = []int{0}
	stepper, _ := sim.NewStepper(newGossip(), setup, sim.Options{})
	if _, err := stepper.Take(stepper.Choices()[0].Step); err != nil || len(stepper.Choices()) != 2 {
		t.Fatalf("%v, then the choices %+v", err, stepper.Choices())
	}
	for want, step := range map[string]election.Step{
		"no node 3":     {Node: 3},
		"awake already": {Node: 0, Port: protocol.NoPort},
		"no initiator":  {Node: 1, Port: protocol.NoPort},
		"no message 1":  {Node: 0, Port: 0},
		"overtakes":     {Node: 1, Port: 1, Overtakes: 1},
		"not 7":         {Node: 2, Port: 0, Draws: []int{7}},
	} {
		if _, err := stepper.Take(step); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMessageAllocatesNothing(t *testing.T) {
	setup := setupOf(t, "ring:1000") // Half a million messages.
	for _, schedule := range []sim.Schedule{sim.Unit, sim.Random} {
		allocations := testing.AllocsPerRun(1, func() {
			if _, err := sim.Run(t.Context(), &ring.ChangRoberts{}, setup, sim.Options{Schedule: schedule}); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 150 {
			t.Errorf("%v: %v allocations", schedule, allocations)
		}
	}
}
