package lease_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/lease"
	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed to run")
	seedCount = flag.Uint64("seeds", 1500, "how many seeds to run")
	tracing   = flag.Bool("story", false, "print every fault, message and event of each seed")
)

// rare lists what a few hundred seeds must have led to, or they prove little.
var rare = []string{
	"nobody was leading", "released by", "handed over by", "the term of", "preempted by", "no majority of voters",
	"a claim too low", "a claim blocked", "a claim past the ceiling", "a claim given up", "a relayed grant", "a wide request",
	"a missing roster", "another list", "a shorter grant", "a guest leads", "a starting voter leads", "a job done",
	"a failed write", "a probe", "a partial healing", "a disturbed standby", "a census", "a watched change",
}

func TestSeeds(t *testing.T) {
	count := *seedCount
	if testing.Short() {
		count /= 10
	}
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	var (
		next, failures atomic.Uint64
		mu             sync.Mutex
		reached        = map[string]int{}
		workers        sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < count && failures.Load() < 10; i = next.Add(1) - 1 {
				r := newRun(*firstSeed + i)
				if err := r.play(); err != nil {
					failures.Add(1)
					t.Errorf("%v\n\treplay: go test ./internal/lease -run TestSeeds -seed %d -seeds 1 -story", err, *firstSeed+i)
				}
				mu.Lock()
				for what := range r.reached {
					reached[what]++
				}
				reached["terms"] += len(r.Terms)
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	for _, what := range rare {
		if reached[what] == 0 && count >= 1000 && !t.Failed() {
			t.Errorf("no seed led to %q", what)
		}
	}
	t.Logf("%d seeds from %d", min(count, next.Load()), *firstSeed)
	for _, what := range slices.Sorted(maps.Keys(reached)) {
		t.Logf("%9d %s", reached[what], what)
	}
}

// run is one seed's group and story.
type run struct {
	*leasesim.Group
	random            *rand.Rand
	shortest, longest time.Duration // of the leases in play
	elections         []string
	calm              faults.Weather
	lists             [][]string // the voters, and what they are being changed to
	wiped             map[int]bool
	core              []int // the members that are healed

	watched map[string]int64 // what the client was last told
	errand  *lease.Event     // the last that finished
	reached map[string]bool
	err     error
}

func (r *run) one(in int) bool { return r.random.IntN(in) == 0 }

func (r *run) upTo(d time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(d) + 1))
}

func pick[T any](r *run, from ...T) T { return from[r.random.IntN(len(from))] }

func (r *run) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("at %v, "+format, append([]any{r.Now()}, args...)...)
	}
}

func (r *run) tell(args ...any) {
	if *tracing {
		fmt.Println(append([]any{r.Now()}, args...)...)
	}
}

// newRun lets the seed choose the group and the features in play.
func newRun(seed uint64) *run {
	r := &run{random: rand.New(rand.NewPCG(seed, 1)), wiped: map[int]bool{}, watched: map[string]int64{}, reached: map[string]bool{}}
	r.longest = pick(r, 200*time.Millisecond, time.Second, 3*time.Second)
	r.shortest = r.longest / pick[time.Duration](r, 1, 1, 1, 1, 2, 3)
	r.elections = pick(r, []string{"x"}, []string{"x"}, []string{"x"}, []string{"x", "y"})
	r.calm = faults.Weather{Latency: r.upTo(r.shortest / 500), Jitter: r.upTo(r.shortest / 500), DiskLatency: r.upTo(r.shortest / 200)}
	r.calm.Dialling = pick(r, 0, r.shortest/50)
	members := r.cast()
	r.Group = must(leasesim.New(leasesim.Config{Members: members, Seed: seed, Weather: r.calm, Linked: r.graph(len(members))}))
	r.OnEvent, r.OnPacket = r.onEvent, r.onPacket
	return r
}

func (r *run) cast() []leasesim.Member {
	voters := pick(r, 1, 2, 3, 3, 3, 3, 3, 3, 3, 4, 5)
	guests := pick(r, 0, 0, 0, 0, 1, 1, 2)
	if r.one(100) { // Only members with many links spare each other.
		voters, guests = pick(r, 3, 9, 17), pick(r, 0, 6, 9)
	}
	names := strings.Split("abcdefghijklmnopqrstuvwxyz", "")[:voters+guests]
	r.lists = [][]string{names[:voters]}
	if r.one(5) && len(names) > voters {
		r.lists = append(r.lists, names[:voters+1])
	} else if r.one(10) && voters > 1 {
		r.lists = append(r.lists, names[1:voters])
	}
	members := leasesim.Voters("", r.longest, names...)
	ranked, preempting, witnesses, skewed := r.one(2), r.one(4), r.one(3), r.one(2)
	for i := range members {
		m := &members[i]
		m.Voters, m.Elections, m.Lease = r.lists[0], r.elections, pick(r, r.shortest, r.longest)
		m.Candidate.Advertise, m.WindDown = "at "+m.Name, r.upTo(r.shortest/20)
		if ranked {
			m.Candidate.Priority, m.Candidate.Preempt = r.random.IntN(3), preempting && r.one(2)
		}
		if witnesses && r.one(2) {
			m.Elections = nil
		}
		if skewed {
			m.Skew = pick(r, -r.shortest/3, 0, r.shortest/3)
		}
	}
	members[r.random.IntN(len(members))].Elections = r.elections
	return members
}

