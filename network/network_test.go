package network

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/internal/testenv/proxy"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func on(text string) election.Setup { return election.Setup{Network: must(topology.Generate(text, 1))} }

// counter decides at once, and then counts to Upto with each neighbour in turn, so every
// message is a late one. A number that is lost, doubled or out of order is a second verdict.
type counter struct {
	Upto   int
	Heard  func(number int)
	expect []int
}

func (c *counter) Start(self protocol.Self, out *protocol.Out[int]) {
	c.expect = make([]int, self.Degree)
	out.EnterStage(1)
	out.Decide(1)
	for port := range protocol.Port(self.Degree) {
		out.Send(port, 0)
	}
}

func (c *counter) Receive(from protocol.Port, number int, out *protocol.Out[int]) {
	if c.Heard != nil {
		c.Heard(number)
	}
	if number != c.expect[from] {
		out.Decide(1)
	}
	switch c.expect[from]++; {
	case number+1 == c.Upto:
		out.Announce(from, number+1)
	case number < c.Upto:
		out.Send(from, number+1)
	}
}

func (c *counter) StageOf(number int) int { return number % 2 }

func simulated(setup election.Setup, upto int) election.Result {
	result := must(sim.Run(context.Background(), &counter{Upto: upto}, setup, sim.Options{}))
	result.Time = 0
	return result
}

