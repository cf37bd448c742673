//go:build linux

package hosted_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

// gone fails unless every process that worked in a term has ended.
func (s *scene) gone(term rig.Line) {
	s.t.Helper()
	for _, line := range must[[]rig.Line](s.t)(s.Log.Lines()) {
		if line.Token == term.Token && syscall.Kill(line.PID, 0) == nil {
			s.t.Fatalf("%v is still running", line)
		}
	}
}

func (s *scene) stillWorks(term rig.Line, while time.Duration) {
	s.t.Helper()
	time.Sleep(while)
	since := must[rig.Line](s.t)(s.Log.Last()).Time
	if line := must[rig.Line](s.t)(s.Log.Await("more work", func(l rig.Line) bool { return l.Time > since })); line.Token != term.Token {
		s.t.Errorf("the work went from %v to %v", term, line)
	}
}

// The leader's requests arrive, and keep its record alive, but their answers do not.
func TestALeaderIsCutOffInMidRequest(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		first := s.start(shortLease, "-stubborn", "-family")
		s.links["a"].Cut(proxy.ToClient)
		s.after(first)
		s.gone(first)
		h.Check(t, s.Member("a").AwaitOutput("no answer from"))
	})
}

// Under the long lease only the guard's release can let a successor in.
func TestAKilledWrapperIsReleasedAndDoesNotPreempt(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		first := s.start(h.LongLease, "-family")
		s.Member("a").Signal(syscall.SIGKILL)
		second := s.after(first)
		s.gone(first)
		must[*rig.Member](t)(s.Member("a").Restart())
		s.standing("a")
		s.stillWorks(second, time.Second)

		s.Member("b").Signal(syscall.SIGTERM)
		s.after(second)
	})
}

func TestAHostIsLost(t *testing.T) {
	onEach(t, func(_ *testing.T, s *scene) {
		first := s.start(shortLease)
		s.links["b"].CutOpen(proxy.Both) // The standby's connections went through that host.
		s.Member("a").Destroy()
		s.after(first)
	})
}

func TestAFrozenWrappersChildIsKilledInTime(t *testing.T) {
	onEach(t, func(_ *testing.T, s *scene) {
		first := s.start(shortLease, "-stubborn")
		s.Member("a").Signal(syscall.SIGSTOP)
		s.after(first)
		s.gone(first)
		s.Member("a").Signal(syscall.SIGCONT)
		h.Check(s.t, s.Member("a").AwaitOutput("term ended"))
		s.standing("a")
		s.gone(first)
	})
}

func TestTwoProcessesUnderOneName(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		twins := []*rig.Member{s.run("a", h.LongLease, s.Work()), s.run("a", h.LongLease, s.Work())}
		first := s.after(rig.Line{})
		s.standing("a")
		s.stillWorks(first, time.Second)
		if lines := must[[]rig.Line](t)(s.Log.Lines()); slices.ContainsFunc(lines, func(l rig.Line) bool { return l.PID != first.PID }) {
			t.Fatal("both worked")
		}
		twins[slices.IndexFunc(twins, func(m *rig.Member) bool { return slices.Contains(m.Tree(), first.PID) })].Signal(syscall.SIGTERM)
		s.after(first)
	})
}

func TestABriefOutageChangesNothing(t *testing.T) {
	onEach(t, func(_ *testing.T, s *scene) {
		const lease = 3 * shortLease
		first := s.start(lease)
		s.links["a"].Refuse()
		s.links["b"].Refuse()
		time.Sleep(lease / 4)
		s.links["a"].Heal()
		s.links["b"].Heal()
		s.stillWorks(first, lease/2)
	})
}

func TestALongOutageEndsTheTermButNoWrapper(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		first := s.start(shortLease)
		s.links["a"].Refuse()
		s.links["b"].Cut(proxy.Both)
		time.Sleep(3 * shortLease)
		s.gone(first)
		for name, link := range s.links {
			if m := s.Member(name); !m.Running() || !strings.Contains(m.Output(), "the store failed") {
				t.Errorf("%s has exited, or does not tell of the outage", name)
			}
			link.Heal()
		}
		s.after(first)
	})
}

func TestTheRecordIsDeletedUnderALeader(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		s.start(2*shortLease, "-stubborn")
		last := must[rig.Line](t)(s.Log.Last())
		s.erase(t, s.election)
		s.after(last)
		s.gone(last)
	})
}

func TestACandidateTellsOfAClosedPortAndRecovers(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		address := must[string](t)(loopback.FreeAddress())
		flags := append(s.where(address), "--lease", shortLease.String())
		patient := must[*rig.Member](t)(s.Run("a", flags, s.Work()))
		hasty := must[*rig.Member](t)(s.Run("b", append(flags, "--wait", shortLease.String()), s.Work()))
		s.exits(hasty, 75)
		h.Check(t, hasty.AwaitOutput("gave up"))
		h.Check(t, patient.AwaitOutput("connection refused"))
		defer must[*proxy.Proxy](t)(proxy.Listen(address, s.address(t))).Close()
		s.after(rig.Line{})
	})
}
