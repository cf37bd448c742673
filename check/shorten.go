package check

import (
	"fmt"
	"slices"
	"sync"

	"github.com/primus-election/primus/election"
)

const (
	// shortestEffort, divided by the size of the network, is how many states are searched
	// for a shortest counterexample.
	shortestEffort = 1 << 20
	// maxLoopScan is how far into a trail its first loop is looked for.
	maxLoopScan = 1 << 12
)

// shorten returns a shortest counterexample if one is found soon, and otherwise trims the
// one that it is given.
func (s *system) shorten(found counterexample) counterexample {
	if shortest := s.shortest(); shortest != nil {
		found = *shortest
	}
	// The simulator's nodes never halt, so it cannot repeat the steps of those that have.
	found.trail = slices.DeleteFunc(found.trail, func(s step) bool { return s.from.halted })
	w := s.newWorld()
	switch {
	case found.sudden:
		for _, step := range s.causes(found.trail) {
			w.take(step)
		}
		return *w.judgeSoFar()
	case found.violation.Property == election.EndlessRun:
		for _, step := range found.trail[:min(len(found.trail), maxLoopScan)] {
			w.take(step)
			if wrong := w.blame(w.endless()); wrong != nil {
				return *wrong
			}
		}
	}
	return found
}

// prefix is a trail, as a state for [Search].
type prefix struct {
	before *prefix
	last   step
	key    []byte
	wrong  *counterexample
}

func (w *world) follow(p *prefix) {
	if p.before == nil {
		w.rewind(0)
		return
	}
	w.follow(p.before)
	w.take(p.last)
}

// shortest searches breadth first and without reduction, for a while.
func (s *system) shortest() *counterexample {
	worlds := sync.Pool{New: func() any { return s.newWorld() }}
	size := len(s.nodes) + len(s.ends)
	if size > 256 {
		return nil
	}
	found := Search(s.budget, Model[*prefix, step]{
		Initial: []*prefix{{key: s.newWorld().appendKey(nil)}},
		Next: func(p *prefix, visit func(step, *prefix)) {
			w := worlds.Get().(*world)
			defer worlds.Put(w)
			w.follow(p)
			for _, m := range w.appendMoves(nil) {
				for i := range m.outcomes {
					last := step{m, &m.outcomes[i]}
					w.take(last)
					visit(last, w.extend(p))
					w.rewind(len(w.trail) - 1)
				}
			}
		},
		Key: func(key []byte, p *prefix) []byte { return append(key, p.key...) },
		Invariant: func(p *prefix) error {
			if p.wrong != nil {
				return p.wrong.violation
			}
			return nil
		},
	}, Limits{MaxStates: int64(shortestEffort / size), MaxBytes: s.options.MaxBytes, Workers: s.options.Workers})
	if found.Violation == nil {
		return nil
	}
	return found.Path[len(found.Path)-1].wrong
}

// extend returns the world's trail, judged, given the prefix before its last step.
func (w *world) extend(before *prefix) *prefix {
	p := &prefix{before: before, last: w.trail[len(w.trail)-1], key: w.appendKey(make([]byte, 0, 64))}
	if len(w.appendMoves(make([]*move, 0, 16))) == 0 && !w.halted() {
		p.wrong, _ = w.judgeEnd()
	} else {
		p.wrong = w.judgeSoFar()
	}
	if p.wrong != nil {
		p.key = nil // A loop ends in a state that has been seen, and must not be dropped for that.
	}
	return p
}

// deliveries calls visit for each step of a trail that takes a message, with the step that
// sent it and the number of older messages that it passes.
func deliveries(trail []step, visit func(i, sender, overtakes int)) {
	type letter struct {
		msg    *message
		sender int
	}
	links := map[int][]letter{}
	for i, s := range trail {
		if s.msg != nil {
			waiting := links[s.link()]
			place := slices.IndexFunc(waiting, func(l letter) bool { return l.msg == s.msg })
			visit(i, waiting[place].sender, place)
			copy(waiting[1:], waiting[:place])
			links[s.link()] = waiting[1:]
		}
		for _, send := range s.outcome.sends {
			links[send.link] = append(links[send.link], letter{send.msg, i})
		}
	}
}

// causes returns only the steps that lead up to the last one, or to the earlier verdict that
// it contradicts: the first of all, or a leader's.
func (s *system) causes(trail []step) []step {
	senders, needed := slices.Repeat([]int{-1}, len(trail)), make([]bool, len(trail))
	deliveries(trail, func(i, sender, _ int) { senders[i] = sender })
	last := trail[len(trail)-1]
	needed[len(trail)-1] = true
	if last.decides() {
		needed[slices.IndexFunc(trail, func(s step) bool { return s.decides() && s.outcome.to.verdict.Role == last.outcome.to.verdict.Role })] = true
		needed[slices.IndexFunc(trail, step.decides)] = true
	}
	var kept []step
	involved := make([]bool, len(s.nodes))
	for i, step := range slices.Backward(trail) {
		if index := step.from.node.index; needed[i] || involved[index] {
			kept, involved[index] = append(kept, step), true
			if senders[i] >= 0 {
				needed[senders[i]] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// steps returns a trail in the form that the simulator repeats.
func electionSteps(trail []step) []election.Step {
	steps := make([]election.Step, len(trail))
	for i, step := range trail {
		steps[i] = election.Step{Node: step.from.node.index, Port: step.port}
		if rare := step.outcome.rare; rare != nil {
			steps[i].Draws = rare.draws
		}
	}
	deliveries(trail, func(i, _, overtakes int) { steps[i].Overtakes = overtakes })
	return steps
}

func stepsInWords(count int) string {
	if count == 1 {
		return "step"
	}
	return fmt.Sprint(count, " steps")
}
