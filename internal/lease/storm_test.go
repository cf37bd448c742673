package lease_test

import (
	"slices"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

// The acts of a seeded run, in order.

type mishap struct {
	name   string
	strike func(r *run, member int)
}

var mishaps = []mishap{
	{"cut", func(r *run, m int) { r.Cut(m, r.member()) }},
	{"cut one way", func(r *run, m int) { r.CutOneWay(r.member(), m) }},
	{"isolate", func(r *run, m int) { r.Isolate(m) }},
	{"deafen", func(r *run, m int) {
		for other := range r.Members {
			r.CutOneWay(other, m)
		}
	}},
	{"heal", func(r *run, _ int) { r.HealAll() }},
	{"freeze", func(r *run, m int) { r.Freeze(m); r.later(func() { r.Thaw(m) }) }},
	{"suspend", func(r *run, m int) { r.Suspend(m); r.later(func() { r.Thaw(m) }) }},
	{"restart", (*run).restart},
	{"crash", func(r *run, m int) { r.Crash(m); r.later(func() { r.revive(m) }) }},
	{"power off", func(r *run, m int) { r.PowerOff(m); r.later(func() { r.revive(m) }) }},
	{"kill", func(r *run, m int) { r.Kill(m); r.later(func() { r.Crash(r.Guard); r.revive(m) }) }},
	{"wipe", func(r *run, m int) { r.Wipe(m); r.wiped[m] = true; r.restart(m) }},
	{"fill the disk", func(r *run, m int) { r.FillDisk(m, true); r.restart(r.member()) }},
	{"drift", func(r *run, _ int) {
		for m := range r.Members {
			r.SetRate(m, pick(r, 1000, 1100))
		}
	}},
	{"hand over", func(r *run, m int) {
		from, election := pick(r, m, r.Client), pick(r, r.elections...)
		id := r.Handover(from, election, pick(r, "", r.Members[r.member()].Name))
		r.later(func() { r.Do(from, func(n *lease.Node, out *lease.Out) { n.Cancel(id, election, out) }) })
	}},
	{"resign", func(r *run, _ int) {
		if t := r.Leader(pick(r, r.elections...)); t != nil {
			r.Resign(t, false)
			r.Stand(t.Member, t.Election)
		}
	}},
	{"withdraw", func(r *run, m int) { r.Withdraw(m, pick(r, r.elections...)) }},
}

func (r *run) member() int { return r.random.IntN(r.Client) }

// later does something within a lease and a half, unless the storm is over by then.
func (r *run) later(f func()) {
	r.After(r.upTo(r.longest*3/2), func() {
		if r.core == nil {
			f()
		}
	})
}

// restart may change a member's voters and lease, within the assumptions.
func (r *run) restart(m int) {
	r.Members[m].Voters = r.lists[len(r.lists)-1]
	r.Members[m].Lease = pick(r, r.shortest, r.longest)
	if r.wiped[m] {
		r.Members[m].Lease = r.longest
	}
	r.Start(m)
}

func (r *run) revive(m int) {
	if r.State(m) == faults.Down {
		r.restart(m)
	}
}

// storm lets the seed choose which faults exist, and then when they strike.
func (r *run) storm() {
	if !r.one(4) {
		r.Run(r.longest + r.shortest/10)
	}
	w := &r.Weather
	w.Loss, w.Duplication, w.Straggling = pick(r, 0, 0, 0.05, 0.3), pick(r, 0, 0, 0.2), pick(r, 0, 0, 0.05, 0.5)
	w.Delay = pick(r, r.shortest/50, r.shortest/5, r.longest*6/5)
	if r.one(6) {
		w.Latency, w.DiskLatency = r.upTo(r.shortest/10), r.upTo(r.shortest/2)
	}
	mix := []mishap{pick(r, mishaps...)}
	for range r.random.IntN(6) {
		mix = append(mix, pick(r, mishaps...))
	}
	for range 2 + r.random.IntN(12) {
		victim, fault := r.member(), pick(r, mix...)
		if t := r.Leader("x"); t != nil && r.one(2) {
			victim = t.Member
		}
		r.tell("fault:", fault.name, victim)
		fault.strike(r, victim)
		// Half the faults come right behind a change of leader, or of the weather.
		terms, eager := len(r.Terms), r.one(2)
		r.RunUntil(r.upTo(pick(r, r.shortest/100, r.shortest/4, r.longest)), func() bool { return eager && len(r.Terms) > terms })
	}
}

// heal mends everything, or only a tree that joins a candidate and a bare majority.
func (r *run) heal() {
	r.Weather = r.calm
	r.core = []int{slices.IndexFunc(r.Members, func(m leasesim.Member) bool { return m.Elections != nil })}
	partial := len(r.lists) == 1 && r.one(2)
	for len(r.core) < r.Client && (!partial || r.voters(r.core) <= len(r.lists[0])/2) {
		if in, m := pick(r, r.core...), r.member(); r.Neighbours(in, m) && !slices.Contains(r.core, m) {
			r.Heal(in, m)
			r.core = append(r.core, m)
		}
	}
	r.note(len(r.core) < r.Client, "a partial healing")
	if len(r.core) == r.Client {
		r.HealAll()
	}
	r.tell("healing", r.core)
	for _, m := range r.core {
		r.FillDisk(m, false)
		r.Thaw(m)
		if r.State(m) == faults.Down || r.mustChange(m) {
			r.restart(m)
		}
		for _, election := range r.Members[m].Elections {
			r.Stand(m, election)
		}
	}
	for _, t := range r.Terms {
		if r.State(t.Member) == faults.Running {
			r.Stand(t.Member, t.Election)
		}
	}
}

// mustChange reports whether a member has to take the new list for every list in use to have
// its voters: a voter that is added must be voting, and one that is removed may have stopped.
func (r *run) mustChange(m int) bool {
	old, next := r.lists[0], r.lists[len(r.lists)-1]
	return !slices.Equal(r.Members[m].Voters, next) && (len(next) < len(old) || !slices.Contains(old, r.Members[m].Name))
}

func (r *run) voters(members []int) (count int) {
	for _, m := range members {
		if slices.Contains(r.lists[0], r.Members[m].Name) {
			count++
		}
	}
	return count
}

// trip is the longest round trip through a healed group.
func (r *run) trip() time.Duration {
	return 2 * time.Duration(r.Client) * (r.calm.Latency + r.calm.Jitter)
}

// demandLeaders checks that a leader returns. A late message is a fault until it arrives.
func (r *run) demandLeaders() {
	lastFault := r.LastArrival()
	limit := lastFault + r.longest + r.longest/10 + 4*r.trip() + r.calm.DiskLatency
	for _, election := range r.elections {
		led := func() bool { t := r.Leader(election); return t != nil && t.Renewed > lastFault+r.trip() }
		if !r.RunUntil(limit-r.Now(), led) {
			r.fail("%q has no leader, %v after the last fault, with a lease of %v", election, r.Now()-lastFault, r.longest)
		}
	}
}

// settled waits until pleas and preemption have had their effect, and returns the leader.
func (r *run) settled() *leasesim.Term {
	for range 10 {
		t := r.Leader("x")
		if r.Run(r.longest / 4); t != nil && r.Valid(t) && t.Renewed > r.Now()-r.longest/8 {
			return t
		}
	}
	r.fail("no leader stays")
	return nil
}

// disturbStandby checks that there is no needless change.
func (r *run) disturbStandby() {
	standby := r.member()
	rest := slices.DeleteFunc(slices.Clone(r.core), func(m int) bool { return m == standby })
	if len(r.core) < r.Client || len(r.lists) > 1 || r.voters(rest) <= len(r.lists[0])/2 || !r.joined(rest) {
		return
	}
	r.RunUntil(r.longest*2, func() bool {
		return !slices.ContainsFunc(rest, func(m int) bool { return r.Node(m).Starting() })
	})
	t := r.settled()
	if t == nil || t.Member == standby {
		return
	}
	// Each of the others must have had time to join the term.
	r.RunUntil(r.longest*2, func() bool {
		return !r.Valid(t) || !slices.ContainsFunc(rest, func(m int) bool {
			_, token, _, _ := r.Grant(m, "x")
			return token != t.Token && r.voters([]int{m}) == 1
		})
	})
	if !r.Valid(t) || r.Members[standby].Candidate.Preempt {
		return
	}
	r.note(true, "a disturbed standby")
	for range 3 {
		r.tell("disturbing", standby)
		pick(r, r.Start, r.Isolate, r.Freeze, r.PowerOff)(standby)
		r.Run(r.upTo(r.longest * 2 / 3))
		if r.one(2) {
			r.HealAll()
			r.Thaw(standby)
		}
	}
	if !r.Valid(t) {
		r.fail("member %d unseated member %d: %s", standby, t.Member, t.Ending)
	}
	r.core = rest
}

// joined reports whether some members are connected among themselves.
func (r *run) joined(members []int) bool {
	reached := members[:1:1]
	for i := 0; i < len(reached); i++ {
		for _, m := range members {
			if r.Neighbours(reached[i], m) && !slices.Contains(reached, m) {
				reached = append(reached, m)
			}
		}
	}
	return len(reached) == len(members)
}

// askClient checks what a watcher and a census say.
func (r *run) askClient() {
	if r.State(r.Client) == faults.Down {
		return
	}
	r.Heal(r.Client, r.core[0])
	t := r.settled()
	if t == nil || !r.await(r.Census(r.Client, "x")) || !r.Valid(t) {
		return
	}
	r.note(true, "a census")
	name := r.Members[t.Member].Name
	if want := (primus.Leader{Election: "x", Name: name, Token: t.Token, Advertise: "at " + name}); r.errand.Status.Leader != want || r.watched["x"] != t.Token {
		r.fail("the census says %v and the watcher %d; want %v", r.errand.Status.Leader, r.watched["x"], want)
	}
}

func (r *run) await(errand uint64) bool {
	if !r.RunUntil(2*r.longest, func() bool { return r.errand != nil && r.errand.ID == errand }) {
		r.fail("errand %d never finished", errand)
	}
	return r.err == nil
}

// finishJob has a leader finish a job and exit, over a lossy network. Nobody may run it again.
func (r *run) finishJob() {
	if !r.one(5) || r.Leader("x") == nil {
		return
	}
	for m := range r.Client {
		r.Members[m].Candidate.Once, r.Members[m].Candidate.Preempt = true, false
		r.Withdraw(m, "x")
		if slices.Contains(r.core, m) {
			r.Stand(m, "x")
		}
	}
	t := r.settled()
	if t == nil {
		return
	}
	r.Weather.Loss, r.Weather.Straggling, r.Weather.Delay = pick(r, 0, 0.3), pick(r, 0, 0.3), r.shortest/10
	if r.await(r.Resign(t, true)) && r.errand.Reason == "" {
		r.Crash(t.Member)
		r.Weather = r.calm
		if r.Run(r.longest * 5 / 4); r.Leader("x") != nil {
			r.fail("member %d ran a job that member %d had done", r.Leader("x").Member, t.Member)
		}
	}
}
