package group_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/primus-election/primus/group"
)

// restart replaces a member, and waits until it is ready.
func (c *cluster) restart(name string, change func(*group.Config)) {
	c.Helper()
	c.members[name].Close()
	config := c.config(name)
	change(&config)
	c.join(config)
	c.ready(name)
}

// The leader has no vote here, so that one term sees a majority of the voters change.
func TestChangingTheLease(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for many leases")
	}
	t.Parallel()
	for name, leases := range map[string][2]time.Duration{"shorter": {3 * lease, lease}, "longer": {lease, 2 * lease}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, "a", "b", "c")
			c.joinAll(func(config *group.Config) { config.Lease = leases[0] })
			config := c.config("x")
			config.Lease = leases[0]
			c.join(config)
			c.stand("x")
			first := c.next()
			for _, name := range c.voters[:2] {
				c.restart(name, func(config *group.Config) { config.Lease = leases[1] })
			}
			c.members["c"].Close()
			c.keeps(first, leases[0])
		})
	}
}

// roll restarts the members in turn. Only the leader's own restart may end a term, and
// another must then begin before that member is back.
func (c *cluster) roll(leader spell, names ...string) spell {
	c.Helper()
	for _, name := range names {
		c.keeps(leader, 0)
		if c.leave[name](); name == leader.name {
			leader = c.next()
		}
		c.restart(name, func(*group.Config) {})
		c.stand(name)
	}
	c.keeps(leader, 0)
	return leader
}

func TestRotatingTheKey(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for nine restarts")
	}
	c := start(t, "a", "b", "c")
	leader, old, fresh := c.lead(), c.key.Bytes(), group.NewKey().Bytes()
	for _, text := range []string{string(old) + string(fresh), string(fresh) + string(old), string(fresh)} {
		c.key = must(group.ParseKey([]byte(text)))
		leader = c.roll(leader, c.voters...)
	}
	c.key = must(group.ParseKey(old))
	if _, err := c.client().Status(c.bounded(), job); err == nil || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with the old key: %v", err)
	}
}

func TestReplacingAVoter(t *testing.T) {
	c := start(t, "a", "b", "c")
	leader := c.lead()

	c.voters = []string{"a", "b", "c", "d"}
	c.join(c.config("d"))
	c.ready("d")
	c.stand("d")
	leader = c.roll(leader, "a", "b", "c")

	c.voters = []string{"b", "c", "d"}
	leader = c.roll(leader, "b", "c", "d")
	if c.leave["a"](); leader.name == "a" {
		leader = c.next()
	}
	c.members["a"].Close()
	c.keeps(leader, lease)
}
