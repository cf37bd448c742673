package lease_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/check"
)

var moreSteps = flag.Int("more-steps", 0, "how much longer to let the runs of TestExhaustive be")

var equal = [3]time.Duration{length, length, length}

var searches = map[string]bounds{
	"everything": {steps: 4, leases: equal, restarted: length, restarts: 1, stops: 1, instants: []time.Duration{length / 4, length}},
	"time":       {steps: 5, leases: equal, instants: []time.Duration{length / 4, length}},
	"stop":       {steps: 7, apart: true, leases: equal, stops: 1},
	"mixed":      {steps: 7, apart: true, leases: [3]time.Duration{3 * length, length, length}, instants: []time.Duration{length}},
	"restart":    {steps: 7, apart: true, leases: equal, restarted: length, restarts: 1, instants: []time.Duration{length}},
	"shortened":  {steps: 7, apart: true, leases: equal, restarted: length / 4, restarts: 1, instants: []time.Duration{length / 4}},
}

// explore searches every run within bounds, and returns the violation and the run to it.
func explore(t *testing.T, b bounds) (story string) {
	m, initial := newModel(b)
	most := 0
	found := check.Search(t.Context(), check.Model[world, action]{
		Initial: []world{initial},
		Next:    m.next,
		Key:     func(key []byte, w world) []byte { return w.appendKey(key) },
		Invariant: func(w world) error {
			most = max(most, int(w.latest.Token))
			return w.broken
		},
	}, check.Limits{Workers: 1})
	t.Logf("%d states within %d steps", found.States, found.Depth)
	if found.Stopped != nil || most == 0 {
		t.Fatalf("the search proves nothing: it stopped with %v, and its highest token was %d", found.Stopped, most)
	}
	if found.Violation == nil {
		return ""
	}
	lines := []string{found.Violation.Error()}
	for _, act := range found.Trace {
		lines = append(lines, m.describe(act))
	}
	return strings.Join(lines, "\n")
}

func TestExhaustive(t *testing.T) {
	for name, b := range searches {
		t.Run(name, func(t *testing.T) {
			if b.steps += *moreSteps; testing.Short() {
				b.steps -= 2
			}
			if story := explore(t, b); story != "" {
				t.Error(story)
			}
		})
	}
}

func TestExhaustiveSearchNeedsAClockThatCountsSuspend(t *testing.T) {
	story := explore(t, bounds{steps: 7, apart: true, leases: equal, instants: []time.Duration{length}, blindClock: true})
	if !strings.HasPrefix(story, "two leaders") {
		t.Errorf("the search found %q", story)
	}
}
