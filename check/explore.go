package check

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/primus-election/primus/protocol"
)

const (
	// soloStates is how many states a search remembers before it calls in the other cores.
	soloStates = 1 << 12
	// maxChoices is the most choices in one run, and keeps the search within its stack.
	maxChoices = 1 << 19
)

// pass is one depth-first search. Each core walks from the start in an order of its own,
// and they share the states that they have finished.
type pass struct {
	finished, ended *table
	states, endings atomic.Int64
	outOfRounds     atomic.Bool
	// wins says for each node whether it leads at some end.
	wins    []atomic.Bool
	helpers sync.WaitGroup

	// The first walker to come to an end sets over, and one of the fields after it.
	over    atomic.Bool
	cost    cost
	wrong   *counterexample
	stopped error
}

func (s *system) search(workers int) *pass {
	p := &pass{finished: newTable(), ended: newTable(), wins: make([]atomic.Bool, len(s.nodes))}
	(&walker{world: s.newWorld(), pass: p, idle: workers - 1}).walk()
	p.helpers.Wait()
	return p
}

// cost sums up the runs from one state to their ends, by the messages still to be sent.
type cost struct {
	// ends is false if every run goes beyond the limit on draws.
	ends         bool
	fewest, most int64
	// strain is like most, but less what the stages of a run add to its bound.
	strain int64
}

// include adds the runs from a state that so many messages lead to.
func (c *cost) include(later cost, messages int64) {
	later = cost{later.ends, later.fewest + messages, later.most + messages, later.strain + messages}
	switch {
	case !c.ends:
		*c = later
	case later.ends:
		*c = cost{true, min(c.fewest, later.fewest), max(c.most, later.most), max(c.strain, later.strain)}
	}
}

func (c cost) appendTo(value []byte) []byte {
	if !c.ends {
		return value
	}
	return binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(value, c.fewest), c.most), c.strain)
}

func readCost(value []byte) cost {
	fewest, a := binary.Varint(value)
	most, b := binary.Varint(value[a:])
	strain, _ := binary.Varint(value[a+b:])
	return cost{len(value) > 0, fewest, most, strain}
}

// walker is one core's part in a pass.
type walker struct {
	*world
	*pass
	chooser chooser
	// shuffle varies the order of a helper's choices. The first walker has none, and counts
	// the cores that it has not called in yet.
	shuffle          *rand.Rand
	idle, remembered int

	// touched holds the nodes that may have a lone move.
	touched []int
	// keys and choices are stacks, with an entry for each choice on the trail.
	keys    []byte
	choices []*move
	depth   int

	unspent, lookedAt int
}

func (w *walker) walk() {
	for index := range w.locals {
		w.touched = append(w.touched, len(w.locals)-1-index)
	}
	total, passed := w.descend(0)
	if w.end() {
		w.cost = total
		w.states.Add(passed)
		w.stopped = w.spend(w.unspent + 1)
	}
}

// end reports whether this walker is the first to come to an end.
func (w *walker) end() bool { return !w.over.Swap(true) }

// descend follows lone moves up to the next choice, explores that, and rewinds the trail to
// a length. It returns the cost from there, and the number of states passed on the way.
func (w *walker) descend(length int) (total cost, passed int64) {
	for len(w.touched) > 0 && !w.options.Unreduced && !w.over.Load() {
		index := w.touched[len(w.touched)-1]
		w.touched = w.touched[:len(w.touched)-1]
		if m := w.loneMove(index); m != nil {
			w.advance(step{m, &m.outcomes[0]})
			passed++
		}
	}
	w.touched = w.touched[:0]
	if w.over.Load() {
		return cost{}, 0
	}
	later, messages := w.explore(), w.messages
	w.rewind(length)
	total.include(later, messages-w.messages)
	return total, passed
}

