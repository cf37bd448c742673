package graph

import (
	"cmp"
	"slices"

	"github.com/primus-election/primus/algorithm/internal/hold"
	"github.com/primus-election/primus/protocol"
)

// GHS is one node of the algorithm by Gallager, Humblet and Spira (1983), the scheme behind
// Mega-Merger. Fragments of a minimum spanning tree each find their lightest outgoing link
// and join over it: two of one level merge into the next, and a lower one is absorbed. The
// reports that find no link left also carry the best ID.
//
// Assumes: any connected network, distinct IDs, and links that keep their order.
// Winner: the best ID.
// Bound: 4m + 5n·lg n messages, of which 2m learn the weights, and n-2 announcements.
type GHS struct {
	self  protocol.ID
	links []ghsLink
	held  hold.Queue[GHSMessage]
	// name is the weight of the fragment's core, the link on which it last merged.
	name Weight
	// bestWeight and bestPort lead to the subtree's lightest outgoing link found so far,
	// and bestID is the best ID there.
	bestWeight                Weight
	bestID                    protocol.ID
	bestPort, parent, testing protocol.Port
	// strangers counts the Hellos still to come, and due the Reports.
	strangers, due int32
	// lightest is the lightest basic port, or NoPort, and settled counts the links lighter
	// than that. With the count of branches they spare most steps a look at the links.
	lightest          protocol.Port
	settled, branches int32
	level             uint8
	finding, done     bool
	// stirred is set by each change that may free a held message. Trying them after every
	// message would take a hub quadratic time.
	stirred bool
}

type ghsLink struct {
	peer protocol.ID
	// byWeight is, in entry i, the port of the i-th lightest link. Until all Hellos are in, it
	// is the port that the better end has for this link.
	byWeight protocol.Port
	state    linkState
}

type linkState uint8

const (
	basic linkState = iota
	branch
	rejected
)

func (s linkState) String() string { return [...]string{"basic", "branch", "rejected"}[s] }

// Start greets the neighbours, whose IDs give the links their weights.
func (g *GHS) Start(self protocol.Self, out *protocol.Out[GHSMessage]) {
	*g = GHS{
		self: self.ID, links: make([]ghsLink, self.Degree), strangers: int32(self.Degree),
		name: infinite, bestWeight: infinite, bestID: self.ID,
		lightest: protocol.NoPort, bestPort: protocol.NoPort, parent: protocol.NoPort, testing: protocol.NoPort,
	}
	for port := range protocol.Port(self.Degree) {
		out.Send(port, GHSMessage{Kind: GHSHello, ID: self.ID, Port: port})
	}
	if self.Degree == 0 {
		g.begin(out)
	}
}

// Receive handles one message, and any held ones that it frees.
func (g *GHS) Receive(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) {
	if !g.handle(from, m, out) {
		g.held.Add(from, m)
	}
	for g.stirred {
		g.stirred = false
		g.held.Sweep(out, g.handle)
	}
}

func (g *GHS) handle(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) bool {
	switch {
	case g.done:
	case m.Kind == GHSHello:
		g.greeted(from, m, out)
	case g.strangers > 0:
		return false
	case m.Kind == GHSConnect:
		return g.connected(from, m, out)
	case m.Kind == GHSInitiate:
		g.initiated(from, m, out)
	case m.Kind == GHSTest:
		return g.tested(from, m, out)
	case m.Kind == GHSAccept:
		g.testing = protocol.NoPort
		g.consider(from, weightOf(g.self, m.ID), out)
	case m.Kind == GHSReject:
		g.reject(from)
		g.probe(out)
	case m.Kind == GHSReport:
		return g.reported(from, m, out)
	case m.Kind == GHSMove:
		g.move(out)
	default:
		g.finish(m.ID, out)
	}
	return true
}

func (g *GHS) greeted(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) {
	if g.links[from] = (ghsLink{peer: m.ID, byWeight: from}); m.ID < g.self {
		g.links[from].byWeight = m.Port
	}
	if g.strangers--; g.strangers == 0 {
		g.rank()
		g.begin(out)
	}
}

// rank sorts the links by weight, which at one node is the order of its neighbours' IDs. It
// rejects loops, and all but one of parallel links, whose weights would tie.
func (g *GHS) rank() {
	type ranked struct {
		peer      protocol.ID
		tie, port protocol.Port
	}
	order := make([]ranked, 0, usualDegree)
	for port, link := range g.links {
		order = append(order, ranked{link.peer, link.byWeight, protocol.Port(port)})
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.peer != b.peer {
			return cmp.Compare(a.peer, b.peer)
		}
		return cmp.Compare(a.tie, b.tie)
	})
	for i, link := range order {
		if g.links[i].byWeight = link.port; link.peer == g.self || i > 0 && link.peer == order[i-1].peer {
			g.reject(link.port)
		}
	}
}

// usualDegree is how many ports a node can sort without allocating.
const usualDegree = 32

// begin makes the node a fragment of level 0.
func (g *GHS) begin(out *protocol.Out[GHSMessage]) {
	out.EnterStage(1)
	g.skipSettled()
	if g.bestPort = g.lightest; g.bestPort == protocol.NoPort {
		g.finish(g.self, out)
		return
	}
	g.move(out)
}

