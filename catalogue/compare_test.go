package catalogue_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/primus-election/primus/catalogue"
)

func compare(t *testing.T, c catalogue.Comparison) []catalogue.Row {
	t.Helper()
	rows, err := catalogue.Compare(t.Context(), c)
	if err != nil {
		t.Fatalf("%+v: %v", c, err)
	}
	return rows
}

func TestRowsAreMeansOfSingleRuns(t *testing.T) {
	rows := compare(t, catalogue.Comparison{Spec: catalogue.Spec{Topology: "random:10,20", Seed: 7}, Sizes: []int{30, 12}, Seeds: 3})
	if len(rows) != 10 || rows[0].Topology != "random:12,24" || rows[9].Topology != "random:30,60" {
		t.Fatalf("got %+v, want five algorithms on two sizes", rows)
	}
	for _, row := range rows {
		var counts []int64
		var sum, bound int64
		for seed := range uint64(3) {
			report := simulate(t, catalogue.Spec{Algorithm: row.Algorithm, Topology: row.Topology, Seed: 7 + seed})
			counts, sum, bound = append(counts, report.Messages), sum+report.Messages, bound+report.Bound
		}
		if row.Runs != 3 || row.Messages != float64(sum)/3 || row.Fewest != slices.Min(counts) || row.Most != slices.Max(counts) || row.Share != float64(sum)/float64(bound) {
			t.Errorf("got %+v from the counts %v", row, counts)
		}
	}
}

func TestSizesCountNodes(t *testing.T) {
	for generator, want := range map[string]string{"ring:3": "ring:32", "hypercube": "hypercube:5", "Torus": "torus:4x8", "random": "random:32,64"} {
		rows := compare(t, catalogue.Comparison{Spec: catalogue.Spec{Topology: generator}, Algorithms: []string{"echo"}, Sizes: []int{32}, Seeds: 1})
		if len(rows) != 1 || rows[0].Topology != want {
			t.Errorf("%s: got %+v, want %s", generator, rows, want)
		}
	}
	for generator, want := range map[string]string{"hypercube": "powers of two", "torus": "no torus has 7", "links.txt": "need a generator"} {
		if _, err := catalogue.Compare(t.Context(), catalogue.Comparison{Spec: catalogue.Spec{Topology: generator}, Sizes: []int{7}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", generator, err, want)
		}
	}
}

func TestCostlyRunsAreSkippedWithTheReason(t *testing.T) {
	for _, c := range []struct {
		algorithm   string
		maxMessages int64
		want        string
	}{
		{"chang-roberts", 100_000, "more than 100000 messages"},
		{"lelann", 100_000, "more than 100000 messages"},
		{"lelann", 0, "the limit is 16 MiB"},
	} {
		rows := compare(t, catalogue.Comparison{
			Spec: catalogue.Spec{Topology: "ring:2000", IDs: "worst"}, Conditions: catalogue.Conditions{Memory: 16 << 20},
			Algorithms: []string{c.algorithm, "franklin"}, MaxMessages: c.maxMessages,
		})
		if len(rows) != 2 || rows[0].Share != 1 || rows[1].Runs != 0 || !strings.Contains(rows[1].Note, c.want) {
			t.Errorf("%+v: got %+v", c, rows)
		}
	}
}

func TestAnInterruptedComparisonKeepsItsRows(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows, err := catalogue.Compare(ctx, catalogue.Comparison{
		Spec: catalogue.Spec{Topology: "ring", IDs: "worst"}, Algorithms: []string{"chang-roberts"},
		Sizes: []int{10, 1_000_000}, Seeds: 1, MaxMessages: 1 << 60,
		Progress: func(int, int) { cancel() },
	})
	if !errors.Is(err, context.Canceled) || len(rows) != 1 || rows[0].Messages != 55 {
		t.Errorf("got %+v, %v", rows, err)
	}
}
