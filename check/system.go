package check

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// maxOutcomes is the most ways in which the draws of one step may fall.
const maxOutcomes = 1 << 16

// system is one set-up, with all that has been learnt about its nodes.
type system struct {
	setup   election.Setup
	options *Options
	budget  *budget
	nodes   []node
	// ends holds the two ends of each link. A link carries messages one way.
	ends []ends
	// bound is the options' bound before any stage, or 0.
	bound int64
	// recalls makes what a node has received part of its state.
	recalls bool
	// allowance, if it is set, is the work that a single core may still do.
	allowance *int64
	// grown is set when a move is taken for the first time.
	grown atomic.Bool

	mu       sync.Mutex // guards what follows, and the growth of each node's graph
	machine  machine
	messages map[string]*message
	coins    coins
	key      []byte
}

type ends struct {
	from, to int
	fromPort protocol.Port
}

func newSystem(b *budget, code machine, setup election.Setup, options *Options) *system {
	network := setup.Network
	s := &system{
		setup: setup, options: options, budget: b, messages: map[string]*message{},
		nodes: make([]node, network.Nodes()), ends: make([]ends, 0, network.Ports()),
	}
	s.machine = code.fork(s.coins.draw)
	for i := range s.nodes {
		n := &s.nodes[i]
		n.index, n.inbox, n.degree = i, len(s.ends), network.Degree(i)
		n.asleep = &local{node: n, open: everyPort}
		n.locals = map[string]*local{"": n.asleep}
		for port := range n.degree {
			peer, peerPort := network.Peer(i, port)
			s.ends = append(s.ends, ends{peer, i, protocol.Port(peerPort)})
		}
	}
	for i := range setup.Starters {
		s.nodes[i].initiator = true
	}
	if options.Bound != nil {
		s.bound = options.Bound(&s.setup, nil)
	}
	return s
}

// move returns what a node does on an event, and runs the algorithm if that is not known yet.
func (s *system) move(from *local, port protocol.Port, msg *message) *move {
	if m := from.moves.find(port, msg); m != nil {
		return m
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m := from.moves.find(port, msg)
	if m == nil {
		m = &move{from: from, port: port, msg: msg}
		m.outcomes = s.outcomes(m)
		from.moves.add(m)
	}
	return m
}

func (s *system) outcomes(m *move) (outcomes []outcome) {
	if m.from.halted || m.from.awake && m.msg == nil {
		return []outcome{{to: m.from}}
	}
	for more := true; more; more = s.coins.advance() {
		if len(outcomes) == maxOutcomes {
			s.budget.stop(fmt.Errorf("the draws of one step at %s can fall in more than %d ways", s.setup.Describe(m.from.node.index), maxOutcomes))
			s.coins = coins{}
			break
		}
		outcomes = append(outcomes, s.run(m))
	}
	return outcomes
}

// run runs the algorithm for one move, with the coins as they lie.
func (s *system) run(m *move) outcome {
	n, after := m.from.node, m.from.record
	self, body := s.setup.Self(n.index, m.port), any(nil)
	waking := &self
	if after.awake {
		waking = nil
	}
	if m.msg != nil {
		body = m.msg.body
	}
	s.coins.drawn, s.coins.allowed = 0, s.options.Rounds-after.draws
	did := s.machine.step(m.from.state, waking, m.port, body)

	o := outcome{messages: int64(did.sends - len(did.notes.Announced))}
	fault := s.post(&o, n, did.sends)
	switch {
	case did.crash != nil && did.crash != outOfRounds:
		fault = election.Violate(election.Misuse, "%s panicked at %s: %v", s.setup.Describe(n.index), did.place, did.crash)
	case did.notes.Verdicts > 1 || did.notes.Verdicts > 0 && after.verdict.Role != protocol.Undecided:
		fault = election.Violate(election.Misuse, "%s gave a second verdict", s.setup.Describe(n.index))
	case did.notes.Verdicts > 0:
		after.verdict = did.notes.Resolve(self.ID)
	}
	if fault != nil || s.coins.drawn > 0 {
		o.rare = &rarity{slices.Clone(s.coins.values[:s.coins.drawn]), fault}
	}
	after.awake, after.halted, after.draws = true, fault != nil || did.crash != nil, after.draws+s.coins.drawn
	after.started = after.started || m.msg == nil && s.options.PromiseUsesInitiators
	if s.options.BoundUsesStages {
		for _, stage := range did.notes.Stages {
			after.stages += string(rune(stage))
		}
	}
	if s.recalls && m.msg != nil {
		after.heard += m.msg.digest * uint64(2*m.port+1)
	}
	o.to = s.intern(n, after)
	return o
}

// post files the sends of the last step in an outcome.
func (s *system) post(o *outcome, n *node, sends int) *election.Violation {
	o.sends = make([]send, 0, sends)
	for i := range sends {
		var port protocol.Port
		s.key, port = s.machine.appendSend(s.key[:0], i)
		peer, peerPort := s.setup.Network.Peer(n.index, int(port))
		if peer < 0 {
			return s.setup.NoSuchPort(n.index, port)
		}
		msg := s.messages[string(s.key)]
		if msg == nil {
			msg = &message{id: uint64(len(s.messages)), key: string(s.key), body: s.machine.keepSend(i)}
			if s.recalls {
				sum := sha256.Sum256(s.key)
				msg.digest = binary.LittleEndian.Uint64(sum[:])
			}
			s.messages[msg.key] = msg
		}
		o.sends = append(o.sends, send{s.nodes[peer].inbox + peerPort, msg})
	}
	return nil
}

// intern returns the one local with this record and the state after the last step.
func (s *system) intern(n *node, r record) *local {
	flags := byte(r.verdict.Role) << 2
	if r.started {
		flags |= 1
	}
	if r.halted {
		flags |= 2
	}
	s.key = binary.AppendVarint(append(s.key[:0], flags), int64(r.verdict.Leader))
	s.key = appendSized(binary.AppendUvarint(s.key, uint64(r.draws)), []byte(r.stages))
	s.key = binary.AppendUvarint(s.key, r.heard)
	if !r.halted {
		s.key = s.machine.appendState(s.key)
	}
	l := n.locals[string(s.key)]
	if l == nil {
		l = &local{node: n, id: uint64(len(n.locals)), record: r, open: everyPort}
		if !r.halted {
			l.state = s.machine.keepState()
		}
		n.locals[string(s.key)], l.core = l, l.id
		if r.heard != 0 {
			r.heard = 0
			l.core = s.intern(n, r).id
		}
	}
	return l
}
