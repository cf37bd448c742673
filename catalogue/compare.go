package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/memory"
)

// DefaultSeeds is how often a [Comparison] runs each algorithm on each network.
const DefaultSeeds = 5

// Comparison is a set of simulations: several algorithms, on several sizes, with several seeds.
type Comparison struct {
	// Spec is what the runs share, all but its algorithm. Its seed is the first of a series.
	Spec       Spec
	Conditions Conditions
	// Algorithms names those to compare. Nil means all that fit.
	Algorithms []string
	// Sizes holds numbers of nodes, at each of which the Spec's generator is used. A bare name
	// such as "ring" defaults to 16, 64, 256 and 1024.
	Sizes []int
	// Seeds is the number of runs behind each row. Zero means [DefaultSeeds].
	Seeds int
	// MaxMessages is where a run is given up. Zero means 30 million and 300 a node, which lets
	// all but quadratic runs finish.
	MaxMessages int64
	// Progress, if set, is called after each run, by one goroutine at a time.
	Progress func(done, total int)
}

// Row is one algorithm on one network. Its figures are means over its runs.
type Row struct {
	Algorithm string `json:"algorithm"`
	Topology  string `json:"topology"`
	Nodes     int    `json:"nodes"`
	Links     int64  `json:"links"`
	// The runs have the seeds from Seed up. There are none if Note is set.
	Seed uint64 `json:"seed"`
	Runs int    `json:"runs"`

	Messages      float64 `json:"messages"`
	Fewest        int64   `json:"fewest"`
	Most          int64   `json:"most"`
	Announcements float64 `json:"announcements"`
	Time          float64 `json:"time"`
	Bound         float64 `json:"bound"`
	// Share is Messages as a fraction of Bound.
	Share float64 `json:"share"`
	// Note says why the row has no figures.
	Note string `json:"note,omitempty"`
}

// Compare makes the runs on all cores, as many at a time as fit in memory. The rows are in order
// of size and then of messages. A run that is too long or too large is no error: its row has a
// note. If ctx ends, or an election fails with an [*election.Violation], the error comes with the
// rows so far. Any other error means a wrong description.
func Compare(ctx context.Context, c Comparison) ([]Row, error) {
	if c.Seeds = cmp.Or(c.Seeds, DefaultSeeds); c.Seeds < 0 || c.MaxMessages < 0 {
		return nil, errors.New("the number of seeds and the limit of messages cannot be negative")
	}
	c.Conditions.Memory = cmp.Or(c.Conditions.Memory, memory.Available())
	pairings, err := c.plan()
	if err != nil {
		return nil, err
	}
	t := &tournament{Comparison: c, room: semaphore.NewWeighted(c.Conditions.Memory), total: len(pairings) * c.Seeds}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range pairings {
		for i := 0; i < c.Seeds && ctx.Err() == nil; i++ {
			workers.Go(func() error { return t.play(ctx, p, c.Spec.Seed+uint64(i)) })
		}
	}
	err = workers.Wait()
	return rowsOf(pairings), cmp.Or(err, context.Cause(ctx))
}

// pairing is one row in the making, whose figures are still sums.
type pairing struct {
	Row
	// spec and conditions lead to no file, since files are read once for all runs.
	spec       Spec
	conditions Conditions
}

func (c Comparison) plan() (pairings []*pairing, err error) {
	topologies, err := atSizes(c.Spec.Topology, c.Sizes)
	if err != nil {
		return nil, err
	}
	for _, text := range topologies {
		spec, conditions := c.Spec, c.Conditions
		spec.Algorithm, spec.Topology = auto, text
		r, err := outline(spec, conditions)
		if err != nil {
			return nil, err
		}
		entries, err := circumstancesOf(&r.Setup, spec).choose(c.Algorithms)
		if err != nil {
			return nil, err
		}
		network := r.unshuffled
		if conditions.ReadFiles = false; network.Names != nil {
			conditions.Network = network
		}
		if r.order == listedOrder {
			spec.IDs = fmt.Sprint(r.Setup.IDs)
		}
		for _, entry := range entries {
			spec.Algorithm = entry.Name
			row := Row{Algorithm: entry.Name, Topology: network.Name, Nodes: network.Nodes(), Links: network.Links(), Seed: spec.Seed}
			pairings = append(pairings, &pairing{row, spec, conditions})
		}
	}
	return pairings, nil
}

