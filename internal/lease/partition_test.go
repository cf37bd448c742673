package lease_test

import (
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/protocol"
)

func TestLeaderStaysThroughAHalfFailedSwitch(t *testing.T) {
	for name, cut := range map[string]func(*script){
		"both ways":       func(s *script) { s.Cut(a, b) },
		"from the leader": func(s *script) { s.CutOneWay(a, b) },
		"to the leader":   func(s *script) { s.CutOneWay(b, a) },
	} {
		t.Run(name, func(t *testing.T) {
			// The leader needs B's vote, since C only relays.
			s := running(t, cast("ABc", "ab"))
			first := s.leads(a, 0)
			cut(s)
			s.stays(first, 10*length)
			for _, period := range []time.Duration{3, 7, 10, 13, 20, 45, 100} {
				for range 5 {
					s.HealAll()
					s.stays(first, length*period/100)
					cut(s)
					s.stays(first, length*period/100)
				}
			}
		})
	}
}

// keep cuts every link but those for which kept is true.
func (s *script) keep(kept func(low, high int) bool) {
	for high := range s.Client {
		for low := range high {
			if !kept(low, high) {
				s.Cut(low, high)
			}
		}
	}
}

func TestLeaderStaysWithOnlyOneStandbysLinks(t *testing.T) {
	s := running(t, cast("ABCDE", "abcde"))
	s.keep(func(_, high int) bool { return high == e })
	s.stays(s.leads(a, 0), 10*length)
}

func TestLeaderReturnsWithOnlyOneStandbysLinks(t *testing.T) {
	s := running(t, cast("ABCDE", "abcde"))
	s.keep(func(low, high int) bool { return high == e && low != a })
	s.stays(s.leads(b, length+10*hop), 10*length)
}

func TestLeaderStaysOnAChain(t *testing.T) {
	s := running(t, cast("ABCDE", "abcde"))
	s.keep(func(low, high int) bool { return high == low+1 })
	s.stays(s.leads(a, 0), 10*length)
}

func TestChainOfTwentyElectsAndFailsOver(t *testing.T) {
	s := stage(t, cast("ABCDEFGHIJKLMNOPQRST", "at"), func(x, y int) bool { return x-y == 1 || y-x == 1 }).warm()
	s.Resign(s.leads(a, 0), false)
	s.stays(s.leads(19, 40*hop), 2*length)
}

func TestAnswersFindTheOnlyWayBack(t *testing.T) {
	// The leader's requests reach the relay H by six links, of which only the last works both
	// ways, and the one voter, I, is behind H.
	s := stage(t, cast("abcdefghI", "a"), func(x, y int) bool {
		low, high := min(x, y), max(x, y)
		return low == a && high < 7 || low != a && high == 7 || low == 7
	}).warm()
	for middle := b; middle < 6; middle++ {
		s.CutOneWay(7, middle)
	}
	s.stays(s.leads(a, 0), 10*length)
}

func TestDeafMemberKeepsNobodyOut(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	s.CutOneWay(b, a)
	s.CutOneWay(c, a)
	s.stays(s.leads(b, length), 10*length)
}

func TestBestRankedMemberReturnsWithoutUnseating(t *testing.T) {
	members := cast("ABC", "abc")
	members[c].Candidate.Priority = 10
	s := running(t, members)
	s.leads(c, 0)
	s.Kill(c)
	next := s.leads(a, 3*hop)
	s.Start(c)
	s.stays(next, 10*length)
}

func TestMuteLinksAreProbedAndHealthyOnesAreNot(t *testing.T) {
	s := running(t, cast("ABC", "abc"))
	probed := func(member int, port protocol.Port) bool {
		for _, e := range s.saw(member, lease.Probe) {
			if e.Port == port {
				return true
			}
		}
		return false
	}
	s.Run(5 * length)
	for member := range 3 {
		if got := s.saw(member, lease.Probe); len(got) > 0 {
			t.Errorf("member %d of a healthy group probes: %v", member, got)
		}
	}
	s.Cut(a, b)
	if s.Run(length * 3 / 10); !probed(a, b) || !probed(b, a) || probed(a, c) {
		t.Errorf("after a cut, a probes %v and b probes %v", s.saw(a, lease.Probe), s.saw(b, lease.Probe))
	}
	s.Freeze(a)
	if s.Run(length * 3 / 10); !probed(c, protocol.NoPort) {
		t.Error("c does not probe its links when the leader is mute")
	}
}
