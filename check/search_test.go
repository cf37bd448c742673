package check_test

import (
	"context"
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/check"
)

// grid walks east and north within a square, and must avoid one point.
func grid(side int, trap [2]int) check.Model[[2]int, string] {
	return check.Model[[2]int, string]{
		Initial: [][2]int{{0, 0}},
		Next: func(at [2]int, visit func(string, [2]int)) {
			visit("east", [2]int{(at[0] + 1) % side, at[1]})
			visit("north", [2]int{at[0], (at[1] + 1) % side})
		},
		Key: func(key []byte, at [2]int) []byte {
			return binary.AppendUvarint(binary.AppendUvarint(key, uint64(at[0])), uint64(at[1]))
		},
		Invariant: func(at [2]int) error {
			if at == trap {
				return errors.New("trapped")
			}
			return nil
		},
	}
}

var nowhere = [2]int{-1, -1}

func TestSearchCountsEveryStateOnce(t *testing.T) {
	found := check.Search(t.Context(), grid(300, nowhere), check.Limits{Workers: 4})
	if found.States != 300*300 || found.Depth != 2*299 || found.Violation != nil || found.Stopped != nil {
		t.Errorf("got %+v", found)
	}
}

func TestSearchFindsTheSameShortestTraceOnAnyCores(t *testing.T) {
	trap := [2]int{70, 90}
	one := check.Search(t.Context(), grid(100, trap), check.Limits{Workers: 1})
	if one.Violation == nil || len(one.Trace) != 160 || len(one.Path) != 161 || one.Path[160] != trap {
		t.Fatalf("got %+v", one)
	}
	if many := check.Search(t.Context(), grid(100, trap), check.Limits{Workers: 4}); !reflect.DeepEqual(one, many) {
		t.Errorf("one core found %v, and four %v", one, many)
	}
}

func TestSearchChecksInitialStates(t *testing.T) {
	if found := check.Search(t.Context(), grid(3, [2]int{}), check.Limits{}); found.Violation == nil || len(found.Trace) != 0 {
		t.Errorf("got %+v", found)
	}
}

func TestSearchNamesTheLimitThatStopsIt(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, c := range map[string]struct {
		ctx    context.Context
		limits check.Limits
	}{
		"1,000 states":            {t.Context(), check.Limits{MaxStates: 1000}},
		"time limit of 1ms":       {t.Context(), check.Limits{MaxTime: time.Millisecond}},
		"memory limit of 1.0 MiB": {t.Context(), check.Limits{MaxBytes: 1 << 20}},
		"canceled":                {cancelled, check.Limits{}},
	} {
		found := check.Search(c.ctx, grid(1<<30, nowhere), c.limits)
		if found.Stopped == nil || !strings.Contains(found.Stopped.Error(), want) {
			t.Errorf("stopped by %v, want %s", found.Stopped, want)
		}
	}
}