func (g *GHS) skipSettled() {
	for ; int(g.settled) < len(g.links); g.settled++ {
		if g.lightest = g.links[g.settled].byWeight; g.links[g.lightest].state == basic {
			return
		}
	}
	g.lightest = protocol.NoPort
}

func (g *GHS) settle(port protocol.Port, state linkState) {
	if g.links[port].state = state; state == branch {
		g.branches++
	}
	if port == g.lightest {
		g.skipSettled()
	}
}

func (g *GHS) reject(port protocol.Port) {
	if g.links[port].state == basic {
		g.settle(port, rejected)
	}
}

func (g *GHS) connected(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) bool {
	switch link := &g.links[from]; {
	case m.Level < g.level: // The lower fragment is absorbed, and joins a search under way.
		g.settle(from, branch)
		g.initiate(from, out)
	case link.state == basic:
		return false
	default: // Both fragments chose this link, which becomes the core of their union.
		if g.self < link.peer {
			out.EnterStage(int(g.level) + 2)
		}
		out.Send(from, GHSMessage{Kind: GHSInitiate, Level: g.level + 1, Weight: weightOf(g.self, link.peer), Finding: true})
	}
	return true
}

func (g *GHS) initiate(child protocol.Port, out *protocol.Out[GHSMessage]) {
	out.Send(child, GHSMessage{Kind: GHSInitiate, Level: g.level, Weight: g.name, Finding: g.finding})
	if g.finding {
		g.due++
	}
}

func (g *GHS) initiated(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) {
	g.level, g.name, g.finding, g.parent, g.stirred = m.Level, m.Weight, m.Finding, from, true
	g.bestWeight, g.bestPort, g.bestID = infinite, protocol.NoPort, g.self
	for child := range g.children {
		g.initiate(child, out)
	}
	if g.finding {
		g.probe(out)
	}
}

func (g *GHS) children(yield func(protocol.Port) bool) {
	if g.branches == 1 && g.parent != protocol.NoPort {
		return
	}
	for i := range g.links {
		if port := protocol.Port(i); g.links[i].state == branch && port != g.parent && !yield(port) {
			return
		}
	}
}

// probe tests the lightest link that may still leave the fragment.
func (g *GHS) probe(out *protocol.Out[GHSMessage]) {
	if g.testing = g.lightest; g.testing == protocol.NoPort {
		g.report(out)
		return
	}
	out.Send(g.testing, GHSMessage{Kind: GHSTest, Level: g.level, Weight: g.name})
}

func (g *GHS) tested(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) bool {
	switch {
	case m.Level > g.level: // This node may be in the asker's fragment and not know it yet.
		return false
	case m.Weight != g.name:
		out.Send(from, GHSMessage{Kind: GHSAccept, Level: m.Level, ID: g.self})
	case from == g.testing: // The two Tests crossed, and each serves as the other's Reject.
		g.reject(from)
		g.probe(out)
	default:
		g.reject(from)
		out.Send(from, GHSMessage{Kind: GHSReject, Level: m.Level})
	}
	return true
}

// consider takes note of an outgoing link that lies through a port.
func (g *GHS) consider(port protocol.Port, weight Weight, out *protocol.Out[GHSMessage]) {
	if weight.less(g.bestWeight) {
		g.bestWeight, g.bestPort = weight, port
	}
	g.report(out)
}

func (g *GHS) report(out *protocol.Out[GHSMessage]) {
	if g.due == 0 && g.testing == protocol.NoPort {
		g.finding, g.stirred = false, true
		out.Send(g.parent, GHSMessage{Kind: GHSReport, Level: g.level, Weight: g.bestWeight, ID: g.bestID})
	}
}

func (g *GHS) reported(from protocol.Port, m GHSMessage, out *protocol.Out[GHSMessage]) bool {
	switch {
	case from != g.parent:
		g.due--
		g.bestID = min(g.bestID, m.ID)
		g.consider(from, m.Weight, out)
	case g.finding: // The other half of the fragment has finished first.
		return false
	case g.bestWeight.less(m.Weight):
		g.move(out)
	case m.Weight == infinite && g.bestWeight == infinite:
		g.finish(min(g.bestID, m.ID), out)
	}
	return true
}

// move heads for the fragment's lightest outgoing link, and asks to join over it.
func (g *GHS) move(out *protocol.Out[GHSMessage]) {
	switch {
	case g.bestPort == protocol.NoPort: // Only on links that reorder.
	case g.links[g.bestPort].state == branch:
		out.Send(g.bestPort, GHSMessage{Kind: GHSMove, Level: g.level})
	default:
		g.settle(g.bestPort, branch)
		g.stirred = true
		out.Send(g.bestPort, GHSMessage{Kind: GHSConnect, Level: g.level})
	}
}

func (g *GHS) finish(leader protocol.ID, out *protocol.Out[GHSMessage]) {
	g.done = true
	out.Decide(leader)
	for child := range g.children {
		out.Announce(child, GHSMessage{Kind: GHSDone, ID: leader})
	}
}

// StageOf returns a message's level plus one, or 0 for a Hello. A stage's candidates are
// the fragments that reach its level.
func (*GHS) StageOf(m GHSMessage) int {
	if m.Kind == GHSHello {
		return 0
	}
	return int(m.Level) + 1
}

// Parent returns the port towards the fragment's core.
func (g *GHS) Parent() protocol.Port {
	if len(g.links) == 0 { // It may not have woken yet.
		return protocol.NoPort
	}
	return g.parent
}
