//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/primus-election/primus/internal/rig"
)

// table collects the figures, and what went wrong.
type table struct {
	wanted   *regexp.Regexp
	rows     []*row
	failures []error
}

type row struct {
	via, feature string
	small, large figure
}

// figure is zero where nothing was timed.
type figure struct {
	input string
	took  time.Duration
}

// run runs a suite in a new folder below dir.
func (t *table) run(s suite, programs rig.Programs, dir string, scale int) {
	home, err := os.MkdirTemp(dir, "")
	if err == nil {
		r := rig.New(programs, home)
		defer r.Close()
		err = s(&site{r, scale, t})
	}
	if err != nil {
		t.failures = append(t.failures, err)
	}
}

func (t *table) find(via, feature string) *row {
	for _, r := range t.rows {
		if r.via == via && r.feature == feature {
			return r
		}
	}
	return nil
}

func (t *table) enter(via, feature string, scale int, f figure) {
	r := t.find(via, feature)
	if r == nil {
		r = &row{via: via, feature: feature}
		t.rows = append(t.rows, r)
	}
	if scale == 1 {
		r.small = f
	} else {
		r.large = f
	}
}

// smallTime is zero for a feature that was not timed.
func (t *table) smallTime(via, feature string) time.Duration {
	if r := t.find(via, feature); r != nil {
		return r.small.took
	}
	return 0
}

func (t *table) print(w io.Writer) {
	fmt.Fprintln(w, "| interface | feature | input | time | ten times the input | time | growth |")
	fmt.Fprintln(w, "| --- | --- | --- | ---: | --- | ---: | ---: |")
	for _, via := range []string{goAPI, commandLine, overHTTP, inBrowser} {
		for _, r := range t.rows {
			if r.via == via {
				fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s | %s |\n",
					via, r.feature, r.small.input, duration(r.small.took), r.large.input, duration(r.large.took), r.growth())
			}
		}
	}
}

func (r *row) growth() string {
	if r.small.took == 0 || r.large.took == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f×", float64(r.large.took)/float64(r.small.took))
}

func duration(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case d == 0:
		return ""
	case ms < 1:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	default:
		return fmt.Sprintf("%.0f ms", ms)
	}
}
