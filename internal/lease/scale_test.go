package lease_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/internal/plain"
)

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s%04d", prefix, i)
	}
	return names
}

// traffic counts the messages and their bytes while something happens.
func (s *script) traffic(during func()) (messages, bytes int) {
	s.OnPacket = func(p leasesim.Packet) { messages, bytes = messages+1, bytes+len(must(cbor.Marshal(p.Msg))) }
	during()
	s.OnPacket = nil
	return messages, bytes
}

func TestHealthyTrafficIsLinearInMembers(t *testing.T) {
	for _, voters := range []int{3, 50} {
		perMember := map[int]int{}
		for _, count := range []int{10, 50} {
			names := numbered("m", count)
			members := leasesim.Voters(job, length, names...)
			for i := range members {
				members[i].Voters = names[:min(voters, count)]
			}
			s := running(t, members)
			messages, bytes := s.traffic(func() { s.Run(length) })
			if want := 10 * 2 * (count - 1); messages != want {
				t.Errorf("%d members sent %d messages in ten renewals, want %d", count, messages, want)
			}
			perMember[count] = bytes / (count - 1)
			takeover, _ := s.traffic(func() { s.Resign(s.leads(0, 0), false); s.leads(1, 3*hop); s.Run(10 * hop) })
			if takeover > 8*count {
				t.Errorf("%d members sent %d messages for a takeover", count, takeover)
			}
			t.Logf("%d members, %d voters: %d messages and %d bytes a lease; %d messages a takeover", count, min(voters, count), messages, bytes, takeover)
		}
		if perMember[50] > perMember[10]*21/20 {
			t.Errorf("the bytes for each member grow with the group: %v", perMember)
		}
	}
}

func TestCandidatesJoinALargeGroupForFree(t *testing.T) {
	members := leasesim.Voters(job, length, numbered("m", 50)...)
	for i := 1; i < len(members); i++ {
		members[i].Elections = nil
	}
	s := running(t, members)
	term := s.leads(a, 0)
	messages, _ := s.traffic(func() {
		for member := 1; member < len(members); member++ {
			s.Stand(member, job)
		}
		s.stays(term, length)
	})
	if want := 10 * 2 * 49; messages != want {
		t.Errorf("ten renewals and 49 new candidates took %d messages, want %d", messages, want)
	}
	s.Resign(term, false)
	s.leads(b, 3*hop)
}

func crowded(t testing.TB, elections int) (*script, []string) {
	members, names := cast("ABC", ""), numbered("e", elections)
	for i := range members {
		members[i].Elections = names
	}
	return running(t, members), names
}

func TestThousandElectionsShareTheirMessages(t *testing.T) {
	s, elections := crowded(t, 1000)
	messages, bytes := s.traffic(func() { s.Run(length) })
	if batches := (1000 + lease.MaxItems - 1) / lease.MaxItems; messages != 10*2*2*batches {
		t.Errorf("ten renewals took %d messages", messages)
	}
	t.Logf("%d messages and %d bytes a lease", messages, bytes)
	s.Weather.DiskLatency = time.Hour
	s.Freeze(a)
	s.Run(length + 5*hop)
	for _, election := range elections {
		if term := s.Leader(election); term == nil || term.Member != b {
			t.Fatalf("%s has the leader %+v", election, term)
		}
	}
	if len(s.Terms) != 2000 {
		t.Errorf("there were %d terms", len(s.Terms))
	}
}

func TestIdleElectionsAreForgottenButNotTheirTokens(t *testing.T) {
	size := func(s *script) int { return len(must(plain.For[lease.Node]()).Append(nil, s.Node(b))) }
	s := running(t, cast("ABC", ""))
	s.Run(5 * length)
	empty := size(s)
	for range 2 {
		for _, election := range numbered("e", 300) {
			s.Stand(a, election)
			s.RunUntil(length, func() bool { return s.Leader(election) != nil })
			s.Resign(s.Leader(election), false)
		}
		s.Run(5 * length)
		if idle := size(s); idle > empty+100 {
			t.Errorf("a node's state grew from %d bytes to %d", empty, idle)
		}
	}
	if s.Step() {
		t.Error("an idle group still has a timer or a message")
	}
}

func BenchmarkRenewal(b *testing.B) {
	for _, elections := range []int{1, 1000, 10000} {
		b.Run(fmt.Sprint(elections), func(b *testing.B) {
			s, _ := crowded(b, elections)
			for b.Loop() {
				s.Run(length / 10)
			}
		})
	}
}
