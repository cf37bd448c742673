package lease

import (
	"cmp"
	"slices"
	"time"

	"github.com/primus-election/primus"
)

// report is one member's answer to an errand.
type report struct {
	Rank
	voter, starting, standing bool
	neighbours                []Incarnation
}

func (job *errand) note(a *Answer, v *Vote, now time.Duration) {
	r := report{Rank{a.From.Name, a.From.Incarnation, v.News.Priority}, a.Lease > 0, a.Starting, v.News.Standing, a.Neighbours}
	if old := job.report(r.Incarnation); old != nil {
		*old = r
		return
	}
	if len(job.reports) == 0 {
		job.firstAt = now
	}
	job.reports = append(job.reports, r)
}

func (job *errand) report(of Incarnation) *report {
	if i := slices.IndexFunc(job.reports, func(r report) bool { return r.Incarnation == of }); i >= 0 {
		return &job.reports[i]
	}
	return nil
}

func (job *errand) heardFrom(name string) bool {
	return slices.ContainsFunc(job.reports, func(r report) bool { return r.Name == name })
}

// counted reports whether a census is over: a majority has answered, and so has every
// neighbour of those that did, or the time is up.
func (s *step) counted(e *election, job *errand) bool {
	if len(job.reports) == 0 {
		return false
	}
	missing := func(r report) bool {
		return slices.ContainsFunc(r.neighbours, func(other Incarnation) bool { return job.report(other) == nil })
	}
	return s.passed(e, job.firstAt+2*beat(s.lease)) || s.majorityOf(job.heardFrom) && !slices.ContainsFunc(job.reports, missing)
}

// members lists, by name, those that answered a census and the voters that did not. Their
// reach is seen from the leader, or else from the first that answered.
func (s *step) members(e *election, job *errand) []primus.Member {
	leader := s.sighting(e).Term.Holder
	centre := cmp.Or(job.report(leader), &job.reports[0])
	var members []primus.Member
	for _, r := range job.reports {
		m := primus.Member{Name: r.Name, Role: primus.RoleWitness, Priority: r.Priority, Voter: r.voter, Reach: primus.ReachRelayed}
		switch {
		case r.Incarnation == leader:
			m.Role = primus.RoleLeader
		case r.starting:
			m.Role = primus.RoleStarting
		case r.standing:
			m.Role = primus.RoleCandidate
		}
		if r.Incarnation == centre.Incarnation {
			m.Reach = primus.ReachSelf
		} else if slices.Contains(centre.neighbours, r.Incarnation) {
			m.Reach = primus.ReachDirect
		}
		members = append(members, m)
	}
	for _, name := range s.voters {
		if !job.heardFrom(name) {
			members = append(members, primus.Member{Name: name, Role: primus.RoleUnknown, Voter: true, Reach: primus.ReachNone})
		}
	}
	slices.SortStableFunc(members, func(a, b primus.Member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}