func TestCountsEqualTheSimulators(t *testing.T) {
	for _, text := range []string{"ring:1", "ring:2", "line:1", "complete:5", "star:9", "random:12,20"} {
		setup := on(text)
		setup.Initiators = []int{setup.Network.Nodes() - 1}
		got, err := Run(t.Context(), &counter{Upto: 300}, setup, Options{})
		if diff := cmp.Diff(simulated(setup, 300), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

// processes is the options of each node of a run in which every node is on its own.
type processes struct {
	options []Options
	wires   []*proxy.Proxy
}

func apart(t *testing.T, names ...string) *processes {
	p, key, peers := &processes{}, link.NewKey(), link.Peers{}
	for _, name := range names {
		listener := must(link.Listen("127.0.0.1:0"))
		t.Cleanup(func() { listener.Close() })
		wire := proxy.Start(t, listener.Addr().String())
		peers[name] = wire.Addr()
		p.wires = append(p.wires, wire)
		p.options = append(p.options, Options{Name: name, Peers: peers, Key: key, Listener: listener, Logger: slog.New(slog.DiscardHandler)})
	}
	return p
}

// each runs every node, the last one first.
func (p *processes) each(run func(node int, options Options)) {
	var running sync.WaitGroup
	for node := len(p.options) - 1; node >= 0; node-- {
		running.Go(func() { run(node, p.options[node]) })
	}
	running.Wait()
}

func TestBrokenConnectionsLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	p, setup := apart(t, "a", "b", "c", "d"), on("ring:4")
	var heard atomic.Int64
	breakLinks := func(int) {
		switch n := heard.Add(1); {
		case n == 2500:
			for _, wire := range p.wires {
				wire.CutOpen(proxy.ToClient)
			}
		case n < 1000 && n%37 == 0:
			p.wires[n%4].Drop()
		}
	}
	p.each(func(node int, options Options) {
		got, err := Run(t.Context(), &counter{Upto: 500, Heard: breakLinks}, setup, options)
		if diff := cmp.Diff(simulated(setup, 500), got); err != nil || diff != "" {
			t.Errorf("node %d: %v\n%s", node, err, diff)
		}
	})
}

func TestEveryNodeNamesTheMissingOne(t *testing.T) {
	t.Parallel()
	p := apart(t, "a", "b", "c")
	p.options = p.options[:2]
	p.options[1].Timeout = 2 * time.Second
	p.each(func(node int, options Options) {
		_, err := Run(t.Context(), &counter{}, on("line:3"), options)
		if err == nil || !strings.Contains(err.Error(), `"b" timed out after 2s waiting for its neighbour "c" at `+p.wires[2].Addr()) {
			t.Errorf("node %d: %v", node, err)
		}
	})
}

func TestProcessesMustAgree(t *testing.T) {
	for want, change := range map[string]func(*election.Setup, *Options){
		"the algorithm":  func(_ *election.Setup, o *Options) { o.Algorithm = "other" },
		"the seed":       func(s *election.Setup, _ *Options) { s.Seed = 7 },
		"the topology":   func(s *election.Setup, _ *Options) { *s = on("line:2") },
		"the IDs":        func(s *election.Setup, _ *Options) { s.IDs = []protocol.ID{2, 1} },
		"the winner":     func(s *election.Setup, _ *Options) { s.MaxWins = true },
		"the initiators": func(s *election.Setup, _ *Options) { s.Initiators = []int{0} },
	} {
		apart(t, "a", "b").each(func(node int, options Options) {
			setup := on("ring:2")
			if node == 1 {
				change(&setup, &options)
			}
			if _, err := Run(t.Context(), &counter{}, setup, options); err == nil || !strings.Contains(err.Error(), "disagree on "+want) {
				t.Errorf("%s, node %d: %v", want, node, err)
			}
		})
	}
}

// faulty goes wrong in the way that it is told to.
type faulty struct{ Fault election.Property }

func (f *faulty) Start(self protocol.Self, out *protocol.Out[int]) {
	switch f.Fault {
	case election.TwoLeaders:
		out.Decide(self.ID)
	case election.Misuse:
		out.Send(9, 0)
	case election.EndlessRun:
		out.Send(0, 0)
	}
}

func (f *faulty) Receive(from protocol.Port, m int, out *protocol.Out[int]) { out.Send(from, m) }

func TestFaultyAlgorithmsAreJudged(t *testing.T) {
	for _, fault := range []election.Property{election.TwoLeaders, election.Deadlock, election.Misuse, election.EndlessRun} {
		_, err := Run(t.Context(), &faulty{fault}, on("ring:3"), Options{MaxMessages: 1000})
		if v, ok := errors.AsType[*election.Violation](err); !ok || v.Property != fault {
			t.Errorf("want %s, got %v", fault, err)
		}
	}
}

type secretive struct{}

func (*secretive) Start(protocol.Self, *protocol.Out[[]faultless])                {}
func (*secretive) Receive(protocol.Port, []faultless, *protocol.Out[[]faultless]) {}

type faultless struct{ Inner struct{ hidden int } }

func TestRefusals(t *testing.T) {
	refused := func(want string, err error) {
		t.Helper()
		if !errors.Is(err, ErrSetup) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	try := func(setup election.Setup, options Options) error {
		_, err := Run(t.Context(), &counter{}, setup, options)
		return err
	}
	two := link.Peers{"0": "127.0.0.1:1", "1": "127.0.0.1:2"}
	refused("1000000 sockets", try(on("complete:1000"), Options{}))
	refused("limit over real links", try(on("ring:10001"), Options{}))
	refused("not connected", try(election.Setup{Network: must(topology.FromLinks("parts", 3, []topology.Link{{0, 1}}))}, Options{}))
	refused("needs its name", try(on("ring:2"), Options{Peers: two}))
	refused("not among the peers", try(on("ring:2"), Options{Name: "x", Peers: two}))
	refused(`no address for "2"`, try(on("ring:3"), Options{Name: "0", Peers: two}))
	refused("3 nodes, but there are 1 peers", try(on("ring:3"), Options{Name: "a", Peers: link.Peers{"a": "127.0.0.1:1"}}))
	_, err := Run(t.Context(), &secretive{}, on("ring:2"), Options{})
	refused("its field hidden", err)
}

// FuzzPacket feeds a node what a neighbour might send. It may refuse, but not panic.
func FuzzPacket(f *testing.F) {
	reports := link.Encode(census{Reports: [][]byte{link.Encode(report{Node: 1, Sent: map[int]int64{1: 1}})}})
	f.Add(link.Encode(packet{Items: []item{{Kind: itemMessage, Body: link.Encode(0)}}}), false)
	f.Add(link.Encode(packet{Items: []item{{Kind: itemCensus, Body: reports}, {Kind: itemCensus, Body: reports}}}), true)
	f.Add(link.Encode(packet{Taken: 1, Items: []item{{Kind: itemReport}, {Kind: itemOutcome, Body: link.Encode(outcome{})}}}), false)
	setup := on("line:2")
	r := &run{setup: &setup, names: []string{"a", "b"}, machine: func() machine { return &typed[counter, int, *counter]{} }}
	if err := r.prepare(0); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte, atRoot bool) {
		var p packet
		if link.Decode(data, &p) != nil {
			return
		}
		n := &node{run: r, self: map[bool]int{true: 0, false: 1}[atRoot], machine: r.machine(), ended: make(chan struct{})}
		close(n.ended)
		s := &stream{node: 1 - n.self}
		if n.streams = map[int]*stream{s.node: s}; atRoot {
			n.children = []*stream{s}
			_ = n.beginWave(itemReport)
		}
		if err := n.take(s, nil, 1, p); err != nil && !errors.Is(err, link.ErrMalformed) {
			t.Fatal(err)
		}
	})
}
