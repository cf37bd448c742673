package leasesim

import (
	"slices"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/sim/faults"
)

// epoch is the wall time at which every run begins.
var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// stepped does for a node what package group and primus.Run would.
func (g *Group) stepped(node int) {
	var few [2]lease.Event
	for _, e := range append(few[:0], g.Node(node).Events()...) {
		if g.OnEvent != nil {
			g.OnEvent(node, e)
		}
		switch e.Kind {
		case lease.Won:
			g.begin(node, &e)
		case lease.Extended:
			g.extend(&e)
		case lease.Lost, lease.Yield:
			g.windDown(g.find(&e), &e)
		case lease.WallClockWanted:
			g.DoAfter(0, node, func(n *lease.Node, out *lease.Out) { n.WallClock(epoch.Add(g.Now()+g.Members[node].Skew), out) })
		case lease.TurnedAway:
			g.Crash(node)
		}
	}
	if g.OnStep != nil {
		g.OnStep(node)
	}
}

// windDown stops a term's work, releases it and stands again.
func (g *Group) windDown(t *Term, e *lease.Event) {
	if e.Kind == lease.Lost {
		g.end(t, e.Reason)
	}
	if t.stopping {
		return
	}
	t.stopping = true
	reason := e.Reason
	g.DoAfter(g.Members[t.Member].WindDown, t.Member, func(n *lease.Node, out *lease.Out) {
		if !t.released {
			g.release(t, false, reason)(n, out)
			if m := &g.Members[t.Member]; slices.Contains(m.Elections, t.Election) {
				n.Stand(t.Election, m.Candidate, out)
			}
		}
	})
}

func (g *Group) release(t *Term, done bool, reason string) func(*lease.Node, *lease.Out) {
	g.errands++
	id := g.errands
	return func(n *lease.Node, out *lease.Out) {
		g.end(t, reason)
		t.released = true
		n.Release(id, t.Receipt, done, out)
	}
}

// Stand makes a member a candidate.
func (g *Group) Stand(member int, election string) {
	g.Do(member, func(n *lease.Node, out *lease.Out) { n.Stand(election, g.Members[member].Candidate, out) })
}

// Withdraw ends a member's candidacy.
func (g *Group) Withdraw(member int, election string) {
	g.Do(member, func(n *lease.Node, out *lease.Out) { n.Withdraw(election, out) })
}

// Resign has a term's holder release it, as finished if done is set, and not stand again. It
// returns the errand's ID.
func (g *Group) Resign(t *Term, done bool) uint64 {
	g.Do(t.Member, g.release(t, done, "resigned"))
	return g.errands
}

// Kill crashes a member as kill -9 of the wrapper would: a guard stops the work of its terms,
// and releases them as a new client. After a plain Crash, they last until their deadlines.
func (g *Group) Kill(member int) {
	g.Crash(member)
	for _, t := range g.Terms {
		if t.Member == member && g.Valid(t) {
			if g.State(g.Guard) == faults.Down {
				g.Start(g.Guard)
			}
			g.end(t, "killed")
			g.Do(g.Guard, g.release(t, false, "killed"))
		}
	}
}

// Handover has a node ask for a handover, and returns the errand's ID.
func (g *Group) Handover(node int, election, to string) uint64 {
	g.errands++
	id := g.errands
	g.Do(node, func(n *lease.Node, out *lease.Out) { n.Handover(id, election, to, out) })
	return id
}

// Census has a node ask for an election's status, and returns the errand's ID.
func (g *Group) Census(node int, election string) uint64 {
	g.errands++
	id := g.errands
	g.Do(node, func(n *lease.Node, out *lease.Out) { n.Census(id, election, out) })
	return id
}
