package lease_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
)

func TestPriorityOrdersTheSuccession(t *testing.T) {
	members := cast("ABCdefg", "abdefg")
	for member, priority := range []int{0, 1, 9, 4, -1, 3, 2} {
		members[member].Candidate.Priority = priority
	}
	s := running(t, members)
	for _, member := range []int{d, 5, 6, b, a, e} {
		term := s.leads(member, 3*hop)
		s.Run(10 * hop)
		s.Resign(term, false)
	}
}

func TestPreemptedLeaderRenewsUntilItsWorkHasStopped(t *testing.T) {
	members := cast("ABC", "ab")
	members[a].WindDown = 2 * length
	members[c].Candidate.Priority, members[c].Candidate.Preempt = 1, true
	members[b].Candidate.Preempt = true // Its priority is no higher.
	s := running(t, members)
	first := s.leads(a, 0)
	s.Stand(c, job)
	s.stays(first, 2*length)
	s.stays(s.leads(c, length/10+5*hop), 3*length)
	if first.Ending != "preempted by c" {
		t.Errorf("the term ended with %q", first.Ending)
	}
}

func TestPreemptorIsNotOvertakenByAShorterLease(t *testing.T) {
	// E ranks first but is deaf, so D waits a stagger, which is long against A's and B's.
	members := cast("ABCde", "ab")
	members[a].Lease, members[b].Lease = length/10, length/10
	members[d].Candidate.Priority, members[d].Candidate.Preempt = 1, true
	members[e].Candidate.Priority, members[e].Lease = 2, length/10
	s := running(t, members)
	for member := range e {
		s.CutOneWay(member, e)
	}
	s.Stand(e, job)
	s.Stand(d, job)
	if s.Run(length); len(s.Terms) != 2 || s.Terms[1].Member != d {
		t.Errorf("there were %d terms", len(s.Terms))
	}
}

func TestDeafCandidateDoesNotPreempt(t *testing.T) {
	members := cast("ABC", "a")
	members[c].Candidate.Priority, members[c].Candidate.Preempt = 1, true
	s := running(t, members)
	s.CutOneWay(a, c)
	s.CutOneWay(b, c)
	s.Stand(c, job)
	s.stays(s.leads(a, 0), 5*length)
}

func TestHandover(t *testing.T) {
	const client = 4
	for _, test := range []struct {
		from                int
		to, leader, failure string
	}{
		{a, "", "b", ""},
		{c, "c", "c", ""},
		{client, "", "b", ""},
		{client, "c", "c", ""},
		{client, "a", "a", ""},
		{client, "d", "a", `no candidate named "d" stands`},
	} {
		t.Run(fmt.Sprintf("from %d to %q", test.from, test.to), func(t *testing.T) {
			s := running(t, cast("ABCd", "abc"))
			s.Start(client)
			began := s.Now()
			got := s.finished(test.from, s.Handover(test.from, job, test.to))
			if got.Reason != test.failure || got.Status.Name != test.leader || got.Status.Token != s.Leader(job).Token {
				t.Errorf("got %q, %+v", got.Reason, got.Status)
			}
			if took := s.Now() - began; test.failure == "" && took > 7*hop {
				t.Errorf("it took %v", took)
			}
			s.stays(s.Leader(job), 2*length)
		})
	}
}

func TestHandoverFailsWithItsCause(t *testing.T) {
	for want, standing := range map[string]string{"nobody leads": "", "no other candidate stands": "a"} {
		s := running(t, cast("ABC", standing))
		if got := s.finished(c, s.Handover(c, job, "")); got.Reason != want {
			t.Errorf("got %q, want %q", got.Reason, want)
		}
	}
	s := running(t, cast("ABC", "abc"))
	s.Freeze(c)
	if got := s.finished(b, s.Handover(b, job, "c")); got.Reason != "the leader stepped down, but a won the election" {
		t.Errorf("with a frozen heir, got %q", got.Reason)
	}
}

func once(t *testing.T, letters, standing string) *script {
	members := cast(letters, standing)
	for i := range members {
		members[i].Candidate.Once = true
	}
	return running(t, members)
}