// choose returns the named algorithms, which must fit, or else all that do.
func (c circumstances) choose(names []string) (entries []Entry, err error) {
	if len(names) == 0 {
		_, err := c.cheapest()
		return c.fitting(), err
	}
	for _, name := range names {
		entry, err := Find(name)
		if err != nil {
			return nil, err
		}
		if err := c.refuse(entry); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// tournament is a comparison under way.
type tournament struct {
	Comparison
	room *semaphore.Weighted // of memory

	mu          sync.Mutex // guards done and all pairings' rows
	done, total int
}

// play makes one run and books it. It returns only what went wrong in an election.
func (t *tournament) play(ctx context.Context, p *pairing, seed uint64) (err error) {
	t.mu.Lock()
	givenUp := p.Note != ""
	t.mu.Unlock()
	var report Report
	if !givenUp {
		report, err = t.simulate(ctx, p, seed)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done++; t.Progress != nil {
		t.Progress(t.done, t.total)
	}
	switch _, failed := errors.AsType[*election.Violation](err); {
	case failed:
		p.Note = fmt.Sprintf("failed with seed %d: %v", seed, err)
		return fmt.Errorf("%s on %s with seed %d: %w", p.Algorithm, p.Topology, seed, err)
	case err == nil && !givenUp:
		p.add(report)
	case err != nil && ctx.Err() == nil:
		p.Note = cmp.Or(p.Note, "skipped: "+err.Error())
	}
	return nil
}

func (t *tournament) simulate(ctx context.Context, p *pairing, seed uint64) (Report, error) {
	spec := p.spec
	spec.Seed = seed
	r, err := outline(spec, p.conditions)
	if err != nil {
		return Report{}, err
	}
	limit := cmp.Or(t.MaxMessages, 30_000_000+300*int64(p.Nodes))
	tooLong := fmt.Errorf("more than %d messages; --max-messages raises the limit", limit)
	if r.Entry.Exact && r.Entry.Bound(&r.Setup, nil) > limit {
		return Report{}, tooLong
	}
	if err := r.admit(false); err != nil {
		return Report{}, err
	}
	// The estimate may be low, so a run claims twice as much, and its messages are held to that.
	claim := min(r.memory, 2*r.need+1<<20)
	if err := t.room.Acquire(ctx, claim); err != nil {
		return Report{}, err
	}
	defer t.room.Release(claim)
	r.Options.MaxMessages = limit
	r.Options.MaxBytes = min(r.Options.MaxBytes, max(claim, r.memory/int64(runtime.GOMAXPROCS(0))))
	if err := r.populate(ctx); err != nil {
		return Report{}, err
	}
	report, err := r.Simulate(ctx)
	if v := report.Violation; v != nil && v.Property == election.EndlessRun && r.Options.MaxMessages == limit {
		return Report{}, tooLong
	}
	return report, err
}

func (p *pairing) add(report Report) {
	if p.Runs++; p.Runs == 1 {
		p.Fewest = report.Messages
	}
	p.Fewest, p.Most = min(p.Fewest, report.Messages), max(p.Most, report.Messages)
	p.Messages += float64(report.Messages)
	p.Announcements += float64(report.Announcements)
	p.Time += float64(report.Time)
	p.Bound += float64(report.Bound)
}

func rowsOf(pairings []*pairing) []Row {
	rows := []Row{}
	for _, p := range pairings {
		switch row, runs := p.Row, float64(p.Runs); {
		case row.Note != "": // A mean over only the runs that were short enough would mislead.
			rows = append(rows, Row{Algorithm: row.Algorithm, Topology: row.Topology, Nodes: row.Nodes, Links: row.Links, Seed: row.Seed, Note: row.Note})
		case runs > 0:
			row.Share = row.Messages / max(row.Bound, 1)
			row.Messages, row.Announcements, row.Time, row.Bound = row.Messages/runs, row.Announcements/runs, row.Time/runs, row.Bound/runs
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Nodes, b.Nodes), cmp.Compare(min(len(a.Note), 1), min(len(b.Note), 1)), cmp.Compare(a.Messages, b.Messages))
	})
	return rows
}
