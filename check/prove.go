package check

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/primus-election/primus/election"
)

var errPostponed = errors.New("the search has used up its allowance")

// prove proves one set-up, or finds a run that goes wrong.
//
// A relay that forgets what it has passed on might, for all that its graph tells, get the
// same message again, and that refutes claims which hold in every real run. Making what a node
// has received part of its state cures this, and leaves a single path through many elections
// on two-way links. But it also keeps states apart that are the same, so it is only given a
// short try, and only once the plain search has turned out to be large.
func prove(b *budget, code machine, setup election.Setup, options *Options, workers int) (Report, error) {
	plain := prover{system: newSystem(b, code, setup, options)}
	report, done, err := plain.round(workers)
	if done {
		return report, err
	}
	path := report.States
	if report, err = plain.finish(1, new(1<<12+4*path)); !errors.Is(err, errPostponed) {
		return report, err
	}
	recalling := prover{system: newSystem(b, code, setup, options)}
	recalling.recalls = true
	// Each sweep of the review goes over the whole path, and a ring needs one for each node.
	report, err = recalling.finish(1, new(1<<18+(256+12*int64(recalling.relaySweeps()))*path))
	// No run repeats itself here, so an endless one would be reported as over the bound.
	if wrong, ok := errors.AsType[*election.Violation](err); err == nil || ok && wrong.Property != election.OverBound {
		return report, err
	}
	return plain.finish(workers, nil)
}

// finish searches until the guesses of the reduction stand, or the allowance is used up.
func (p *prover) finish(workers int, allowance *int64) (Report, error) {
	for p.allowance = allowance; ; {
		if report, done, err := p.round(workers); done {
			return report, err
		}
	}
}

// round searches once, and reports whether that has settled the matter.
func (p *prover) round(workers int) (report Report, done bool, err error) {
	if err := p.spend(0); err != nil {
		return report, true, err
	}
	found := p.search(workers)
	report.States = found.states.Load()
	switch {
	case found.wrong != nil:
		run := p.shorten(*found.wrong)
		report.Setup, report.Steps = p.setup, electionSteps(run.trail)
		return report, true, run.violation
	case found.stopped != nil:
		return report, true, found.stopped
	case !p.options.Unreduced && !p.review():
		return report, false, nil
	case !found.cost.ends:
		return report, true, fmt.Errorf("no run ends within %d draws at each node; allow more rounds", p.options.Rounds)
	}
	return p.proof(found), true, nil
}

// proof returns the report of a search that has covered every run.
func (s *system) proof(found *pass) Report {
	report := Report{States: found.states.Load(), Setups: 1, Endings: found.endings.Load(), Fewest: found.cost.fewest, Most: found.cost.most}
	if found.outOfRounds.Load() {
		report.Rounds = s.options.Rounds
	}
	for index := range found.wins {
		if found.wins[index].Load() {
			report.Leaders = append(report.Leaders, s.setup.ID(index))
		}
	}
	return report
}

// spend counts visited states, and returns the cause if the search must stop.
func (s *system) spend(states int) error {
	return cmp.Or(s.budget.spend(int64(states)), s.work(int64(states)))
}

// work takes from the allowance, and returns errPostponed once there is none left.
func (s *system) work(amount int64) error {
	if s.allowance == nil {
		return nil
	}
	if *s.allowance -= amount; *s.allowance < 0 {
		return errPostponed
	}
	return nil
}
