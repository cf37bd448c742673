package check

import (
	"cmp"
	"slices"

	"github.com/primus-election/primus/election"
)

// counterexample is a run that goes wrong.
type counterexample struct {
	violation *election.Violation
	trail     []step
	// sudden means that the last step is what went wrong, and not the run as a whole.
	sudden bool
}

// blame returns the counterexample of the whole trail, or nil for no violation.
func (w *world) blame(violation *election.Violation) *counterexample {
	if violation == nil {
		return nil
	}
	return &counterexample{violation: violation, trail: slices.Clone(w.trail)}
}

func (s step) decides() bool { return s.outcome.to.verdict != s.from.verdict }

// tally takes the verdicts and the faults of the trail in order, up to the first that is wrong.
func (w *world) tally() (*election.Tally, *counterexample) {
	tally := election.NewTally(&w.setup)
	for i, s := range w.trail {
		if s.decides() {
			tally.Decide(s.from.node.index, s.outcome.to.verdict)
		}
		if violation := cmp.Or(tally.Violation(), s.outcome.fault()); violation != nil {
			return tally, &counterexample{violation, slices.Clone(w.trail[:i+1]), true}
		}
	}
	return tally, nil
}

// judgeSoFar judges a run that may go on.
func (w *world) judgeSoFar() *counterexample {
	if _, wrong := w.tally(); wrong != nil {
		return wrong
	}
	if wrong := w.blame(w.endless()); wrong != nil || w.options.BoundUsesStages {
		return wrong
	}
	return w.blame(w.judgeCount(w.bound))
}

// judgeEnd judges a run in which nothing more can happen, and returns its bound.
func (w *world) judgeEnd() (*counterexample, int64) {
	tally, wrong := w.tally()
	if wrong != nil {
		return wrong, 0
	}
	setup, started := w.setup, []int(nil)
	for index, l := range w.locals {
		for _, stage := range l.stages {
			tally.Stage(int(stage)).Candidates++
		}
		if l.started {
			started = append(started, index)
		}
	}
	result, err := tally.Finish()
	if err != nil {
		return w.blame(tally.Violation()), 0
	}
	if w.options.PromiseUsesInitiators {
		setup.Initiators = started
	}
	if w.options.Promise != nil {
		wrong = w.blame(w.options.Promise(&setup, result))
	}
	bound := w.bound
	if w.options.Bound != nil && w.options.BoundUsesStages {
		bound = w.options.Bound(&w.setup, result.Stages)
	}
	return cmp.Or(wrong, w.blame(w.judgeCount(bound))), bound
}

func (w *world) judgeCount(bound int64) *election.Violation {
	if w.options.Bound == nil || w.messages <= bound {
		return nil
	}
	return election.Violate(election.OverBound, "%d messages are more than the bound of %d", w.messages, bound)
}

func (s *system) overBound(messages int64) bool { return messages > s.bound && s.options.Bound != nil }

// halted reports whether a node has halted, so that the run has no true end.
func (w *world) halted() bool {
	return slices.ContainsFunc(w.locals, func(l *local) bool { return l.halted })
}
