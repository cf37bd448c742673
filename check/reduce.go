package check

// Partial-order reduction.
//
// Steps at different nodes commute, so most schedules differ only in ways that no node can
// see. In each state the search therefore tries only a persistent set of moves: one such
// that every run from here to an end can be reordered to begin with a move of the set, and
// still sends the same messages and has the same end. It knows two kinds.
//
//  1. One move that commutes with all that can reach its node before it: in whichever
//     order the node handles them, it ends in the same state and has sent the same on each
//     link. On a one-way FIFO ring nothing can come first, so there is a single path.
//     Elsewhere this covers stale messages, counted answers and plain relaying.
//  2. All moves of a set of nodes to which no other node can give a new move: each link
//     into the set keeps order and holds a message already, or can bring nothing until its
//     receiver has moved.
//
// Both speak of the future, which the checker is not told. So it guesses, searches, and then
// tests the guesses against the graph G of each node's moves that the search has made (see
// commute.go). If one was wrong it searches again; guesses only ever get weaker.
//
// That is sound although G comes from the reduced search. The claim is that, from any state
// of a search that has ended, every run makes only moves in G, and can be reordered (and
// extended, if it has not ended) to one that the search has followed. The search found no
// endless run, so use induction from the ends backwards, and within that on the length of
// the run. Let the run be w·f, the claim hold for w, and e be a chosen move. If w contains
// a chosen move it can be brought to the front, and the rest is a run from a later state.
// If not, e·w·f is a run too, so its moves are in G, by the claim for the state after e.
// And since w is in G, the causes worked out from G (see causes.go) hold for all that w sends.
//
//  1. So f was among the moves that e was tested against, in the state that w leads to; the
//     test put f into G there, and showed that w·f·e and e·w·f are the same.
//  2. So f is no new move of the set: G would show that its node reads that message sooner
//     or later, and that it can exist now, and the port would count as open.
//
// Every end is thus reached, with every count of messages, and no run is longer than the
// longest one followed. A verdict or a fault stays in its node's state for good, so whatever
// goes wrong on the way is still there at the end, where it is judged.

const everyPort = ^uint64(0)

func portBit(port int) uint64 { return 1 << (uint(port) % 64) }

// loneMove returns a move of the first kind at one node that has a single outcome, or nil.
func (w *world) loneMove(index int) (lone *move) {
	w.movesAt(index, func(m *move) bool {
		if !m.refuted && len(m.outcomes) == 1 {
			lone = m
		}
		return lone == nil
	})
	return lone
}

// chooser finds persistent sets, and keeps its memory from one state to the next.
type chooser struct {
	moves []*move
	// first says where each node's moves begin, and has one more entry for their end.
	first []int
	// seed is, for each node, one more than the last node whose set it has joined.
	seed         []int
	trial, least []int
}

// appendChoice appends the smallest persistent set that it finds.
func (c *chooser) appendChoice(choice []*move, w *world) []*move {
	c.moves, c.first, c.seed = c.moves[:0], c.first[:0], c.seed[:0]
	for index := range w.locals {
		c.first, c.seed = append(c.first, len(c.moves)), append(c.seed, 0)
		c.moves = w.appendMovesAt(c.moves, index)
	}
	c.first = append(c.first, len(c.moves))
	for _, m := range c.moves {
		if !m.refuted {
			return append(choice, m)
		}
	}
	fewest := len(c.moves)
	for index := range w.locals {
		if count := c.enclose(w, index, fewest); count < fewest {
			fewest, c.least, c.trial = count, c.trial, c.least
		}
	}
	if fewest == len(c.moves) {
		return append(choice, c.moves...)
	}
	for _, index := range c.least {
		choice = append(choice, c.at(index)...)
	}
	return choice
}

func (c *chooser) at(index int) []*move { return c.moves[c.first[index]:c.first[index+1]] }

// enclose makes trial the least set of the second kind around a node, and returns the number
// of its moves. It returns limit for a set that is of no use.
func (c *chooser) enclose(w *world, seed, limit int) int {
	count := len(c.at(seed))
	if count == 0 {
		return limit
	}
	c.trial, c.seed[seed] = append(c.trial[:0], seed), seed+1
	for i := 0; i < len(c.trial) && count < limit; i++ {
		n := &w.nodes[c.trial[i]]
		for link := n.inbox; link < n.inbox+n.degree; link++ {
			from := w.ends[link].from
			blocked := !w.options.Unordered && len(w.links[link].waiting()) > 0
			if blocked || c.seed[from] == seed+1 || w.locals[n.index].open&portBit(link-n.inbox) == 0 {
				continue
			}
			if from < seed && len(c.at(from)) > 0 {
				return limit // This set would contain one that has been tried.
			}
			c.trial, c.seed[from], count = append(c.trial, from), seed+1, count+len(c.at(from))
		}
	}
	return min(count, limit)
}
