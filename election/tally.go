package election

import "github.com/primus-election/primus/protocol"

// Tally counts and judges one run as a driver reports it. It keeps one byte a node.
type Tally struct {
	setup     *Setup
	roles     []protocol.Role
	decided   int
	first     protocol.Verdict // all others must agree with it
	firstNode int
	result    Result
	violation *Violation
}

// NewTally returns the tally of a run that has not begun.
func NewTally(setup *Setup) *Tally {
	return &Tally{setup: setup, roles: make([]protocol.Role, setup.Network.Nodes()), result: Result{LeaderNode: -1}}
}

// Count adds messages of the election proper, and announcements.
func (t *Tally) Count(messages, announcements int64) {
	t.result.Messages += messages
	t.result.Announcements += announcements
}

// Stage returns the counts of a stage, to be added to. Survivors is worked out at the end.
func (t *Tally) Stage(stage int) *Stage {
	for len(t.result.Stages) <= stage {
		t.result.Stages = append(t.result.Stages, Stage{Stage: len(t.result.Stages)})
	}
	return &t.result.Stages[stage]
}

// Note takes the stages and the verdict from the notes of a node's step.
func (t *Tally) Note(node int, notes *protocol.Notes) {
	for _, stage := range notes.Stages {
		t.Stage(stage).Candidates++
	}
	for range notes.Verdicts {
		t.Decide(node, notes.Resolve(t.setup.Translate(t.setup.ID(node))))
	}
}

// Decide takes a node's verdict, with the leader's ID as algorithms see it.
func (t *Tally) Decide(node int, v protocol.Verdict) {
	s := t.setup
	if t.roles[node] != protocol.Undecided {
		t.Fail(Violate(Misuse, "%s gave a second verdict", s.Describe(node)))
		return
	}
	t.roles[node] = v.Role
	if t.decided++; t.decided == 1 {
		t.first, t.firstNode = v, node
	}
	if v.Role == protocol.Leader && t.result.LeaderNode >= 0 {
		t.Fail(Violate(TwoLeaders, "%s and %s both lead", s.Describe(t.result.LeaderNode), s.Describe(node)))
		return
	}
	if v.Role == protocol.Leader {
		t.result.LeaderNode, t.result.Leader = node, s.ID(node)
	}
	stuck := v.Role == protocol.Stuck
	switch {
	case stuck != (t.first.Role == protocol.Stuck):
		t.Fail(Violate(Disagreement, "only one of %s and %s holds that there is a leader", s.Describe(t.firstNode), s.Describe(node)))
	case !stuck && v.Leader != t.first.Leader:
		t.Fail(Violate(Disagreement, "%s holds that ID %d leads, but %s holds that ID %d does",
			s.Describe(t.firstNode), s.Translate(t.first.Leader), s.Describe(node), s.Translate(v.Leader)))
	}
}

// Role returns a node's role so far.
func (t *Tally) Role(node int) protocol.Role { return t.roles[node] }

// Fail records a violation, unless there is one already.
func (t *Tally) Fail(v *Violation) {
	if t.violation == nil {
		t.violation = v
	}
}

// Violation returns the first thing that went wrong so far, or nil.
func (t *Tally) Violation() *Violation { return t.violation }

// SoFar returns the counts of a run that may still be going on.
func (t *Tally) SoFar() Result {
	r := t.result
	r.Stages = nil
	for i, stage := range t.result.Stages {
		switch {
		case i == 0 && stage.Messages == 0:
			continue
		case i+1 < len(t.result.Stages):
			stage.Survivors = t.result.Stages[i+1].Candidates
		case r.LeaderNode >= 0:
			stage.Survivors = 1
		}
		if i == 0 {
			stage.Candidates = stage.Survivors // Set-up eliminates nobody.
		}
		r.Stages = append(r.Stages, stage)
	}
	return r
}

// Finish judges a run in which no message is left. The error is a [*Violation], and the
// counts are good even then.
func (t *Tally) Finish() (Result, error) {
	r := t.SoFar()
	switch {
	case t.violation != nil:
	case t.decided < len(t.roles):
		node := 0
		for t.roles[node] != protocol.Undecided {
			node++
		}
		t.Fail(Violate(Deadlock, "no message is left, but %d of %d nodes have no verdict, among them %s",
			len(t.roles)-t.decided, len(t.roles), t.setup.Describe(node)))
	case t.first.Role == protocol.Stuck:
		r.Stuck = true
	case r.LeaderNode < 0:
		t.Fail(Violate(NoLeader, "every node ended as defeated"))
	}
	if t.violation != nil {
		return r, t.violation
	}
	return r, nil
}
