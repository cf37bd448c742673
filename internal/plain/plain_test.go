package plain

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/primus-election/primus/protocol"
)

type tree struct {
	label    string
	children []tree
}

type sample struct {
	small  int8
	wide   uint64
	rows   [2][]int16
	tables map[string][]bool
	tree   tree
	plan   func() `primus:"const"`
}

func codec[T any](t *testing.T) Codec[T] {
	t.Helper()
	c, err := For[T]()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// samples come from so few values that equal ones are common.
func samples(t *rapid.T) sample {
	word := rapid.SampledFrom([]string{"", "a", "\x01a"})
	row := rapid.SliceOfN(rapid.Int16Range(-1, 1), 0, 2)
	return sample{
		wide:   rapid.SampledFrom([]uint64{0, 1 << 63}).Draw(t, "wide"),
		rows:   [2][]int16{row.Draw(t, "row"), row.Draw(t, "row")},
		tables: rapid.MapOfN(word, rapid.SliceOfN(rapid.Bool(), 0, 1), 0, 3).Draw(t, "tables"),
		tree:   tree{children: []tree{{label: word.Draw(t, "label")}}},
	}
}

func TestEncodingsAreEqualExactlyForEqualValues(t *testing.T) {
	c := codec[sample](t)
	rapid.Check(t, func(t *rapid.T) {
		a, other := samples(t), samples(t)
		var b sample
		c.Copy(&b, &a)
		switch rapid.IntRange(0, 4).Draw(t, "change") {
		case 0:
			b.rows = [2][]int16{a.rows[1], a.rows[0]}
		case 1:
			b.tables = other.tables
		case 2:
			b.tree = other.tree
		case 3:
			b.wide = other.wide
		}
		x, y := c.Append(nil, &a), c.Append(nil, &b)
		if equal := reflect.DeepEqual(a, b); equal != bytes.HasPrefix(x, y) || equal != bytes.HasPrefix(y, x) {
			t.Fatalf("%v is %x and %v is %x", a, x, b, y)
		}
	})
}

func TestOnlyValuesAreEncoded(t *testing.T) {
	c := codec[sample](t)
	zero := c.Append(nil, &sample{})
	if !bytes.Equal(zero, c.Append(nil, &sample{rows: [2][]int16{make([]int16, 0, 4)}, plan: func() {}})) {
		t.Error("an empty slice or a constant changed the encoding")
	}
	if bytes.Equal(zero, c.Append(nil, &sample{tables: map[string][]bool{}})) {
		t.Error("an empty map is encoded as a nil one")
	}
}

func TestCopySharesOnlyConstants(t *testing.T) {
	c := codec[sample](t)
	original := sample{
		rows:   [2][]int16{{1}, make([]int16, 0, 1)},
		tables: map[string][]bool{"a": {true}},
		tree:   tree{children: []tree{{children: []tree{{label: "leaf"}}}}},
		plan:   func() {},
	}
	before := c.Append(nil, &original)
	var copied sample
	c.Copy(&copied, &original)
	copied.small, copied.rows[0][0], copied.rows[1] = 1, 2, append(copied.rows[1], 3)
	copied.tables["a"][0], copied.tables["b"] = false, nil
	copied.tree.children[0].children[0].label = "changed"
	if !bytes.Equal(before, c.Append(nil, &original)) || original.rows[1][:1][0] != 0 {
		t.Errorf("changing the copy changed the original to %v", original)
	}
	if copied.plan == nil {
		t.Error("the copy lost its constant")
	}
}

func refusal[T any]() error {
	_, err := For[T]()
	return err
}

func TestRefusalNamesThePart(t *testing.T) {
	type linked struct{ Items []struct{ Next *int } }
	type boxed struct{ ByName map[string]any }
	type keyed struct{ Seen map[chan int]bool }
	for want, err := range map[string]error{
		"plain.linked.Items[i].Next has the type *int":       refusal[linked](),
		"plain.boxed.ByName[key] has the type interface {}":  refusal[boxed](),
		"the key of plain.keyed.Seen has the type chan int,": refusal[keyed](),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDescriptions(t *testing.T) {
	type core struct{ role protocol.Role }
	type state struct {
		core
		best, low protocol.ID
		parent    protocol.Port
		won, lost bool
		held      []tree
		waves     map[protocol.ID]tree
		size      int `primus:"const"`
	}
	negate := func(id protocol.ID) protocol.ID { return -id }
	s := state{
		core: core{protocol.Leader}, best: -7, low: protocol.NoID, parent: protocol.NoPort, won: true, lost: false,
		held: nil, waves: map[protocol.ID]tree{-10: {}, -9: {label: "a\n"}}, size: 3,
	}
	want := []Field{
		{"role", "leader"}, {"best", "7"}, {"low", "none"}, {"parent", "none"}, {"won", "true"},
		{"lost", "false"}, {"held", "[]"}, {"waves", `{9: {label: "a\n"}, 10: {}}`},
	}
	if diff := cmp.Diff(want, Fields(&s, negate)); diff != "" {
		t.Error(diff)
	}
	for want, value := range map[string]any{
		`state{role: leader, best: 7, low: none, parent: none, won, waves: {9: {label: "a\n"}, 10: {}}}`: s,
		"4": protocol.ID(-4), "nil": nil, "33 entries": make([]int, 33),
	} {
		if got := Text(value, negate); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
