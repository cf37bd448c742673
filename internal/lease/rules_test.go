package lease_test

import (
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
)

// Each test here is a run that goes wrong without one rule. TestEveryRuleIsNeeded removes the
// rules and sees that it does.

func TestRuleReleaseNamesItsTerm(t *testing.T) {
	s := running(t, cast("ABC", ""))
	s.Isolate(b)
	late := s.hold(func(p leasesim.Packet) bool { return is(p, "grant") || is(p, "release") })
	s.Stand(a, job)
	s.Run(10 * hop)
	s.Withdraw(a, job)
	s.hold(func(p leasesim.Packet) bool { return is(p, "renewal") })
	s.Stand(a, job)
	s.leads(a, 10*hop)

	s.Isolate(a)
	s.deliver(late)
	s.Heal(b, c)
	s.Stand(b, job)
	s.leads(b, 2*length)
}

func TestRuleReleasedTokensAreRemembered(t *testing.T) {
	s := running(t, cast("ABC", ""))
	late := s.hold(func(p leasesim.Packet) bool { return is(p, "claim") })
	s.Stand(a, job)
	s.Run(10 * hop)
	s.Withdraw(a, job)
	s.Run(10 * hop)
	s.Intercept = nil
	s.deliver(late)
	s.Stand(b, job)
	s.leads(b, 4*hop)
}

// In this run the successor's claim carries the release too, so either rule alone suffices.
func TestRuleGuardsReleaseMayOvertakeARenewal(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	s.leads(a, 0)
	late := s.hold(func(p leasesim.Packet) bool { return is(p, "renewal") })
	s.Run(length / 10)
	s.Kill(a)
	s.Run(10 * hop)
	s.deliver(late)
	s.Intercept = nil
	s.Stand(b, job)
	s.leads(b, 4*hop)
}

func TestRuleShortestGrantCounts(t *testing.T) {
	members := cast("ABC", "")
	members[a].Lease, members[b].Lease, members[c].Lease = 3*time.Second, 400*time.Millisecond, 400*time.Millisecond
	s := running(t, members)
	s.Run(2 * time.Second)
	s.Isolate(c)
	s.Stand(a, job)
	s.leads(a, 10*hop)
	s.Isolate(a)
	s.Heal(b, c)
	s.Stand(c, job)
	s.leads(c, 500*time.Millisecond)
}

func TestRuleLeaseIsOnDisk(t *testing.T) {
	s := running(t, cast("ABC", ""))
	s.Isolate(c)
	s.Stand(a, job)
	s.leads(a, 10*hop)
	s.Run(10 * hop)
	s.Isolate(a)
	s.Heal(b, c)
	s.Members[b].Lease = length / 8
	s.Start(b)
	s.Stand(c, job)
	s.leads(c, 2*length)
}

func TestRuleNoRenewalsWhileStarting(t *testing.T) {
	// The candidates, D and E, do not vote. C's first restart only lifts E's token above D's.
	s := running(t, cast("ABCde", ""))
	s.Isolate(c)
	s.Start(c)
	s.Run(2 * length)

	// E hears late that B and C are willing.
	s.HealAll()
	s.keep(func(low, high int) bool { return high == d && low <= b || high == e && (low == b || low == c) })
	s.hold(func(p leasesim.Packet) bool { return p.Msg.Relayed || is(p, "renewal") && p.To == b })
	s.Stand(e, job)
	s.Freeze(e)
	s.Run(10 * hop)

	// D wins on A and B, and renews only A. C grants E's claim, and B will when it is free.
	s.Stand(d, job)
	s.leads(d, 10*hop)
	s.Run(length * 3 / 4)
	s.hold(func(p leasesim.Packet) bool {
		return p.Msg.Relayed || is(p, "renewal") && p.To == b || is(p, "answer") && p.From == b
	})
	s.Thaw(e)
	s.Run(10 * hop)
	if holder, _, _, ok := s.Grant(c, job); !ok || holder != e {
		t.Fatal("C has not granted E's claim")
	}

	s.Cut(e, c)
	s.Cut(d, b)
	s.Heal(d, c)
	s.Start(c)
	s.leads(e, length/4)
}

func TestRuleSmallBlocksOfMicroseconds(t *testing.T) {
	s := running(t, cast("ABC", ""))
	s.Isolate(c)
	s.Start(a)
	s.Stand(a, job)
	s.leads(a, 2*length)
	s.PowerOff(a)
	s.Wipe(b)
	s.Heal(b, c)
	s.Start(b)
	s.Stand(b, job)
	s.leads(b, 2*length)
}

