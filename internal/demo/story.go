//go:build unix

package demo

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"time"
)

const (
	lease = time.Second
	// scene is how long each leader is watched. It outlasts the lease that a restarted
	// member waits before it votes.
	scene = 1400 * time.Millisecond
	// patience is how long a takeover may take before the demo fails.
	patience = 20 * time.Second
)

// fault is one act of the story.
type fault struct {
	name   string
	signal syscall.Signal
	// The narration, with the victim's name for %s.
	title, explanation string
	// recover brings the victim back.
	recover func(*story, *member) error
}

var faults = []fault{
	{"crash", syscall.SIGKILL, "Crash: kill -9 of %s",
		"%s's guard killed the job, saw it gone, and only then released the term.", (*story).restart},
	{"freeze", syscall.SIGSTOP, "Freeze: SIGSTOP to %s",
		"%s might still be alive, so the others waited out its lease; its guard stopped the job first.", (*story).thaw},
	{"stop", syscall.SIGTERM, "Clean stop: SIGTERM to %s",
		"%s kept its term until the job had ended, and then handed over.", nil},
}

// story is one run of the demo.
type story struct {
	*cast
	*stage
	term term // the latest
}

// Run tells the story, and cleans up however it ends. It fails if a job outlives its term
// or a token does not rise.
func Run(ctx context.Context, config Config) (result Result, err error) {
	s := &story{stage: &stage{output: config.Output, colour: config.Colour, began: time.Now()}}
	if s.cast, err = newCast(config.job()); err != nil {
		return result, err
	}
	defer s.close()
	s.heading("Three members, one job")
	for _, m := range s.members {
		if err := s.start(m); err != nil {
			return result, err
		}
		s.say("%s is process %d, on %s", s.name(m), m.process.Pid, m.address)
	}
	s.aside("The lease is %v. A voter that starts waits that long before it votes.", lease)
	if err := s.awaitTerm(ctx); err != nil {
		return result, err
	}
	s.say("%s leads, with token %d", s.name(s.term.leader), s.term.token)
	for _, fault := range faults {
		takeover, err := s.play(ctx, fault)
		if err != nil {
			return result, err
		}
		result.Takeovers = append(result.Takeovers, takeover)
	}
	if _, err := s.watch(ctx, scene/2); err != nil {
		return result, err
	}
	s.sumUp(result)
	return result, nil
}

// play watches the leader for a scene, strikes it, and waits for its successor.
func (s *story) play(ctx context.Context, f fault) (Takeover, error) {
	if _, err := s.watch(ctx, scene); err != nil {
		return Takeover{}, err
	}
	victim := s.term.leader
	s.heading(fmt.Sprintf(f.title, victim.name))
	struck := time.Now()
	if err := victim.strike(f.signal); err != nil {
		return Takeover{}, err
	}
	if err := s.awaitTerm(ctx); err != nil {
		return Takeover{}, err
	}
	takeover := Takeover{f.name, victim.name, s.term.leader.name, s.term.token, float64(s.term.began.Sub(struck).Microseconds()) / 1000}
	s.say("%s took over in %s, with token %d", s.name(s.term.leader), s.paint(bold, takeover.duration()), takeover.Token)
	s.aside(f.explanation, victim.name)
	if f.recover == nil {
		return takeover, nil
	}
	return takeover, f.recover(s, victim)
}

func (s *story) restart(m *member) error {
	s.say("%s is started again, and stands by", s.name(m))
	return s.start(m)
}

func (s *story) thaw(m *member) error {
	s.say("%s is woken, finds its term over, and stands by", s.name(m))
	return m.process.Signal(syscall.SIGCONT)
}

func (s *story) awaitTerm(ctx context.Context) error {
	began, err := s.watch(ctx, patience)
	if err == nil && !began {
		return fmt.Errorf("nobody led within %v", patience)
	}
	return err
}

// watch shows the job's output for a while, or until a term begins.
func (s *story) watch(ctx context.Context, limit time.Duration) (began bool, err error) {
	for timeout := time.After(limit); ; {
		select {
		case e := <-s.events:
			switch {
			case e.err != nil:
				return false, e.err
			case e.term.leader == nil:
				s.jobLine(e.member, e.line)
			default:
				return true, s.begin(e.term)
			}
		case <-timeout:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// begin holds a new term to the promises.
func (s *story) begin(next term) error {
	last := s.term
	s.term, s.jobLines = next, 0
	switch {
	case last.leader == nil:
	case next.token <= last.token:
		return fmt.Errorf("%s's token %d is not above %s's %d", next.leader.name, next.token, last.leader.name, last.token)
	case syscall.Kill(last.job, 0) == nil:
		return fmt.Errorf("%s's job was still running when %s's began", last.leader.name, next.leader.name)
	}
	return nil
}

func (s *story) sumUp(result Result) {
	s.heading("Never two: each job was gone before the next began, and every token was higher")
	var times []string
	for _, takeover := range result.Takeovers {
		times = append(times, takeover.Fault+" "+s.paint(bold, takeover.duration()))
	}
	s.say("takeovers: %s", strings.Join(times, ", "))
	s.aside("For a job of your own, see 'primus run --help'.")
}

func (t Takeover) duration() string { return fmt.Sprintf("%.1f ms", t.Milliseconds) }
