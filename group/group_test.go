package group_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, storetest.Config{Open: func(t *testing.T, names []string) (members []storetest.Member) {
		c := newCluster(t, names...)
		for _, name := range names {
			cut := func() { c.cutAllBut(func(a, b string) bool { return a != name && b != name }) }
			members = append(members, storetest.Member{Store: c.join(c.config(name)), Cut: cut, Heal: c.heal})
		}
		return members
	}})
}

func TestJoinDoesNotWaitAndReadySaysWhy(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a", "b", "c")
	c.direct = true
	config := c.config("a")
	config.Lease = time.Hour
	if err := c.join(config).Ready(); err == nil || !strings.Contains(err.Error(), "starting") {
		t.Errorf("a starting voter: %v", err)
	}
	config = c.config("b")
	config.Key = group.NewKey()
	b := c.join(config)
	c.eventually("b names both causes", func() bool {
		text := fmt.Sprint(b.Ready())
		return strings.Contains(text, "no majority") && strings.Contains(text, "different group keys") && strings.Contains(text, "c at "+c.home("c"))
	})
}

func TestWrongConfigs(t *testing.T) {
	c := newCluster(t, "a", "b", "c")
	for want, change := range map[string]func(*group.Config){
		"not among the peers (a, b, c)": func(c *group.Config) { c.Name = "d" },
		"so it votes":                   func(c *group.Config) { c.NoVote = true },
		"listens on no port":            func(c *group.Config) { c.Name, c.NoVote, c.Listen = "d", true, ":1" },
		"no peers":                      func(c *group.Config) { c.Peers = nil },
		"the lease 3ns":                 func(c *group.Config) { c.Lease = 3 },
		"write HOST:PORT":               func(c *group.Config) { c.Listen = "7400" },
		`no path from "a" to c`:         func(c *group.Config) { c.Topology = [][2]string{{"a", "b"}, {"b", "C"}} },
		`no path from "a" to b, c`:      func(c *group.Config) { c.Topology = [][2]string{{"a", "x"}, {"x", "y"}, {"y", "b"}, {"b", "c"}} },
	} {
		config := c.config("a")
		change(&config)
		if _, err := group.Join(t.Context(), config); !errors.Is(err, group.ErrConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATakenPortStopsTheStartAndFreesTheFolder(t *testing.T) {
	c := newCluster(t, "a")
	taken := must(net.Listen("tcp", c.home("a")))
	if _, err := group.Join(t.Context(), c.config("a")); err == nil || !strings.Contains(err.Error(), c.home("a")) {
		t.Errorf("got %v", err)
	}
	taken.Close()
	c.join(c.config("a"))
}

func TestTwoVotersAreWarned(t *testing.T) {
	c, log := newCluster(t, "a", "b"), &strings.Builder{}
	config := c.config("a")
	config.Logger = slog.New(slog.NewTextHandler(log, nil))
	c.join(config).Close()
	if !strings.Contains(log.String(), "two voters tolerate no failure") {
		t.Errorf("the log is %q", log)
	}
}

func TestAMemberWithoutAVoteLeadsAndAClientFollows(t *testing.T) {
	c := start(t, "a", "b", "c")
	client := c.client()
	next, stop := iter.Pull2(primus.Observe(c.bounded(), client, job))
	defer stop()
	if leader, err, _ := next(); err != nil || leader.Name != "" {
		t.Fatalf("at first: %+v, %v", leader, err)
	}
	c.join(c.config("x"))
	c.run("x", job, primus.Advertise("x:80"))
	first := c.next()
	if leader, err, _ := next(); err != nil || leader != (primus.Leader{Election: job, Name: "x", Token: first.Token(), Advertise: "x:80"}) {
		t.Fatalf("then: %+v, %v", leader, err)
	}
	c.stand("b")
	c.shows(client, map[string]string{"x": "leader self", "a": "witness direct", "b": "candidate direct"})
	if leader, err := client.Handover(c.bounded(), job, "b"); err != nil || leader.Token != c.next().Token() {
		t.Errorf("the handover: %+v, %v", leader, err)
	}
	if _, err := client.Campaign(t.Context(), job, primus.Candidate{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a client's campaign: %v", err)
	}
}

func TestAClientSaysAtOnceThatItReachesNobody(t *testing.T) {
	c := newCluster(t, "a", "b")
	c.direct = true
	c.join(c.config("a"))
	c.key = group.NewKey()
	_, err := c.client().Status(c.bounded(), job)
	if err == nil || errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "different group keys") || !strings.Contains(err.Error(), "b at") {
		t.Fatal(err)
	}
}

// The order of events shows that the release, and not the end of the lease, freed the election.
func TestAReleaseOnAFreshConnectionWaitsForNoDeadVoter(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a", "b", "c")
	c.joinAll(func(config *group.Config) { config.Lease = 3 * lease })
	first := c.lead()
	end := time.Now().Add(first.Remaining())
	c.members["a"].Close()
	frozen := must(net.Listen("tcp", c.home("a"))) // It takes connections and says nothing.
	defer frozen.Close()

	guard := c.client()
	if err := errors.Join(guard.Release(c.bounded(), first.Receipt(), false), guard.Close()); err != nil {
		t.Fatal(err)
	}
	if c.next(); time.Now().After(end) {
		t.Error("the successor waited for the term to run out")
	}
}

func TestAReleaseIsDeliveredBeforeCloseReturns(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a", "b", "c")
	c.joinAll(func(config *group.Config) { config.Lease = 3 * lease })
	grant := must(c.members["a"].Campaign(c.bounded(), job, primus.Candidate{}))
	c.stand("b")
	c.shows(c.members["a"], map[string]string{"b": "candidate direct"})
	end := time.Now().Add(grant.Term().Remaining())

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	_ = grant.Release(impatient, false)
	c.members["a"].Close()
	if c.next(); time.Now().After(end) {
		t.Error("the successor waited for the term to run out")
	}
}

func TestReleasingOnesOwnTermByReceiptEndsIt(t *testing.T) {
	c := start(t, "a")
	term := must(c.members["a"].Campaign(c.bounded(), job, primus.Candidate{})).Term()
	if err := c.members["a"].Release(c.bounded(), term.Receipt(), false); err != nil || term.Valid() {
		t.Errorf("the release gave %v, and the term's validity is %v", err, term.Valid())
	}
}

func TestTopologyLimitsLinks(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a", "b", "c", "d")
	c.joinAll(func(config *group.Config) { config.Topology = [][2]string{{"a", "b"}, {"c", "b"}, {"c", "d"}} })
	first := c.lead()
	c.shows(c.client(), map[string]string{"a": "leader self", "b": "candidate direct", "c": "candidate relayed", "d": "candidate relayed"})
	c.keeps(first, lease)
	for _, pair := range [][2]string{{"a", "c"}, {"c", "a"}, {"a", "d"}, {"d", "b"}} {
		if c.wires[pair].Open() > 0 {
			t.Errorf("%s has dialled %s", pair[0], pair[1])
		}
	}
	c.eventually("one connection joins a and b", func() bool { return c.wire("a", "b").Open()+c.wire("b", "a").Open() == 1 })
}

func TestAThousandElections(t *testing.T) {
	elections := 1000
	if testing.Short() {
		elections = 50
	}
	c := newCluster(t, "a", "b", "c")
	c.direct = true
	c.joinAll()
	var leave []func()
	var spells []spell
	for i := range elections {
		leave = append(leave, c.run("a", fmt.Sprint("shard-", i)))
	}
	for range elections {
		s := c.next()
		spells = append(spells, s)
		c.run("b", s.Election())
	}
	c.keeps(spells[0], lease)
	for _, s := range spells {
		c.keeps(s, 0)
	}
	for _, stop := range leave {
		go stop()
	}
	for range elections {
		if s := c.next(); s.name != "b" {
			t.Fatalf("%s leads %s", s.name, s.Election())
		}
	}
}

func TestFiftyMembers(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes over a thousand TLS connections")
	}
	c, want := newCluster(t), map[string]string{}
	for i := range 50 {
		c.voters = append(c.voters, fmt.Sprintf("m%02d", i))
		want[c.voters[i]] = "candidate direct"
	}
	c.direct, want["m00"] = true, "leader self"
	c.joinAll()
	// On a busy machine the handshakes take every cycle for a while, so let them finish.
	for _, name := range c.voters {
		c.eventually(name+" is linked to all", func() bool {
			status, err := c.members[name].Status(c.bounded(), job)
			return err == nil && !slices.ContainsFunc(status.Members, func(m primus.Member) bool {
				return m.Reach != primus.ReachDirect && m.Reach != primus.ReachSelf
			})
		})
	}
	first := c.lead()
	c.shows(c.client(), want)
	c.keeps(first, lease)
	c.leave["m00"]()
	c.keeps(c.next(), lease)
}
