package viewer

import (
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
)

// choice is a step that is taken after At others, in place of the schedule's.
type choice struct {
	At int `json:"at"`
	election.Step
}

// script says where a run departs from its schedule.
type script struct {
	choices []choice // by rising At
	// final ends the run with the last choice. Then verdict says what is wrong with it, in
	// case the steps do not show that.
	final   bool
	verdict *election.Violation
}

func scriptOf(trace *catalogue.Trace) script {
	s := script{final: true, verdict: trace.Violation}
	for at, step := range trace.Steps {
		s.choices = append(s.choices, choice{at, step})
	}
	return s
}

// next returns the step that follows at others, and whether it departs from the schedule. It
// uses up the choice that it returns.
func (s *script) next(stepper *sim.Stepper, at int) (step election.Step, forced, more bool) {
	scheduled, more := stepper.Next()
	if len(s.choices) == 0 || s.choices[0].At != at {
		return scheduled, false, more && !s.final
	}
	step, s.choices = s.choices[0].Step, s.choices[1:]
	return step, step.Node != scheduled.Node || step.Port != scheduled.Port || step.Overtakes != scheduled.Overtakes, true
}
