package lease_test

import (
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

// roll restarts members one at a time with a change, each once the last is ready, and fails
// if the group is ever without a leader for longer than a takeover.
func (s *script) roll(change func(*leasesim.Member), members ...int) {
	s.t.Helper()
	for _, member := range members {
		terms, last := len(s.Terms), s.Leader(job)
		change(&s.Members[member])
		s.Kill(member)
		s.Start(member)
		s.RunUntil(5*length, func() bool { return s.ready(member) == nil })
		s.Run(length / 5)
		want := 0
		if last.Member == member {
			want = 1
		}
		if now := s.Leader(job); now == nil || len(s.Terms)-terms != want || want == 1 && now.Began-last.Ends > 5*hop {
			s.t.Fatalf("restarting member %d led from %+v to %+v", member, last, now)
		}
	}
}

func voting(letters string) func(*leasesim.Member) {
	return func(m *leasesim.Member) { m.Voters = strings.Split(letters, "") }
}

func TestVotersAreReplacedByRollingRestart(t *testing.T) {
	s := running(t, cast("ABCde", "abcde"))
	s.Crash(e)
	s.roll(voting("abcd"), d, a, b, c)
	s.roll(voting("bcd"), b, c, d, a)
	s.Kill(a)
	s.Run(length / 5)
	s.roll(voting("bcde"), e, d, c, b)
	s.roll(voting("cde"), c, d, e, b)
}

func TestLeaseIsChangedByRollingRestart(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	for _, next := range []time.Duration{length / 10, 3 * length, length} {
		s.roll(func(m *leasesim.Member) { m.Lease = next }, c, b, a)
	}
}

func TestLeaderIsToldOfAShorterGrantAtOnce(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	s.Members[b].Lease = length / 10
	s.Start(b)
	s.Run(length * 9 / 10)
	s.Crash(c)
	var told time.Duration
	s.OnEvent = func(_ int, e lease.Event) {
		if e.Kind == lease.Extended {
			told = e.Lease
		}
	}
	if s.Run(length / 4); told != length/10 {
		t.Errorf("the leader was last told of a lease of %v", told)
	}
}

func TestNewcomerIsTurnedAwayThroughARelay(t *testing.T) {
	members := cast("ABCd", "a")
	members[d].Name = "a"
	s := stage(t, members, func(x, y int) bool { return x-y == 1 || y-x == 1 })
	for member := range d {
		s.Start(member)
	}
	first := s.leads(a, 2*length)
	s.Start(d)
	s.stays(first, 2*length)
	s.turnedAway(d, `already the voter "a"`)
}

func TestOfTwinsThatStartTogetherTheYoungerStops(t *testing.T) {
	members := cast("ABCd", "a")
	members[d].Name = "b"
	s := stage(t, members, nil)
	for member := range 4 {
		s.Start(member)
		s.Run(length / 100)
	}
	s.leads(a, 2*length)
	if s.turnedAway(d, "already the voter"); s.State(b) != faults.Running {
		t.Error("the elder stopped too")
	}
}

func TestOfTwinsThatMeetLateTheYoungerStops(t *testing.T) {
	members := cast("ABCd", "")
	members[d].Name = "b"
	s := stage(t, members, nil)
	s.Isolate(d)
	for member := range 4 {
		s.Start(member)
		s.Run(2 * length)
	}
	s.HealAll()
	s.Start(a)
	s.Run(length)
	if s.turnedAway(d, "already the voter"); s.State(b) != faults.Running {
		t.Error("the elder stopped too")
	}
}

func TestWipedVoterWaitsOutTheGroupsLease(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	s.Wipe(b)
	s.Members[b].Lease = length / 10
	s.Start(b)
	if s.Run(length * 9 / 10); !s.Node(b).Starting() {
		t.Error("b votes before the grants that it forgot have run out")
	}
}

func TestFullDiskStopsNeitherRenewalsNorATakeover(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	for member := range 3 {
		s.FillDisk(member, true)
	}
	s.stays(s.leads(a, 0), 3*length)
	s.Kill(a)
	s.leads(b, 3*hop)
}

func TestVoterThatCannotSaveSaysSoAndRecovers(t *testing.T) {
	s := stage(t, cast("AB", "a"), nil)
	s.FillDisk(b, true)
	s.warm().Run(3 * length)
	if err := s.ready(b); len(s.Terms) > 0 || err == nil || !strings.Contains(err.Error(), faults.ErrDiskFull.Error()) {
		t.Errorf("with %d terms, b reports %v", len(s.Terms), err)
	}
	if got := s.saw(b, lease.Warning); len(got) != 1 {
		t.Errorf("b warned %d times", len(got))
	}
	s.FillDisk(b, false)
	s.leads(a, length/10+10*hop)
}

func TestLongerLeaseIsNotGrantedUntilItIsSaved(t *testing.T) {
	s := running(t, cast("ABC", "a"))
	s.FillDisk(b, true)
	s.Members[a].Lease, s.Members[b].Lease = 5*length, 5*length
	s.Start(a)
	s.Start(b)
	s.Run(8 * length)
	if _, _, expiry, ok := s.Grant(b, job); !ok || expiry > s.Now()+length {
		t.Errorf("b has a grant (%v) for %v, and only %v on its disk", ok, expiry-s.Now(), length)
	}
}

func TestAbsurdWallClockIsTurnedAway(t *testing.T) {
	members := cast("ABC", "a")
	members[c].Skew = 250 * 365 * 24 * time.Hour
	s := running(t, members)
	s.leads(a, 0)
	s.turnedAway(c, "the wall clock says")
}

func TestReadyGivesTheReason(t *testing.T) {
	s := stage(t, cast("ABCDE", ""), func(x, y int) bool { return x-y == 1 || y-x == 1 })
	expect := func(want string) {
		t.Helper()
		if err := s.ready(a); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("at %v got %v, want %q", s.Now(), err, want)
		}
	}
	s.StartAll()
	s.Run(length - hop)
	expect("starting")
	s.Run(5 * length)
	expect("")
	s.Crash(b)
	s.Run(length / 10)
	expect("no majority")
	s.Start(b)
	s.Run(length / 10)
	expect("")
	s.Stand(a, job)
	s.Run(length)
	s.Cut(b, c)
	s.Run(length)
	expect("no majority")
}
