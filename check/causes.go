package check

// Many events cannot come before a move, because they are caused by it: an announcement
// never overtakes the last answer that the leader waits for. This file works out such
// causes from the known moves of all nodes.
//
// A letter is a message on a link. Each letter has a bit in a word of its sender's, shared
// with others if there are more than 64, which only loses precision. A letter's needs say,
// for each node, what it has certainly sent by the time that the letter exists, however the
// known moves bring that about. A local's sent says what the node may have sent on its way
// there. A letter that needs more than that of its receiver cannot have been sent yet.

// maxNeeds is the most words of needs. Beyond it, anything is taken to be possible.
const maxNeeds = 1 << 24

type letter struct {
	// bit is in the sender's word, and heard in the receiver's.
	bit, heard uint64
	// needs is nil as long as no known way leads to the letter.
	needs   []uint64
	readers []*move
}

// causality is what the known moves say about the order of events.
type causality struct {
	letters map[send]*letter
	// incoming lists the letters to each node.
	incoming [][]send
	// known is false if the graphs are too large to work the needs out.
	known bool
}

func (m *move) letter() send { return send{m.link(), m.msg} }

// newCausality takes each node's locals, with the late ones first.
func (s *system) newCausality(graphs [][]*local) *causality {
	c := &causality{letters: map[send]*letter{}, incoming: make([][]send, len(graphs))}
	locals := 0
	for _, graph := range graphs {
		c.number(s, graph)
		locals += len(graph)
	}
	for _, graph := range graphs {
		c.trackSent(graph)
	}
	if c.known = (locals+len(c.letters))*len(graphs) <= maxNeeds; c.known {
		c.trackNeeds(s, graphs)
	}
	return c
}

// number gives out the bits for the letters that one node sends.
func (c *causality) number(s *system, graph []*local) {
	count := 0
	for _, o := range outcomesOf(graph) {
		for _, send := range o.sends {
			if c.letters[send] == nil {
				to := s.ends[send.link].to
				c.letters[send] = &letter{bit: 1 << (count % 64), heard: 1 << (len(c.incoming[to]) % 64)}
				c.incoming[to] = append(c.incoming[to], send)
				count++
			}
		}
	}
}

// outcomesOf yields the outcomes of the known moves from some locals, the last local first.
func outcomesOf(graph []*local) func(yield func(*move, *outcome) bool) {
	return func(yield func(*move, *outcome) bool) {
		for i := len(graph) - 1; i >= 0; i-- {
			for _, m := range graph[i].known {
				for j := range m.outcomes {
					if !yield(m, &m.outcomes[j]) {
						return
					}
				}
			}
		}
	}
}

func (c *causality) bits(o *outcome) (bits uint64) {
	for _, send := range o.sends {
		if l := c.letters[send]; l != nil {
			bits |= l.bit
		}
	}
	return bits
}

// carry adds what has been sent up to an outcome to the local after it, and reports any change.
func (c *causality) carry(m *move, o *outcome) bool {
	before := o.to.sent
	o.to.sent |= m.from.sent | c.bits(o)
	return o.to.sent != before
}

func (c *causality) trackSent(graph []*local) {
	for _, l := range graph[0].node.locals {
		l.sent = 0
	}
	for changed := true; changed; {
		changed = false
		for m, o := range outcomesOf(graph) {
			changed = c.carry(m, o) || changed
		}
	}
}

// trackNeeds follows the moves from the start, and keeps of the needs of each letter and
// each local what all ways to it have in common.
func (c *causality) trackNeeds(s *system, graphs [][]*local) {
	needs := make([][][]uint64, len(graphs))
	var queue []*move
	enqueue := func(moves []*move) {
		for _, m := range moves {
			if !m.queued {
				m.queued, queue = true, append(queue, m)
			}
		}
	}
	for index, graph := range graphs {
		n := &s.nodes[index]
		needs[index] = make([][]uint64, len(n.locals))
		needs[index][n.asleep.id] = make([]uint64, len(graphs))
		enqueue(n.asleep.known)
		for _, l := range graph {
			for _, m := range l.known {
				if read := c.letters[m.letter()]; read != nil {
					read.readers = append(read.readers, m)
				}
			}
		}
	}
	both := make([]uint64, len(graphs))
	for ; len(queue) > 0 && s.budget.Err() == nil; queue = queue[1:] {
		m := queue[0]
		m.queued = false
		index := m.from.node.index
		if !c.join(both, needs[index][m.from.id], m) {
			continue
		}
		own := both[index]
		for i := range m.outcomes {
			o := &m.outcomes[i]
			if both[index] = own | c.bits(o); narrow(&needs[index][o.to.id], both) {
				enqueue(o.to.known)
			}
			for _, send := range o.sends {
				if sent := c.letters[send]; narrow(&sent.needs, both) {
					enqueue(sent.readers)
				}
			}
		}
	}
}

// join sets both to the needs of a move's local and of its letter, if ways to both are known.
func (c *causality) join(both, local []uint64, m *move) bool {
	copy(both, local)
	if m.msg == nil || local == nil {
		return local != nil
	}
	read := c.letters[m.letter()]
	if read == nil || read.needs == nil {
		return false
	}
	for i, word := range read.needs {
		both[i] |= word
	}
	return true
}

// narrow keeps of some needs only those that another way has too, and reports any change.
func narrow(needs *[]uint64, way []uint64) (changed bool) {
	if *needs == nil {
		*needs = append(*needs, way...)
		return true
	}
	for i, word := range *needs {
		(*needs)[i], changed = word&way[i], changed || word&^way[i] != 0
	}
	return changed
}

// possible reports whether a letter can exist while its receiver is in some state.
func (c *causality) possible(s send, at *local) bool {
	if !c.known {
		return true
	}
	l := c.letters[s]
	return l != nil && l.needs != nil && l.needs[at.node.index]&^at.sent == 0
}

// openPorts returns, by the id of each local of one node, the ports on which a new message
// can arrive while the node stays there: one that it will ever read, and that is possible.
func (c *causality) openPorts(graph []*local) []uint64 {
	n := graph[0].node
	reads := make([]uint64, len(n.locals))
	for changed := true; changed; {
		changed = false
		for _, l := range graph {
			before := reads[l.id]
			for m, o := range outcomesOf([]*local{l}) {
				if reads[l.id] |= reads[o.to.id]; c.letters[m.letter()] != nil {
					reads[l.id] |= c.letters[m.letter()].heard
				}
			}
			changed = changed || reads[l.id] != before
		}
	}
	open := make([]uint64, len(n.locals))
	for _, l := range graph {
		for _, send := range c.incoming[n.index] {
			if port := portBit(send.link - n.inbox); open[l.id]&port == 0 && reads[l.id]&c.letters[send].heard != 0 && c.possible(send, l) {
				open[l.id] |= port
			}
		}
	}
	return open
}
