package lease_test

import (
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
)

func TestReleaseIsFollowedInOneRoundTripWithoutADisk(t *testing.T) {
	for name, stop := range map[string]func(*script){
		"by the leader": func(s *script) { s.Resign(s.Leader(job), false); s.Crash(a) },
		"by its guard":  func(s *script) { s.Kill(a) },
	} {
		t.Run(name, func(t *testing.T) {
			s := running(t, cast("ABC", "abc"))
			s.Weather.DiskLatency = time.Hour
			stop(s)
			if next := s.leads(b, 3*hop); next.Opening != "released by a" {
				t.Errorf("the term began because %q", next.Opening)
			}
		})
	}
}

func TestClaimCarriesTheReleaseThatItFollows(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	s.hold(func(p leasesim.Packet) bool { return is(p, "release") && p.To == c })
	s.Resign(s.Leader(job), false)
	s.Crash(a)
	s.leads(b, 3*hop)
}

func TestTakeoverAfterARestartNeedsNoDisk(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	s.Start(c)
	s.Run(2 * length)
	s.Weather.DiskLatency = time.Hour
	s.Kill(a)
	s.leads(b, 3*hop)
}

func TestFrozenLeaderIsFollowedAsItsGrantsEnd(t *testing.T) {
	for name, frozen := range map[string][]int{"alone": {a}, "with the first two in the succession": {a, b, c}} {
		t.Run(name, func(t *testing.T) {
			s := running(t, cast("ABCDEFG", "abcdefg"))
			for _, member := range frozen {
				s.Freeze(member)
			}
			s.Run(10 * hop)
			claims := 0
			s.OnPacket = func(p leasesim.Packet) {
				if is(p, "claim") && p.To == e && !p.Msg.Relayed {
					claims++
				}
			}
			_, _, expiry, _ := s.Grant(e, job)
			if s.leads(len(frozen), expiry+3*hop-s.Now()); claims != 1 {
				t.Errorf("the successor claimed %d times", claims)
			}
		})
	}
}

func TestFirstInTheSuccessionCostsLittleWhenGone(t *testing.T) {
	for name, test := range map[string]struct {
		lose  func(*script)
		delay time.Duration
	}{
		"withdrawn":         {func(s *script) { s.Withdraw(b, job) }, 0},
		"crashed":           {func(s *script) { s.Crash(b) }, 0},
		"frozen for a time": {func(s *script) { s.Freeze(b); s.Run(length / 2) }, 0},
		"just frozen":       {func(s *script) { s.Freeze(b) }, length / 50},
	} {
		t.Run(name, func(t *testing.T) {
			s := running(t, cast("ABCDE", "abcde"))
			test.lose(s)
			s.Kill(a)
			s.leads(c, test.delay+3*hop)
		})
	}
}

func TestClosedLinkFreesNoGrant(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	first := s.leads(a, 0)
	s.Crash(a)
	if next := s.leads(b, length+5*hop); next.Began < first.Ends {
		t.Errorf("b began at %v, before %v", next.Began, first.Ends)
	}
}

func TestReleaseOfAnOldTermHarmsNoLaterOne(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	old := s.leads(a, 0)
	s.Resign(old, false)
	s.Stand(a, job)
	next := s.leads(a, 10*hop)
	s.Start(s.Client)
	s.Do(s.Client, func(n *lease.Node, out *lease.Out) { n.Release(99, old.Receipt, false, out) })
	if got := s.finished(s.Client, 99); got.Reason != "" {
		t.Error(got.Reason)
	}
	s.stays(next, 2*length)
}

func TestReleaseByAnotherEndsALiveTerm(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	first := s.leads(a, 0)
	s.Do(c, func(n *lease.Node, out *lease.Out) { n.Release(99, first.Receipt, false, out) })
	if s.Run(hop); first.Ending != "another process released it" {
		t.Errorf("the term ended with %q", first.Ending)
	}
}

func TestLastMemberDoesNotWaitToRelease(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	s.Crash(b)
	s.Crash(c)
	s.Run(hop)
	began := s.Now()
	if got := s.finished(a, s.Resign(s.Leader(job), false)); got.Reason == "" || s.Now() > began+hop {
		t.Errorf("after %v the release ended with %q", s.Now()-began, got.Reason)
	}
}
