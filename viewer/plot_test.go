package viewer

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/primus-election/primus/catalogue"
)

// plotted returns the texts of a plot in SVG, and how many of its lines are dashed.
func plotted(t *testing.T, rows []catalogue.Row) (texts []string, dashes int) {
	t.Helper()
	var svg bytes.Buffer
	if err := Plot(&svg, SVG, rows); err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg.Bytes(), &picture); err != nil {
		t.Fatal(err)
	}
	return picture.Texts, strings.Count(svg.String(), "stroke-dasharray")
}

func TestPlotAgainstSize(t *testing.T) {
	rows, err := catalogue.Compare(t.Context(), catalogue.Comparison{
		Spec: catalogue.Spec{Topology: "ring"}, Algorithms: []string{"franklin", "lelann"}, Sizes: []int{1, 8, 32},
	})
	if err != nil {
		t.Fatal(err)
	}
	texts, dashes := plotted(t, rows)
	for _, want := range []string{"franklin", "lelann", "its bound", "32", "1,000"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
	if dashes != 3 {
		t.Errorf("%d dashed lines, want two bounds and the legend's", dashes)
	}
	var picture bytes.Buffer
	if err := Plot(&picture, PNG, rows); err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(&picture); err != nil {
		t.Error(err)
	}
}

func TestPlotKeepsNamesAsText(t *testing.T) {
	texts, _ := plotted(t, []catalogue.Row{{Algorithm: "echo", Topology: "R&D <b>lab</b>\x1b $x^2$", Nodes: 4, Messages: 10, Bound: 10}})
	if want := "Messages on R&D <b>lab</b>? $x^2$ (4 nodes)"; !slices.Contains(texts, want) {
		t.Errorf("%q is not among %q", want, texts)
	}
}

func TestPlotOfNothingIsRefused(t *testing.T) {
	if err := Plot(io.Discard, SVG, []catalogue.Row{{Nodes: 1}, {Nodes: 9, Note: "skipped"}}); err == nil {
		t.Error("got no error")
	}
}