// graph links all members, or only a random tree and a few more.
func (r *run) graph(n int) func(a, b int) bool {
	if !r.one(4) {
		return nil
	}
	var linked [26][26]bool
	for a := 1; a < n; a++ {
		parent := r.random.IntN(a)
		for b := range a {
			linked[a][b] = b == parent || r.one(4)
		}
	}
	return func(a, b int) bool { return linked[max(a, b)][min(a, b)] }
}

func (r *run) play() error {
	r.StartAll()
	if r.one(5) {
		r.Start(r.Client)
		r.Do(r.Client, func(n *lease.Node, out *lease.Out) { n.Watch("x", out) })
	}
	for _, act := range []func(){r.storm, r.heal, r.demandLeaders, r.disturbStandby, r.askClient, r.finishJob} {
		if act(); r.Violation != nil {
			return r.Violation
		} else if r.err != nil {
			return r.err
		}
	}
	return nil
}

func (r *run) onEvent(node int, e lease.Event) {
	if *tracing && e.Kind != lease.Extended {
		r.tell("event", node, e.Kind, e.Election, e.Term.Token, e.Reason, e.Status)
	}
	switch e.Kind {
	case lease.Won:
		r.note(!slices.Contains(r.Members[node].Voters, r.Members[node].Name), "a guest leads")
		r.note(r.Node(node).Starting(), "a starting voter leads")
		r.note(e.Lease < r.Members[node].Lease, "a shorter grant")
		fallthrough
	case lease.Lost, lease.Yield:
		for _, what := range rare[:6] {
			r.note(strings.HasPrefix(e.Reason, what), what)
		}
	case lease.Changed:
		r.watched[e.Election] = e.Status.Token
		r.note(e.Status.Token > 0, "a watched change")
	case lease.Finished:
		finished := e
		r.errand = &finished
	case lease.Done:
		r.note(true, "a job done")
	case lease.Probe:
		r.note(true, "a probe")
	case lease.Warning:
		r.note(true, "a failed write")
	case lease.TurnedAway:
		r.fail("member %d was turned away: %s", node, e.Reason)
	}
}

func (r *run) onPacket(p leasesim.Packet) {
	if *tracing {
		r.tell("   ", describe(p))
	}
	if q := p.Msg.Request; q != nil {
		r.note(q.Wide, "a wide request")
		r.note(len(q.Items) > 0 && q.Items[0].Dropped > 0, "a claim given up")
	}
	if a := p.Msg.Answer; a != nil && len(a.Votes) > 0 {
		claim, verdict := a.Votes[0].Op == lease.OpClaim, a.Votes[0].Verdict
		r.note(claim && verdict == lease.TooLow, "a claim too low")
		r.note(claim && verdict == lease.Later, "a claim blocked")
		r.note(claim && verdict == lease.Abstain && a.Lease > 0 && !a.Starting, "a claim past the ceiling")
		r.note(claim && verdict == lease.Yes && p.Msg.Relayed, "a relayed grant")
		r.note(a.NoRoster, "a missing roster")
		r.note(a.Voters != nil, "another list")
	}
	if !p.Msg.Relayed && r.one(16) {
		if err := p.Msg.Validate(); err != nil {
			r.fail("member %d sent an invalid message: %w", p.From, err)
		}
	}
}

func (r *run) note(happened bool, what string) {
	if happened {
		r.reached[what] = true
	}
}

func describe(p leasesim.Packet) string {
	text := fmt.Sprintf("%d→%d %v lost=%v relayed=%v arrives=%v", p.From, p.To, p.Msg, p.Lost, p.Msg.Relayed, p.Arrives)
	if q := p.Msg.Request; q != nil {
		text += fmt.Sprintf(" %s#%d", q.From.Name, q.Round)
		for _, it := range q.Items {
			text += fmt.Sprintf(" [%s %v %d]", it.Election, it.Op, it.Token)
		}
	}
	if a := p.Msg.Answer; a != nil {
		text += fmt.Sprintf(" %s for #%d", a.From.Name, a.Round)
		for _, v := range a.Votes {
			text += fmt.Sprintf(" [%s %v verdict=%d wait=%v]", v.Election, v.Op, v.Verdict, v.Wait)
		}
	}
	return text
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