// explore returns the cost from a state that has no lone move.
func (w *walker) explore() (total cost) {
	keyAt, choicesAt := len(w.keys), len(w.choices)
	w.keys = w.appendKey(w.keys)
	if value, ok := w.finished.get(w.keys[keyAt:]); ok {
		// If a run from here is too costly after this trail, go on and find it.
		if total = readCost(value); !total.ends || !w.overBound(w.messages+total.strain) {
			w.keys = w.keys[:keyAt]
			return total
		}
	}
	if w.options.Unreduced {
		w.choices = w.appendMoves(w.choices)
	} else {
		w.choices = w.chooser.appendChoice(w.choices, w.world)
	}
	choices, passed := w.choices[choicesAt:], int64(0)
	if len(choices) == 0 {
		total = w.conclude()
	} else {
		total, passed = w.tryEach(choices)
	}
	var value [3 * binary.MaxVarintLen64]byte
	if !w.over.Load() {
		w.remember(w.keys[keyAt:], total.appendTo(value[:0]), passed)
	}
	w.keys, w.choices = w.keys[:keyAt], w.choices[:choicesAt]
	return total
}

func (w *walker) tryEach(choices []*move) (total cost, passed int64) {
	if w.shuffle != nil {
		w.shuffle.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	}
	w.depth++
	for _, m := range choices {
		for i := 0; i < len(m.outcomes) && !w.over.Load(); i++ {
			length := len(w.trail)
			w.advance(step{m, &m.outcomes[i]})
			later, more := w.descend(length)
			total.include(later, 0)
			passed += more
		}
	}
	w.depth--
	return total, passed
}

// remember records a finished state. Only the first walker to finish it counts it, with the
// states passed after it, so the counts do not depend on the cores.
func (w *walker) remember(key, value []byte, passed int64) {
	if !w.finished.add(key, value) {
		return
	}
	w.states.Add(1 + passed)
	if w.remembered++; w.remembered == soloStates {
		for seed := range uint64(w.idle) {
			helper := &walker{world: w.newWorld(), pass: w.pass, shuffle: rand.New(rand.NewPCG(seed, 0))}
			w.helpers.Go(helper.walk)
		}
	}
}

// advance takes a step, and ends the pass if the run has gone wrong or a limit is reached.
func (w *walker) advance(s step) {
	w.take(s)
	n := s.from.node
	if !s.taken.Load() {
		s.taken.Store(true)
		w.grown.Store(true)
	}
	w.touched = append(w.touched, n.index)
	for _, send := range s.outcome.sends {
		w.touched = append(w.touched, w.ends[send.link].to)
	}
	overBound := w.overBound(w.messages) && !w.options.BoundUsesStages
	if s.outcome.fault() != nil || overBound || len(w.trail) > 2*w.lookedAt+64 || w.depth > maxChoices {
		w.inspect()
	}
	if w.unspent++; w.unspent == 256 {
		w.unspent = 0
		w.stop(w.spend(256))
	}
}

// inspect judges a run that has not ended. It is called each time that the trail has doubled,
// which is all that it takes to find a cycle, since a walker goes round one until stopped.
func (w *walker) inspect() {
	w.lookedAt = len(w.trail)
	if w.fail(w.judgeSoFar()) {
		return
	}
	patience := 1<<17 + 16*int64(len(w.nodes))*int64(len(w.links)) + 2*min(w.bound, 1<<40)
	if int64(len(w.trail)) > patience || w.depth > maxChoices {
		w.stop(fmt.Errorf("a run is still going after %d steps, without ever repeating itself", len(w.trail)))
	}
}

// conclude judges a run that has ended.
func (w *walker) conclude() cost {
	if w.halted() {
		w.outOfRounds.Store(true)
		w.fail(w.judgeSoFar())
		return cost{}
	}
	var key []byte
	for index, l := range w.locals {
		key = binary.AppendUvarint(key, l.core)
		if l.verdict.Role == protocol.Leader {
			w.wins[index].Store(true)
		}
	}
	if w.ended.add(key, nil) {
		w.endings.Add(1)
	}
	wrong, bound := w.judgeEnd()
	w.fail(wrong)
	return cost{ends: true, strain: w.bound - bound}
}

func (w *walker) fail(wrong *counterexample) bool {
	if wrong != nil && w.end() {
		w.wrong = wrong
		w.states.Add(int64(len(w.trail)))
	}
	return wrong != nil
}

func (w *walker) stop(cause error) {
	if cause != nil && w.end() {
		w.stopped = cause
	}
}
