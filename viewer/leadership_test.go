package viewer

import (
	"reflect"
	"slices"
	"testing"
)

func play(t *testing.T, faults ...fault) *life {
	t.Helper()
	l, err := showGroup(t.Context(), groupRequest{Members: 3, Seed: "1", Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	return l.(*life)
}

func spansOf(l *life, kind string) []*span {
	return slices.DeleteFunc(slices.Clone(l.Spans), func(s *span) bool { return s.Kind != kind })
}

func TestTakeovers(t *testing.T) {
	calm := spansOf(play(t), "term")
	if len(calm) != 1 || calm[0].Token > 9_999_999 {
		t.Fatalf("a healthy group had the terms %+v, want one with a short token", calm)
	}
	names := []string{"A", "B", "C"}
	leader, second, third := names[calm[0].Member], names[(calm[0].Member+1)%3], names[(calm[0].Member+2)%3]
	for name, c := range map[string]struct {
		faults           []fault
		earliest, latest int
	}{
		"crash":  {[]fault{{6000, "crash", []string{leader}}}, 8000, 10_500},
		"freeze": {[]fault{{6000, "freeze", []string{leader}}, {15_000, "thaw", []string{leader}}}, 8000, 10_500},
		"kill":   {[]fault{{6000, "kill", []string{leader}}, {9000, "restart", []string{leader}}}, 6000, 7500},
		"cut":    {[]fault{{6000, "cut", []string{leader, second}}, {6000, "cut", []string{third, leader}}}, 8000, 10_500},
	} {
		l := play(t, c.faults...)
		terms := spansOf(l, "term")
		if len(terms) != 2 || l.Violation != "" {
			t.Fatalf("%s: %d terms, and the violation %q", name, len(terms), l.Violation)
		}
		old, next := terms[0], terms[1]
		if next.Member == old.Member || next.Token <= old.Token || next.From < max(old.To, c.earliest) || next.From > c.latest {
			t.Errorf("%s: the term %+v is followed by %+v", name, old, next)
		}
		backers := slices.DeleteFunc(spansOf(l, "grant"), func(s *span) bool { return s.Token != next.Token || s.From > next.From })
		if len(backers) < 2 {
			t.Errorf("%s: the new term is drawn with %d grants", name, len(backers))
		}
		if again := play(t, c.faults...); !reflect.DeepEqual(again.Spans, l.Spans) || !slices.Equal(again.Letters, l.Letters) {
			t.Errorf("%s: the same script gave another life", name)
		}
	}
}
