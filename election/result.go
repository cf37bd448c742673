package election

import (
	"fmt"

	"github.com/primus-election/primus/protocol"
)

// Result is how an election ended. Its IDs are as the user knows them.
type Result struct {
	// Leader is the winner's ID, and LeaderNode its number, or -1 if there is none.
	Leader     protocol.ID
	LeaderNode int
	// Stuck means that every node proved that no leader can be chosen.
	Stuck bool
	// Messages counts the election proper, and Announcements the spreading of its result.
	Messages, Announcements int64
	// Time is the tick at which the last message arrived, in a simulation.
	Time int64
	// Stages is filled for a [protocol.Staged] algorithm.
	Stages []Stage
	// Tree holds the links that a [protocol.Spanning] algorithm leaves, as child and parent.
	Tree [][2]int32
	// Inputs holds what the leader of a [protocol.Collector] algorithm has collected.
	Inputs map[protocol.ID]string
}

// Stage is one stage of an election. Stage 0, where there is one, is the set-up.
type Stage struct {
	Stage      int   `json:"stage"`
	Candidates int64 `json:"candidates"`
	Survivors  int64 `json:"survivors"`
	Messages   int64 `json:"messages"`
}

// Violation is an election that went wrong.
type Violation struct {
	// Property names what was broken.
	Property Property `json:"property"`
	// Detail tells it in a sentence.
	Detail string `json:"detail"`
}

func (v *Violation) Error() string { return string(v.Property) + ": " + v.Detail }

// Property is a way in which an election can go wrong.
type Property string

// The violations.
const (
	TwoLeaders   Property = "two leaders"
	NoLeader     Property = "no leader"
	Disagreement Property = "disagreement"
	WrongWinner  Property = "wrong winner"
	Deadlock     Property = "deadlock"
	EndlessRun   Property = "endless run"
	OverBound    Property = "over the bound"
	// Misuse is a breach of the contract: a second verdict, or a port that does not exist.
	Misuse Property = "misuse"
)

// Violate returns a violation with its detail formatted.
func Violate(property Property, format string, args ...any) *Violation {
	return &Violation{property, fmt.Sprintf(format, args...)}
}

// Describe names a node for a message to the user.
func (s *Setup) Describe(node int) string {
	if s.Network.Names != nil {
		return fmt.Sprintf("node %q (ID %d)", s.Network.Names[node], s.ID(node))
	}
	return fmt.Sprintf("node %d (ID %d)", node, s.ID(node))
}

// NoSuchPort returns the violation of a node that sent on a port that it does not have.
func (s *Setup) NoSuchPort(node int, port protocol.Port) *Violation {
	return Violate(Misuse, "%s sent on port %d, but has %d ports", s.Describe(node), port, s.Network.Degree(node))
}

// CollectByProducts fills in the tree and the inputs from the nodes' last states, each a
// pointer to an algorithm's struct.
func (r *Result) CollectByProducts(s *Setup, state func(node int) any) {
	if _, ok := state(0).(protocol.Spanning); ok {
		r.Tree = s.Tree(func(node int) protocol.Port { return state(node).(protocol.Spanning).Parent() })
	}
	if collector, ok := state(max(r.LeaderNode, 0)).(protocol.Collector); ok {
		r.Inputs = map[protocol.ID]string{}
		for id, input := range collector.Inputs() {
			r.Inputs[s.Translate(id)] = input
		}
	}
}

// Tree returns the links from each node to its parent. Where two nodes are each other's
// parent, the one with the lower number is taken as the root.
func (s *Setup) Tree(parent func(node int) protocol.Port) [][2]int32 {
	tree := make([][2]int32, 0, s.Network.Nodes()-1)
	for node := range s.Network.Nodes() {
		peer, back := s.Network.Peer(node, int(parent(node)))
		if peer >= 0 && (peer < node || parent(peer) != protocol.Port(back)) {
			tree = append(tree, [2]int32{int32(node), int32(peer)})
		}
	}
	return tree
}
