package catalogue

import (
	"cmp"
	"math"
	"slices"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
)

// promised returns the ID that must win, as the user knows it, or false if the algorithm
// promises no particular one.
func (e Entry) promised(setup *election.Setup) (protocol.ID, bool) {
	field := *setup
	switch e.Winner {
	case BestID:
		field.Initiators = nil
	case BestInitiator:
	default:
		return 0, false
	}
	best := protocol.NoID
	for node := range field.Starters {
		best = min(best, setup.Translate(setup.ID(node)))
	}
	return setup.Translate(best), true
}

// Judge holds a result to the algorithm's own promises, its winner and its bound, and returns
// nil if it keeps them. The set-up's initiators must be the nodes that did wake by themselves:
// see [Started].
func (e Entry) Judge(setup *election.Setup, result election.Result) *election.Violation {
	return e.judge(setup, result, e.Bound(setup, result.Stages))
}

func (e Entry) judge(setup *election.Setup, result election.Result, bound int64) *election.Violation {
	leader := result.LeaderNode
	promised, particular := e.promised(setup)
	switch {
	case leader >= 0 && particular && result.Leader != promised:
		return election.Violate(election.WrongWinner, "%s leads, but %s is %d", setup.Describe(leader), e.Winner, promised)
	case leader >= 0 && e.Winner == SomeInitiator && setup.Initiators != nil && !slices.Contains(setup.Initiators, leader):
		return election.Violate(election.WrongWinner, "%s leads, but is no initiator", setup.Describe(leader))
	case result.Messages > bound:
		return election.Violate(election.OverBound, "%d messages are more than %s = %d", result.Messages, e.Formula, bound)
	}
	return nil
}

// Started returns the nodes that woke by themselves in these steps. A late initiator that a
// message woke first is not among them.
func Started(steps []election.Step) []int {
	nodes := []int{}
	for _, step := range steps {
		if step.Port == protocol.NoPort {
			nodes = append(nodes, step.Node)
		}
	}
	return nodes
}

// patience returns the number of messages past which a run is taken to be endless. It leaves
// room for announcements on every link, and for a long streak of bad luck. A lower limit that
// is set already stays.
func (r *Run) patience() int64 {
	factor := 2.0
	if r.Entry.Randomised {
		factor = 64
	}
	patience := capped(factor * (float64(r.Entry.Bound(&r.Setup, nil)) + float64(r.Setup.Network.Ports()) + 64))
	return min(patience, cmp.Or(r.Options.MaxMessages, patience))
}

// capped converts a count that may be beyond any run.
func capped(count float64) int64 { return int64(math.Min(count, 1<<62)) }
