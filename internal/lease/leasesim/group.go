// Package leasesim runs a group in virtual time, with the real state machine of leadership on
// the driver of package faults. It plays the part of each member's service and guard, records
// every term, and checks at every step that no two overlap and that tokens rise.
//
// Members are known by their index in [Config.Members]. Two more nodes follow them: a client
// for commands and watching, and a guard.
package leasesim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/sim/faults"
)

// Packet is one message between two nodes.
type Packet = faults.Packet[lease.Message]

// World is the hosts and network of a group.
type World = faults.World[lease.Node, lease.Message, *lease.Node]

// Member is how a process is set up. A change takes effect at its next start.
type Member struct {
	Name   string
	Voters []string
	Lease  time.Duration
	// Elections are those that it stands in from the start, and again after every term.
	Elections []string
	Candidate primus.Candidate
	// WindDown is how long its work takes to stop.
	WindDown time.Duration
	// Skew is the error of its wall clock.
	Skew time.Duration
}

// Voters returns members that all vote, and all stand in one election.
func Voters(election string, length time.Duration, names ...string) []Member {
	members := make([]Member, len(names))
	for i, name := range names {
		members[i] = Member{Name: name, Voters: names, Lease: length, Elections: []string{election}}
	}
	return members
}

// Config describes a group.
type Config struct {
	Members []Member
	Seed    uint64
	Weather faults.Weather
	// Linked says whether two members are neighbours. By default all are.
	Linked func(a, b int) bool
}

// Group is a running group. Faults are injected through the embedded [World].
type Group struct {
	*World
	// Members holds the members, then the client and the guard.
	Members       []Member
	Client, Guard int
	// Terms lists every term so far, in the order of their beginning.
	Terms []*Term
	// Violation is the first broken promise, or nil.
	Violation error

	// OnEvent, OnStep and OnPacket, if set, see every event, step and message. Intercept may
	// take a message off the network.
	OnEvent   func(node int, e lease.Event)
	OnStep    func(node int)
	OnPacket  func(Packet)
	Intercept func(Packet) bool

	owners  []int // the node of each incarnation, which are numbered from 1
	latest  map[string]*Term
	errands uint64
}

// New makes a group whose nodes are all down. It fails if a member's set-up is invalid.
func New(c Config) (*Group, error) {
	n := len(c.Members)
	if n == 0 {
		return nil, errors.New("a group needs a member")
	}
	for _, m := range c.Members {
		if _, err := lease.New(lease.Config{Name: m.Name, Incarnation: lease.Incarnation{1}, Voters: m.Voters, Lease: m.Lease}); err != nil {
			return nil, fmt.Errorf("member %q: %w", m.Name, err)
		}
	}
	client := Member{Voters: c.Members[0].Voters, Lease: c.Members[0].Lease}
	g := &Group{Members: append(slices.Clone(c.Members), client, client), Client: n, Guard: n + 1, latest: map[string]*Term{}}
	g.World = faults.New(faults.Config[lease.Node, lease.Message]{
		Nodes: n + 2, Seed: c.Seed, Boot: g.boot, Stepped: g.stepped,
		Linked: func(a, b int) bool {
			if a >= n || b >= n {
				return a < n || b < n
			}
			return c.Linked == nil || c.Linked(a, b)
		},
		Intercept: func(p Packet) bool { return g.Intercept != nil && g.Intercept(p) },
		Sent: func(p Packet) {
			if g.OnPacket != nil {
				g.OnPacket(p)
			}
		},
	})
	g.Weather = c.Weather
	return g, nil
}

func (g *Group) boot(node int, stored []byte) lease.Node {
	m := &g.Members[node]
	g.owners = append(g.owners, node)
	c := lease.Config{Name: m.Name, Voters: m.Voters, Lease: m.Lease}
	binary.BigEndian.PutUint32(c.Incarnation[:], uint32(len(g.owners)))
	var err error
	if stored != nil {
		c.Record, err = lease.ParseRecord(stored)
	}
	machine, invalid := lease.New(c)
	if err != nil || invalid != nil {
		panic(fmt.Sprintf("leasesim: a valid member must start: %v, %v", err, invalid))
	}
	return machine
}

// Owner returns the node that ran as an incarnation.
func (g *Group) Owner(of lease.Incarnation) int { return g.owners[binary.BigEndian.Uint32(of[:])-1] }

// Start starts a node, after crashing it if it is up, and has it stand in its elections.
func (g *Group) Start(node int) {
	g.World.Start(node)
	for _, election := range g.Members[node].Elections {
		g.Stand(node, election)
	}
}

// StartAll starts every member.
func (g *Group) StartAll() {
	for member := range g.Client {
		g.Start(member)
	}
}

// Grant returns a voter's live grant: the member that holds it, its token, and the true time
// at which it runs out.
func (g *Group) Grant(voter int, election string) (holder int, token int64, expiry time.Duration, ok bool) {
	term, until := g.Node(voter).Grant(election)
	if g.State(voter) == faults.Down || term.Token == 0 || until <= g.Clock(voter) {
		return 0, 0, 0, false
	}
	return g.Owner(term.Holder), term.Token, g.When(voter, until), true
}
