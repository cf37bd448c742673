package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/primus-election/primus/protocol"
)

// claim is the guess that a move commutes with all that can come before it at its node.
type claim struct {
	// sweep is the last one in which the claim was tested.
	sweep   int32
	refuted bool
	// inGraph is set for a move in its local's known list.
	inGraph bool
	// swapping is set while a claim is being followed past this move.
	swapping bool
	// queued is set while the move waits in [causality.trackNeeds].
	queued bool
}

// maxSweeps is when a node's graph is taken to grow without end, and its claims are given up.
const maxSweeps = 64

// maxRelayNodes is the largest network that gets [prover.relaySweeps], whose cost is cubic.
const maxRelayNodes = 512

// prover tests the guesses of the reduction, one node at a time, while no search is running.
//
// A move e that leads from s to t keeps its claim if, for each known move f from t that
// could have come first (see causes.go): f and then e, from s, does what e and then f does;
// and e keeps its claim in the state after f. Those two moves become known as well, for the
// search has skipped them, and other claims must hold against them. Some known moves are in
// no real run, which can only refute more.
type prover struct {
	*system
	sweep  int32
	causes *causality
	// doubted is set once a claim has failed. Until then the search has no use for open ports.
	doubted bool
	// tested and skipped belong to the claim in hand, and count only if it holds.
	tested, skipped []*move
	early, late     []send
}

// review brings the guesses up to date with the moves taken, and reports whether all that
// a search may have relied on still stand.
func (p *prover) review() bool {
	if !p.grown.Swap(false) {
		return true
	}
	claims := make([][]*move, len(p.nodes))
	for i := range p.nodes {
		claims[i] = p.gather(&p.nodes[i])
	}
	for round, grew := 0, true; grew; round++ {
		p.sweep, p.causes, grew = p.sweep+1, nil, false
		for i := range claims {
			grew = p.test(claims[i], round >= maxSweeps+p.relaySweeps()) || grew
		}
	}
	stand := !slices.ContainsFunc(slices.Concat(claims...), func(m *move) bool { return m.refuted })
	p.doubted = p.doubted || !stand
	return p.budget.Err() == nil && (!p.doubted || p.openPorts()) && stand
}

// relaySweeps returns the further sweeps allowed to nodes that recall. What a skipped move
// sends becomes known to one more relay in each sweep, and may have to pass them all.
func (p *prover) relaySweeps() int {
	if !p.recalls || len(p.nodes) > maxRelayNodes {
		return 0
	}
	return len(p.nodes)
}

// openPorts works out where messages can arrive, and reports whether the ports that were
// taken to be closed still are.
func (p *prover) openPorts() bool {
	stand := true
	for i := range p.nodes {
		graph := p.nodes[i].reachable()
		open := p.causality().openPorts(graph)
		for _, l := range graph {
			l.open, stand = open[l.id], stand && open[l.id]&^l.open == 0
		}
	}
	return stand
}

// causality returns that of the graphs as they were when it was first wanted in this sweep.
func (p *prover) causality() *causality {
	if p.causes == nil {
		graphs := make([][]*local, len(p.nodes))
		for i := range p.nodes {
			graphs[i] = p.nodes[i].reachable()
		}
		p.causes = p.newCausality(graphs)
	}
	return p.causes
}

// gather resets a node's graph to the moves taken, and returns those with a claim, the late
// ones first. Their order is fixed by their contents, so the cores cannot change the result.
func (p *prover) gather(n *node) (claims []*move) {
	for _, l := range n.locals {
		l.known = l.known[:0]
		for m := range l.moves.all {
			if m.inGraph = m.taken.Load(); m.inGraph {
				l.known = append(l.known, m)
			}
		}
		slices.SortFunc(l.known, func(a, b *move) int {
			if a.port != b.port {
				return cmp.Compare(a.port, b.port)
			}
			return strings.Compare(a.msg.key, b.msg.key)
		})
	}
	for _, l := range n.reachable() {
		for _, m := range l.known {
			if !m.refuted {
				claims = append(claims, m)
			}
		}
	}
	return claims
}

// reachable returns the locals of a node's graph, each after those that it leads to, cycles aside.
func (n *node) reachable() (order []*local) {
	seen := make([]bool, len(n.locals))
	var visit func(*local)
	visit = func(l *local) {
		seen[l.id] = true
		for _, m := range l.known {
			for i := range m.outcomes {
				if to := m.outcomes[i].to; !seen[to.id] {
					visit(to)
				}
			}
		}
		order = append(order, l)
	}
	visit(n.asleep)
	return order
}

