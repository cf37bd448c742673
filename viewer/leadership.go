package viewer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

// The group that the lab shows. Its messages are slow enough to be seen.
const (
	groupElection = "job"
	groupLease    = 3 * time.Second
	groupLatency  = 80 * time.Millisecond
	memberNames   = "A B C D E F G"

	// A life goes on for aftermath after the last fault, and lasts at least shortestLife.
	shortestLife = 30 * time.Second
	aftermath    = 15 * time.Second
	latestFault  = 5 * time.Minute
	maxFaults    = 200
)

// groupRequest is a group and all that is done to it.
type groupRequest struct {
	Members int     `json:"members"`
	Seed    string  `json:"seed"`
	Faults  []fault `json:"faults"` // by rising time
}

// fault is done to one member, or to the link between two, at a time in milliseconds.
type fault struct {
	At      int      `json:"at"`
	Kind    string   `json:"kind"`
	Members []string `json:"members"`
}

// showGroup plays a group's life from the start, on the real lease machine.
func showGroup(ctx context.Context, q groupRequest) (any, error) {
	l, err := q.begin()
	if err != nil {
		return nil, err
	}
	pending := q.Faults
	for now := 0; now <= l.Duration && ctx.Err() == nil; now++ {
		for ; len(pending) > 0 && pending[0].At <= now; pending = pending[1:] {
			if err := l.strike(pending[0]); err != nil {
				return nil, err
			}
		}
		l.observe(now)
		l.group.Run(time.Millisecond)
	}
	if l.group.Violation != nil {
		l.Violation = l.group.Violation.Error()
	}
	return l, context.Cause(ctx)
}

// begin checks the request, and starts the members.
func (q groupRequest) begin() (*life, error) {
	names := strings.Fields(memberNames)
	end := shortestLife
	for _, f := range q.Faults {
		if f.At > int(latestFault.Milliseconds()) {
			return nil, fmt.Errorf("the lab takes faults in the first %v only; clear the faults to start again", latestFault)
		}
		end = max(end, (time.Duration(f.At)*time.Millisecond + aftermath).Round(5*time.Second))
	}
	seed, err := parseSeed(q.Seed)
	switch {
	case err != nil:
		return nil, err
	case q.Members < 2 || q.Members > len(names):
		return nil, fmt.Errorf("the lab shows a group of 2 to %d members", len(names))
	case len(q.Faults) > maxFaults:
		return nil, fmt.Errorf("the lab takes up to %d faults; clear them to start again", maxFaults)
	}
	names = names[:q.Members]
	members := leasesim.Voters(groupElection, groupLease, names...)
	for i := range members {
		// Tokens start from the wall clock in microseconds, so in 1970 they are short enough to read.
		members[i].Skew = time.Unix(0, 0).Sub(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))
	}
	group, err := leasesim.New(leasesim.Config{
		Members: members, Seed: seed, Weather: faults.Weather{Latency: groupLatency, Jitter: groupLatency / 2},
	})
	if err != nil {
		return nil, err
	}
	l := newLife(group, names, end)
	group.StartAll()
	return l, nil
}

func (l *life) strike(f fault) error {
	var at []int
	for _, name := range f.Members {
		at = append(at, slices.Index(l.Members, strings.ToUpper(name)))
	}
	slices.Sort(at)
	g := l.group
	onMember := map[string]func(int){"crash": g.Crash, "kill": l.kill, "restart": g.Start, "freeze": g.Freeze, "thaw": g.Thaw}[f.Kind]
	onLink := map[string]func(int, int){"cut": g.Cut, "heal": g.Heal}[f.Kind]
	switch {
	case slices.Contains(at, -1):
		return fmt.Errorf("the fault at %d ms names a member other than %s", f.At, strings.Join(l.Members, ", "))
	case onMember != nil && len(at) == 1:
		onMember(at[0])
	case onLink != nil && len(at) == 2 && at[0] != at[1]:
		onLink(at[0], at[1])
		l.note(place{"cut", at[0], at[1]}, f.Kind == "cut", at[1], 0, f.At)
	default:
		return fmt.Errorf("the fault at %d ms is none of crash, kill, restart, freeze and thaw with one member, and cut and heal with two", f.At)
	}
	return nil
}
