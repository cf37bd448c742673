package lease_test

import (
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

func TestFiftyMembersOnOneBusyProcessorRecover(t *testing.T) {
	const length = 3 * time.Second
	s := stage(t, leasesim.Voters(job, length, numbered("m", 50)...), nil)
	s.Weather.Cost, s.Weather.Dialling = 20*time.Microsecond, length/3
	messages := 0
	s.OnPacket = func(leasesim.Packet) {
		if messages++; s.LastArrival() > s.Now()+length/4 {
			t.Fatalf("at %v, after %d messages, they queue for a quarter of a lease", s.Now(), messages)
		}
	}
	for member := range 50 {
		s.Start(member)
		s.Run(time.Millisecond)
	}
	s.leads(a, length*12/10)
	s.Run(length / 2)
	t.Logf("%d messages for the start", messages)
	messages = 0
	s.Freeze(a)
	next := s.leads(b, length+20*time.Millisecond)
	t.Logf("%d messages for a frozen leader", messages)
	messages = 0
	s.keep(func(low, high int) bool { return low != b || high == c })
	s.stays(next, length)
	t.Logf("%d messages a lease for a leader with one link", messages)
}

func TestFiftyMembersSwampedByTheirOwnStartRecover(t *testing.T) {
	const length = 3 * time.Second
	s := stage(t, leasesim.Voters(job, length, numbered("m", 50)...), nil)
	s.Weather.Cost, s.Weather.Dialling = 100*time.Microsecond, length
	s.StartAll()
	if !s.RunUntil(5*length, func() bool { return s.Leader(job) != nil }) {
		t.Fatalf("nobody leads, and messages queue for %v", s.LastArrival()-s.Now())
	}
	s.stays(s.Leader(job), 2*length)
}

// A processor for 20,000 messages a second, and one for 5,000.
func TestFiftyMembersRecoverInWhateverOrderTheirLinksOpen(t *testing.T) {
	const length = 3 * time.Second
	for cost, limit := range map[time.Duration]time.Duration{50 * time.Microsecond: 3 * length, 200 * time.Microsecond: 12 * length} {
		for seed := range uint64(4) {
			g := must(leasesim.New(leasesim.Config{
				Members: leasesim.Voters(job, length, numbered("m", 50)...), Seed: seed,
				Weather: faults.Weather{Latency: hop, Cost: cost, Dialling: length},
			}))
			g.StartAll()
			g.Run(limit)
			first := g.Leader(job)
			if g.Run(2 * length); first == nil || !g.Valid(first) || g.Violation != nil {
				t.Errorf("seed %d at %v a message: after %v the term is %+v, with the violation %v", seed, cost, limit, first, g.Violation)
			}
		}
	}
}

// A client's first few links answer at once, and the rest of the group through them.
func TestAskingABusyGroupForItsStatusChangesNoLeader(t *testing.T) {
	s := running(t, leasesim.Voters(job, length, numbered("m", 50)...))
	term := s.leads(a, 0)
	s.Weather.Cost = 20 * time.Microsecond
	for member := 4; member < 50; member++ {
		s.Cut(s.Client, member)
	}
	s.Intercept = func(p leasesim.Packet) bool {
		if p.To != s.Client || !p.Msg.Relayed || p.Lost {
			return false
		}
		s.After(length/5, func() { s.deliver(&[]leasesim.Packet{p}) })
		return true
	}
	s.Start(s.Client)
	for range 3 {
		s.Census(s.Client, job)
		s.stays(term, length)
	}
}

func TestALeaderThatIsLateIsNotBuriedUnderSurveys(t *testing.T) {
	s := running(t, leasesim.Voters(job, length, numbered("m", 50)...))
	term := s.leads(a, 0)
	surveyors := map[int]bool{}
	s.OnPacket = func(p leasesim.Packet) {
		if is(p, "survey") && !p.Msg.Relayed {
			surveyors[p.From] = true
		}
	}
	s.Freeze(a)
	s.Run(length * 4 / 10)
	s.Thaw(a)
	if s.stays(term, length); len(surveyors) != 3 {
		t.Errorf("%d candidates surveyed, want the best three", len(surveyors))
	}
}

func TestAFloodEndsHoweverLateItsCopiesCome(t *testing.T) {
	s := running(t, cast("ABCD", ""))
	s.Weather.Jitter = 10 * length
	s.Cut(a, c)
	s.Cut(a, d)
	s.Start(a)
	s.Run(length)
	s.PowerOff(a)
	s.Run(100 * length)
	if messages, _ := s.traffic(func() { s.Run(100 * length) }); messages > 0 {
		t.Errorf("a group with nothing to do sent %d messages", messages)
	}
}
