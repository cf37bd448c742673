package topology_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/topology"
)

var formats = []topology.Format{topology.GraphML, topology.GML, topology.DOT, topology.JSON, topology.CSV, topology.EdgeList}

// roundTrip returns the writer's refusal, and fails if what it does write reads differently.
func roundTrip(t rapid.TB, n *topology.Network, format topology.Format) error {
	t.Helper()
	var file bytes.Buffer
	if err := n.Write(&file, format); err != nil {
		if file.Len() > 0 {
			t.Fatalf("%s was refused, but written in part", format)
		}
		return err
	}
	back, err := topology.Read("no extension", file.Bytes(), topology.Options{})
	if err != nil && strings.HasSuffix(err.Error(), "--columns 1,2 if two") { // Names such as Oslo and OSLO.
		back, err = topology.Read("no extension", file.Bytes(), topology.Options{Columns: "1,2"})
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, &file)
	}
	if got, want := shape(back), shape(n); got != want {
		t.Fatalf("%s turns %q into %q:\n%s", format, want, got, &file)
	}
	table, controls := format == topology.CSV || format == topology.EdgeList, strings.ContainsFunc(details(n), func(r rune) bool { return !unicode.IsPrint(r) })
	if got, want := details(back), details(n); got != want && !table && !controls {
		t.Fatalf("%s turns %q into %q:\n%s", format, want, got, &file)
	}
	return nil
}

var awkward = []string{
	"R&D <b>lab</b>", "&amp;", "Zürich", "東京", "🙂", "a b", "a,b", "a;b", "a|b", `say "hi"`, `C:\dir`, `a\nb`, "=1+1", "'=1", "-1", "+", "@me",
	"#1", "%", "//x", "(a", "b)", "{}", "->", "source", "target", "graph", "node", "0", "00", "1.0", "NaN", "null", "[0, 1]", "'", "]",
}

func drawNetwork(t *rapid.T, names *rapid.Generator[string]) *topology.Network {
	drawn := rapid.SliceOfNDistinct(names, 1, 8, rapid.ID).Draw(t, "names")
	node := rapid.Int32Range(0, int32(len(drawn)-1))
	links := rapid.SliceOf(rapid.Custom(func(t *rapid.T) topology.Link { return topology.Link{node.Draw(t, "a"), node.Draw(t, "b")} })).Draw(t, "links")
	n, err := topology.FromLinks("drawn", len(drawn), links)
	if err != nil {
		t.Fatal(err)
	}
	n.Names = drawn
	for _, name := range drawn {
		label := rapid.SampledFrom(append([]string{"", `ends in \`}, awkward...)).Filter(func(label string) bool { return label != strings.TrimSpace(name) }).Draw(t, "label")
		x := rapid.OneOf(rapid.Just(math.NaN()), rapid.Float64Range(-1e9, 1e9)).Draw(t, "x")
		n.Labels, n.Positions = append(n.Labels, label), append(n.Positions, topology.Point{X: x, Y: -2.5})
	}
	return n
}

func TestEveryFormatHoldsAwkwardNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNetwork(t, rapid.SampledFrom(awkward))
		for _, format := range formats {
			if err := roundTrip(t, n, format); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAnyNameSurvivesOrIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNetwork(t, rapid.OneOf(rapid.StringN(1, 5, -1), rapid.StringMatching(`[\\"\n \t'#a]{1,4}`)))
		for _, format := range formats {
			if err := roundTrip(t, n, format); err != nil && format == topology.JSON {
				t.Fatal(err)
			}
		}
	})
}

func awkwardStar(t *testing.T, format topology.Format) *bytes.Buffer {
	n, _ := topology.NewStar(len(awkward))
	n.Names = awkward
	var file bytes.Buffer
	if err := n.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestNoCellOfACSVIsAFormula(t *testing.T) {
	rows, err := csv.NewReader(awkwardStar(t, topology.CSV)).ReadAll()
	if err != nil || len(rows) != len(awkward) {
		t.Fatalf("%d rows and the error %v", len(rows), err)
	}
	for _, cell := range slices.Concat(rows...) {
		if strings.ContainsAny(cell[:1], "=+-@") {
			t.Errorf("a spreadsheet would run %q", cell)
		}
	}
}

func TestGraphvizReadsOurDOT(t *testing.T) {
	count := exec.Command(testenv.Program(t, "gc"), "-n", "-e")
	count.Stdin = awkwardStar(t, topology.DOT)
	output, err := count.CombinedOutput()
	if fields := strings.Fields(string(output)); err != nil || len(fields) < 2 || fields[0] != "36" || fields[1] != "35" {
		t.Errorf("gc counts %q (%v), want 36 nodes and 35 edges", output, err)
	}
}

func TestTooManyLinksAreNotWritten(t *testing.T) {
	n, _ := topology.NewComplete(100_000)
	if err := roundTrip(t, n, topology.CSV); err == nil || !strings.Contains(err.Error(), "4999950000 links") {
		t.Errorf("the error is %v", err)
	}
}