func TestRuleCeilingIsOnDisk(t *testing.T) {
	s := running(t, cast("ABC", ""))
	s.Isolate(c)
	for member := range 2 {
		s.FillDisk(member, true)
	}
	// Terms follow each other until the reserved tokens are used up.
	for s.Stand(a, job); s.RunUntil(length/10, func() bool { return s.Leader(job) != nil }) && len(s.Terms) < 1100; s.Stand(a, job) {
		s.Resign(s.Leader(job), false)
	}
	s.PowerOff(a)
	s.FillDisk(b, false)
	s.Heal(b, c)
	s.Start(b)
	s.Stand(b, job)
	if s.leads(b, 2*length); len(s.Terms) < 1000 {
		t.Errorf("only %d terms began on the reserved tokens", len(s.Terms))
	}
}

func TestRuleAnyVoterAcceptsARenewal(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	first := s.leads(a, 0)
	for _, member := range []int{b, c, b} {
		s.Start(member)
		s.stays(first, length*3/2)
	}
}

func TestRuleTheClockCountsSuspend(t *testing.T) {
	for _, counts := range []bool{true, false} {
		s := running(t, cast("ABC", "ab"))
		first := s.leads(a, 0)
		s.Suspend(a)
		if !counts {
			s.SetRate(a, 0)
		}
		s.leads(b, 2*length)
		s.SetRate(a, 1000)
		s.Thaw(a)
		if s.Valid(first) == counts || (s.Violation == nil) != counts {
			t.Errorf("with a clock that counts suspend %v, the old term is valid %v, and the violation %v", counts, s.Valid(first), s.Violation)
		}
		s.Violation = nil
	}
}

func TestRuleOneProcessAName(t *testing.T) {
	members := cast("ABCd", "ac")
	members[d].Name = "b"
	s := stage(t, members, nil)
	for member := range d {
		s.Start(member)
	}
	first := s.leads(a, 2*length)
	s.Start(d)
	s.stays(first, 2*length)

	s.Isolate(c)
	s.Isolate(d)
	s.Heal(c, d)
	s.stays(first, 3*length)
	s.turnedAway(d, `already the voter "b"`)
}

func TestRuleOneListContainsTheOther(t *testing.T) {
	members := cast("ABCd", "ab")
	s := stage(t, members, nil)
	for member := range d {
		s.Start(member)
	}
	first := s.leads(a, 2*length)
	for _, member := range []int{d, b} {
		s.Members[member].Voters = []string{"a", "b", "d"}
		s.Start(member)
	}
	s.stays(first, 2*length)

	s.Isolate(b)
	s.Isolate(d)
	s.Heal(b, d)
	s.stays(first, 3*length)
	s.turnedAway(b, "the voters here are a,b,d, but at a they are a,b,c")
	s.turnedAway(d, "add or remove one voter at a time")
}

func TestAConflictingVoterThatStartsOutOfReachIsTurnedAwayLater(t *testing.T) {
	s := stage(t, cast("ABCd", "a"), nil)
	for member := range d {
		s.Start(member)
	}
	first := s.leads(a, 2*length)
	s.Isolate(d)
	s.Members[d].Voters = []string{"a", "b", "d"}
	s.Start(d)
	s.stays(first, 2*length)
	s.HealAll()
	s.Stand(d, job)
	s.stays(first, length)
	if got := s.saw(d, lease.TurnedAway); len(got) != 1 {
		t.Errorf("d was turned away with %v", got)
	}
}

func TestRuleEveryListCounts(t *testing.T) {
	// F still lists ABC when the voters have moved on to ABCDE.
	s := running(t, cast("ABCdef", ""))
	s.Isolate(5)
	for _, list := range []string{"abcd", "abcde"} {
		for member := range 5 {
			voting(list)(&s.Members[member])
			s.Start(member)
		}
		s.Run(2 * length)
	}
	s.HealAll()
	s.keep(func(low, high int) bool { return low >= c && high <= e || low <= b && (high == b || high == 5) })
	s.Stand(c, job)
	s.Stand(5, job)
	s.stays(s.leads(c, length), 3*length)
	if got := s.saw(5, lease.Warning); len(got) == 0 {
		t.Error("f is not warned about its list")
	}
}

func TestRuleATenthForDrift(t *testing.T) {
	s := running(t, cast("ABC", "ab"))
	s.SetRate(b, 1100)
	s.SetRate(c, 1100)
	s.stays(s.leads(a, 0), length)
	s.Freeze(a)
	s.leads(b, length)
}

// turnedAway checks that a member has stopped for a reason, without granting anything.
func (s *script) turnedAway(member int, reason string) {
	s.t.Helper()
	got := s.saw(member, lease.TurnedAway)
	if len(got) != 1 || !strings.Contains(got[0].Reason, reason) || !strings.Contains(s.ready(member).Error(), reason) {
		s.t.Errorf("member %d was turned away with %v, want %q", member, got, reason)
	}
	if term, _ := s.Node(member).Grant(job); term.Token != 0 {
		s.t.Errorf("member %d gave a grant before it stopped", member)
	}
}
