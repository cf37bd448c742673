package lease

import (
	"fmt"
	"slices"
	"time"

	"github.com/primus-election/primus"
)

type errandKind uint8

const (
	release errandKind = iota
	handover
	census
	lookout // finds the first leader to show to a watcher
)

// errand is a command that is repeated until enough nodes have answered it.
type errand struct {
	kind   errandKind
	id     uint64
	term   Term // to release, or to plead with
	heir   string
	done   bool
	denied bool // the leader knows no such heir

	began   time.Duration
	round   uint64 // answers to earlier rounds do not count
	sendAt  time.Duration
	firstAt time.Duration // of the reports
	reports []report
}

func isLookout(job errand) bool { return job.kind == lookout }

func (s *step) begin(e *election, job errand) {
	job.began, job.round = s.now, s.waves.round+1
	e.errands = append(e.errands, job)
}

func (s *step) runErrands(e *election) {
	kept := e.errands[:0]
	for _, job := range e.errands {
		if !s.finish(e, &job) {
			s.repeat(e, &job)
			kept = append(kept, job)
		}
	}
	clear(e.errands[len(kept):])
	e.errands = kept
}

func (s *step) repeat(e *election, job *errand) {
	if !s.passed(e, job.sendAt) {
		return
	}
	switch {
	case job.kind == release:
		it := s.say(e, OpRelease)
		if job.term != e.ended {
			it.News.Ended, it.News.Heir = job.term, ""
		}
		if job.term.Holder == s.self {
			it.Succession = s.succession(e)
		}
		// The news that a job is done takes every path, in case this process exits at once.
		s.waves.flood = s.waves.flood || job.done && job.sendAt == 0
	case job.term.Token > 0:
		it := s.say(e, OpPlead)
		it.Token, it.Heir = job.term.Token, job.heir
	default:
		s.say(e, OpCensus)
	}
	job.sendAt = s.now + s.pause(min(max(stagger(s.lease), s.now-job.began), beat(s.lease)))
	s.passed(e, job.sendAt)
}

func (s *step) countForErrand(job *errand, a *Answer, v *Vote) {
	switch {
	case a.Round < job.round:
	case job.kind == release:
		if v.Op == OpRelease {
			job.note(a, v, s.now)
		}
	case v.Op == OpCensus:
		job.note(a, v, s.now)
	case v.Op == OpPlead && v.Token == job.term.Token && v.Verdict == NoHeir:
		// A candidate that has only just stood is known to the leader within a beat.
		job.denied = s.now >= job.began+beat(s.lease)
	}
}

// finish reports whether an errand is over, and if so tells the driver.
func (s *step) finish(e *election, job *errand) bool {
	result := Event{Kind: Finished, Election: e.name, ID: job.id}
	over := false
	switch job.kind {
	case release:
		over, result.Reason = s.released(e, job)
	case handover:
		over, result.Reason = s.handedOver(e, job)
		result.Status.Leader = s.currentLeader(e)
	case census:
		if over = s.counted(e, job); over {
			result.Status = primus.Status{Leader: s.currentLeader(e), Members: s.members(e, job)}
		}
	case lookout:
		if over = e.leader.until > s.now || s.counted(e, job); over {
			e.shown = unshown
		}
		return over
	}
	if over {
		s.emit(result)
	}
	return over
}

func (s *step) released(e *election, job *errand) (over bool, failure string) {
	awaited := e.rivals
	if !job.done {
		awaited = awaited[:min(1, len(awaited))]
	}
	told := !slices.ContainsFunc(awaited, func(r rival) bool { return job.report(r.Incarnation) == nil })
	succeeded := !job.done && e.leader.term.Token > job.term.Token
	if job.sendAt > 0 && (succeeded || told && s.majorityOf(job.heardFrom)) {
		return true, ""
	}
	// The last member of a group to stop has nobody to tell.
	alone := job.sendAt > 0 && !job.done && job.term.Holder == s.self &&
		!slices.ContainsFunc(s.links.all, func(l link) bool { return l.peer.Name != "" })
	if alone || s.passed(e, job.began+s.lease) {
		return true, "no majority of voters confirmed the release"
	}
	return false, ""
}

func (s *step) handedOver(e *election, job *errand) (over bool, failure string) {
	l := s.sighting(e)
	switch {
	case l.Name != "" && l.Name == job.heir && (job.term.Token == 0 || l.Term != job.term):
		return true, ""
	case job.term.Token == 0 && l.Name == "":
		return s.counted(e, job), "nobody leads"
	case job.term.Token == 0:
		job.term, job.sendAt = l.Term, 0
	case job.denied && job.heir == "":
		return true, "no other candidate stands"
	case job.denied:
		return true, fmt.Sprintf("no candidate named %q stands", job.heir)
	case l.Term.Token <= job.term.Token:
	case job.heir != "" || l.Term.Holder == job.term.Holder:
		return true, fmt.Sprintf("the leader stepped down, but %s won the election", l.Name)
	default:
		return true, ""
	}
	return false, ""
}
