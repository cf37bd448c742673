package group_test

import (
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

func TestAHalfFailedSwitchChangesNoLeader(t *testing.T) {
	t.Parallel()
	for name, cuts := range map[string][][2]string{
		"both ways":       {{"a", "b"}, {"b", "a"}},
		"from the leader": {{"a", "b"}},
		"to the leader":   {{"b", "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, "a", "b", "c")
			first := c.lead()
			cut := func() {
				for _, way := range cuts {
					c.cut(way[0], way[1])
				}
			}
			cut()
			c.shows(c.members["b"], map[string]string{"a": "leader self", "b": "candidate relayed", "c": "candidate direct"})
			c.keeps(first, lease+lease/2)
			for _, pause := range []time.Duration{lease / 20, lease / 6, lease / 3} {
				c.heal()
				c.keeps(first, pause)
				cut()
				c.keeps(first, pause)
			}
			c.heal()
			c.shows(c.members["b"], map[string]string{"a": "leader self", "b": "candidate direct"})
			c.keeps(first, 0)
		})
	}
}

func TestPartialConnectivity(t *testing.T) {
	t.Parallel()
	five := []string{"a", "b", "c", "d", "e"}
	for name, keep := range map[string]func(x, y string) bool{
		"only one standby has links": func(x, _ string) bool { return x == "c" },
		"a line":                     func(x, y string) bool { return x[0]+1 == y[0] },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, five...)
			first := c.lead()
			c.cutAllBut(keep)
			c.keeps(first, 2*lease)
			c.shows(c.members["a"], map[string]string{"a": "leader self", "e": "candidate relayed"})
		})
	}
	t.Run("the leader is cut off too", func(t *testing.T) {
		c := start(t, five...)
		c.lead()
		c.cutAllBut(func(x, y string) bool { return x == "c" && y != "a" })
		second := c.next()
		if second.name == "a" {
			t.Fatal("a leads again without a link")
		}
		c.heal()
		c.keeps(second, lease)
	})
}

func TestDeadConnectionsAreReplacedWithinTheTerm(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "a", "b", "c")
	c.joinAll(func(config *group.Config) { config.Lease = 2 * lease })
	first := c.lead()
	for _, wire := range c.wires {
		wire.CutOpen(proxy.Both)
	}
	c.keeps(first, 2*lease)
}

func TestBadInputLeavesTheLeaderAlone(t *testing.T) {
	c := start(t, "a", "b", "c")
	first := c.lead()
	for _, name := range c.voters {
		defer must(net.Dial("tcp", c.home(name))).Close()
		noise := must(net.Dial("tcp", c.home(name)))
		defer noise.Close()
		_, _ = noise.Write([]byte("GET / HTTP/1.1\r\n\r\n"))
	}
	wrongKey := c.config("x")
	wrongKey.Key = group.NewKey()
	c.join(wrongKey)
	c.stand("x")

	insider := must(link.New(link.Config{Service: "group", Key: c.key, Patience: time.Minute}))
	defer insider.Close()
	for _, frame := range [][]byte{[]byte("not CBOR"), link.Encode(struct{}{}), make([]byte, link.MaxFrame)} {
		conn := must(insider.Dial(t.Context(), c.home("a"), func() []byte { return link.Encode(struct{}{}) }))
		conn.Send(frame)
		for _, err := conn.Receive(); err == nil; _, err = conn.Receive() {
			continue // Until the member hangs up.
		}
	}
	c.keeps(first, lease)
}

// refused checks that a member stops by itself, for a reason.
func (c *cluster) refused(config group.Config, reason string) {
	c.Helper()
	m := must(group.Join(c.Context(), config))
	defer m.Close()
	_, err := m.Campaign(c.bounded(), job, primus.Candidate{})
	if !errors.Is(err, group.ErrRefused) || !strings.Contains(err.Error(), reason) {
		c.Fatalf("got %v, want a refusal with %q", err, reason)
	}
	<-m.Done()
	if !errors.Is(m.Err(), group.ErrRefused) || !errors.Is(m.Ready(), group.ErrRefused) {
		c.Errorf("Err is %v, and Ready %v", m.Err(), m.Ready())
	}
}

func TestANewcomerThatConflictsIsTurnedAway(t *testing.T) {
	c := start(t, "a", "b", "c")
	first := c.lead()
	c.refused(c.elsewhere(c.config("a")), `already the voter "a"`)
	c.refused(c.elsewhere(c.config("b")), `already the voter "b"`)
	c.voters = []string{"a", "b", "d"}
	c.refused(c.config("d"), "one voter at a time")
	c.keeps(first, lease/2)
	c.ready("a", "b", "c")
}

func TestATwinIsFoundInAGroupOfOne(t *testing.T) {
	c := start(t, "a")
	first := c.lead()
	c.refused(c.elsewhere(c.config("a")), `already the voter "a"`)
	c.keeps(first, lease/2)
}

func TestAMemberIsLetInAfterAPowerCut(t *testing.T) {
	c := start(t, "a", "b", "c")
	first := c.lead()
	// No word of its end gets out, so the others still hold its connections.
	for pair, wire := range c.wires {
		if pair[0] == "b" || pair[1] == "b" {
			wire.CutOpen(proxy.Both)
		}
	}
	go c.members["b"].Close()
	<-c.members["b"].Done()
	c.join(c.elsewhere(c.config("b")))
	c.ready("b")
	c.members["c"].Close()
	c.keeps(first, lease+lease/2)
}