func TestDoneReachesThoseStanding(t *testing.T) {
	for name, lost := range map[string]func(leasesim.Packet) bool{
		"when nothing is lost":           func(leasesim.Packet) bool { return false },
		"when only one copy leaves":      func(p leasesim.Packet) bool { return is(p, "release") && p.From == a && p.To != c },
		"when no copy reaches them":      func(p leasesim.Packet) bool { return is(p, "release") && p.To != c },
		"when the successor misses it":   func(p leasesim.Packet) bool { return is(p, "release") && p.To == b },
		"when the last in line is first": func(p leasesim.Packet) bool { return is(p, "release") && p.To != d },
	} {
		t.Run(name, func(t *testing.T) {
			s := once(t, "ABCd", "abd")
			s.hold(lost)
			s.Resign(s.leads(a, 0), true)
			s.Crash(a)
			s.Run(3 * length)
			if len(s.Terms) != 1 || len(s.saw(b, lease.Done)) != 1 || len(s.saw(d, lease.Done)) != 1 {
				t.Errorf("%d terms; b saw %v, and d %v", len(s.Terms), s.events[b], s.events[d])
			}
		})
	}
}

func TestDoneIsRepeatedUntilEveryCandidateHasIt(t *testing.T) {
	s := once(t, "ABC", "abc")
	s.Isolate(c)
	s.After(length/10, s.HealAll)
	if got := s.finished(a, s.Resign(s.leads(a, 0), true)); got.Reason != "" || len(s.saw(c, lease.Done)) != 1 {
		t.Errorf("the release ended with %q when c had seen %v", got.Reason, s.events[c])
	}
}

func TestDoneWaitsForACandidateThatWasCutOff(t *testing.T) {
	s := once(t, "ABC", "ac")
	s.Isolate(c)
	s.Resign(s.leads(a, 0), true)
	s.Run(50 * length)
	s.HealAll()
	if s.Run(length); len(s.Terms) != 1 || len(s.saw(c, lease.Done)) != 1 {
		t.Errorf("%d terms; c saw %v", len(s.Terms), s.saw(c, lease.Done))
	}
}

func TestDoneSparesThoseThatStandLater(t *testing.T) {
	s := once(t, "ABCd", "a")
	s.Crash(d)
	s.Resign(s.leads(a, 0), true)
	s.Run(length / 10)
	s.Start(d)
	s.Stand(d, job)
	s.leads(d, 10*hop)
}

func TestWatcherSeesEveryChange(t *testing.T) {
	members := cast("ABC", "")
	members[a].Candidate.Advertise = "a:80"
	s := running(t, members)
	s.Start(s.Client)
	s.Do(s.Client, func(n *lease.Node, out *lease.Out) { n.Watch(job, out) })
	s.Run(10 * length)
	s.Stand(a, job)
	s.Stand(b, job)
	s.Run(length)
	s.Kill(a)
	s.Run(length)
	s.Freeze(b)
	s.Run(2 * length)
	var got []string
	for _, e := range s.saw(s.Client, lease.Changed) {
		got = append(got, e.Status.Name+" "+e.Status.Advertise)
	}
	if want := []string{" ", "a a:80", " ", "b ", " "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCensusGivesRoleAndReach(t *testing.T) {
	members := cast("ABCDEf", "abf")
	members[a].Candidate.Priority = 3
	s := running(t, members)
	s.Cut(a, b)
	s.Crash(e)
	s.Start(d)
	s.Run(length / 4)
	s.Start(s.Client)
	began := s.Now()
	status := s.finished(s.Client, s.Census(s.Client, job)).Status
	const want = "[{a leader 3 true  self} {b candidate 0 true  relayed} {c witness 0 true  direct} " +
		"{d starting 0 true  direct} {e unknown 0 true  unreachable} {f candidate 0 false  direct}]"
	if got := fmt.Sprint(status.Members); got != want || status.Name != "a" || s.Now() > began+10*hop {
		t.Errorf("after %v, the leader is %q, and the members\n%s, want\n%s", s.Now()-began, status.Name, got, want)
	}
}
