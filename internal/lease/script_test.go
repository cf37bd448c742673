package lease_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

// What scripted runs share: a lease, the time of one hop, and the members' indexes.
const (
	length = time.Second
	hop    = 100 * time.Microsecond
	job    = "job"
)

const (
	a = iota
	b
	c
	d
	e
)

// script is a group that a test steers by hand. The test fails if a promise is broken.
type script struct {
	*leasesim.Group
	t      testing.TB
	events map[int][]lease.Event // all but Extended
}

// cast returns a member for each letter. Capitals vote, and only those in standing stand.
func cast(letters, standing string) []leasesim.Member {
	members := leasesim.Voters(job, length, strings.Split(strings.ToLower(letters), "")...)
	var voters []string
	for i := range members {
		if letters[i] <= 'Z' {
			voters = append(voters, members[i].Name)
		}
	}
	for i := range members {
		if members[i].Voters = voters; !strings.Contains(standing, members[i].Name) {
			members[i].Elections = nil
		}
	}
	return members
}

// stage makes a group that is yet to be started.
func stage(t testing.TB, members []leasesim.Member, linked func(a, b int) bool) *script {
	g := must(leasesim.New(leasesim.Config{Members: members, Weather: faults.Weather{Latency: hop}, Linked: linked}))
	s := &script{g, t, map[int][]lease.Event{}}
	g.OnEvent = func(node int, e lease.Event) {
		if e.Kind != lease.Extended {
			s.events[node] = append(s.events[node], e)
		}
	}
	t.Cleanup(func() {
		if g.Violation != nil {
			t.Error(g.Violation)
		}
	})
	return s
}

// running returns a fully linked group whose voters are all ready.
func running(t testing.TB, members []leasesim.Member) *script { return stage(t, members, nil).warm() }

func (s *script) warm() *script {
	s.StartAll()
	s.Run(length * 3 / 2)
	return s
}

// leads runs until a member leads, and fails the test if that takes longer than the limit.
func (s *script) leads(member int, limit time.Duration) *leasesim.Term {
	s.t.Helper()
	if !s.RunUntil(limit, func() bool { t := s.Leader(job); return t != nil && t.Member == member }) {
		s.t.Fatalf("%s does not lead within %v; the leader is %+v (%v)", s.Members[member].Name, limit, s.Leader(job), s.Violation)
	}
	return s.Leader(job)
}

// stays runs for a while, and fails the test unless a term lasts.
func (s *script) stays(t *leasesim.Term, span time.Duration) {
	s.t.Helper()
	if s.Run(span); !s.Valid(t) || s.Now()-t.Renewed > length/2 {
		s.t.Fatalf("at %v the term is over or failing: %+v", s.Now(), t)
	}
}

// finished runs until a node's errand is over.
func (s *script) finished(node int, id uint64) lease.Event {
	s.t.Helper()
	at := func() int {
		return slices.IndexFunc(s.events[node], func(e lease.Event) bool { return e.Kind == lease.Finished && e.ID == id })
	}
	if !s.RunUntil(2*length, func() bool { return at() >= 0 }) {
		s.t.Fatalf("errand %d never finished", id)
	}
	return s.events[node][at()]
}

func (s *script) saw(node int, kind lease.Kind) []lease.Event {
	return slices.DeleteFunc(slices.Clone(s.events[node]), func(e lease.Event) bool { return e.Kind != kind })
}

// hold takes the messages that match off the network, until the next hold.
func (s *script) hold(match func(leasesim.Packet) bool) *[]leasesim.Packet {
	var held []leasesim.Packet
	s.Intercept = func(p leasesim.Packet) bool {
		if !match(p) {
			return false
		}
		held = append(held, p)
		return true
	}
	return &held
}

func (s *script) deliver(held *[]leasesim.Packet) {
	s.t.Helper()
	if len(*held) == 0 {
		s.t.Fatal("no message was held")
	}
	for _, p := range *held {
		s.Deliver(p)
	}
}

func is(p leasesim.Packet, kind string) bool { return p.Msg.String() == kind }

func (s *script) ready(node int) error { return s.Node(node).Ready(s.Clock(node)) }