// test tests the claims of one node, and reports whether its graph grew. If it does so on
// the last chance, they are all given up.
func (p *prover) test(claims []*move, lastChance bool) (grew bool) {
	for _, e := range claims {
		grew = p.attempt(e) || grew
	}
	for _, e := range claims {
		e.refuted = e.refuted || grew && lastChance
	}
	return grew
}

// attempt tests one claim, and reports whether the graph grew by it.
func (p *prover) attempt(e *move) (grew bool) {
	p.tested, p.skipped = p.tested[:0], p.skipped[:0]
	if !p.holds(e) {
		for _, m := range p.tested {
			m.sweep = 0
		}
		return false
	}
	for _, m := range p.skipped {
		if !m.inGraph {
			m.inGraph, m.from.known, grew = true, append(m.from.known, m), true
		}
	}
	return grew
}

func (p *prover) holds(e *move) bool {
	if e.refuted || e.sweep == p.sweep || e.msg == nil && e.from.awake { // A late start does nothing.
		return !e.refuted
	}
	e.sweep, p.tested = p.sweep, append(p.tested, e)
	abandoned := p.budget.Err() != nil || p.recalls && p.work(4) != nil
	e.refuted = abandoned || !p.eachRival(e, p.swaps) || !p.eachRival(e, p.holdsAfter)
	return !e.refuted
}

// eachRival reports whether test passes for e and each event that could come before it.
func (p *prover) eachRival(e *move, test func(e, rival *move) bool) bool {
	if e.msg != nil && !e.from.awake && e.from.node.initiator && !test(e, p.move(e.from, protocol.NoPort, nil)) {
		return false
	}
	for i := range e.outcomes {
		for _, f := range e.outcomes[i].to.known {
			overtakes := f.port != e.port || p.options.Unordered && f.msg != e.msg
			if !overtakes || f.msg == nil {
				continue
			}
			// A start is not worth the causes: on a one-way ring nothing else has a rival.
			if (e.msg == nil || p.causality().possible(f.letter(), e.from)) && !test(e, f) {
				return false
			}
		}
	}
	return true
}

// swaps reports whether all that the rival and then e can do, e and then the rival can do too.
func (p *prover) swaps(e, rival *move) bool {
	first := p.move(e.from, rival.port, rival.msg)
	for i := range first.outcomes {
		a := &first.outcomes[i]
		second := p.move(a.to, e.port, e.msg)
		for j := range second.outcomes {
			if b := &second.outcomes[j]; a.fault() != nil || b.fault() != nil || !p.matches(e, rival, a, b) {
				return false
			}
		}
	}
	return true
}

// matches reports whether e and then the rival can do what the outcomes a and then b do.
func (p *prover) matches(e, rival *move, a, b *outcome) bool {
	for i := range e.outcomes {
		c := &e.outcomes[i]
		second := p.move(c.to, rival.port, rival.msg)
		for j := range second.outcomes {
			d := &second.outcomes[j]
			if d.to != b.to || c.messages+d.messages != a.messages+b.messages {
				continue
			}
			p.early, p.late = append(append(p.early[:0], c.sends...), d.sends...), append(append(p.late[:0], a.sends...), b.sends...)
			if slices.Equal(p.early, p.late) || slices.Equal(p.byLink(p.early), p.byLink(p.late)) {
				return true
			}
		}
	}
	return false
}

// byLink sorts sends, and keeps only that of their order which a receiver can see.
func (p *prover) byLink(sends []send) []send {
	slices.SortStableFunc(sends, func(a, b send) int {
		if a.link == b.link && p.options.Unordered {
			return cmp.Compare(a.msg.id, b.msg.id)
		}
		return cmp.Compare(a.link, b.link)
	})
	return sends
}

// holdsAfter reports whether e keeps its claim once the rival has come first.
func (p *prover) holdsAfter(e, rival *move) bool {
	first := p.move(e.from, rival.port, rival.msg)
	p.skip(first)
	again := rival.swapping
	rival.swapping = true
	defer func() { rival.swapping = again }()
	for i := range first.outcomes {
		if e.msg != nil {
			p.causality().carry(first, &first.outcomes[i])
		}
		second := p.move(first.outcomes[i].to, e.port, e.msg)
		p.skip(second)
		// A rival may come round for ever: one that is dropped after e, but queued before it.
		if again && second.sweep != p.sweep && !second.taken.Load() || !p.holds(second) {
			return false
		}
	}
	return true
}

func (p *prover) skip(m *move) {
	if !m.inGraph {
		p.skipped = append(p.skipped, m)
	}
}
