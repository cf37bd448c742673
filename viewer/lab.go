package viewer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/topology"
)

var errLargeFile = fmt.Errorf("the file is larger than the lab's limit of %d MiB; 'primus sim' takes larger ones", maxFileBytes>>20)

// labPage returns the lab's page, with the catalogue for its menu.
func labPage() ([]byte, error) {
	type listed struct {
		Name    string        `json:"name"`
		Network topology.Kind `json:"network"`
	}
	var algorithms []listed
	for _, entry := range catalogue.All() {
		algorithms = append(algorithms, listed{entry.Name, entry.Network})
	}
	var html bytes.Buffer
	err := writePage(&html, page{Title: "Primus lab", Lab: true}, algorithms)
	return html.Bytes(), err
}

// runRequest is an election as the page describes it.
type runRequest struct {
	catalogue.Spec
	// SeedText stands for the seed, which may be too long for a number in JavaScript.
	SeedText string `json:"seed"`
	// File, unless nil, holds the network, and Topology is only its name.
	File    []byte   `json:"file"`
	Choices []choice `json:"choices"`
}

// prepare returns the run, and what the user should know about it. Broken assumptions are no
// error here, since seeing what they lead to is what a lab is for.
func (q runRequest) prepare(ctx context.Context) (run *catalogue.Run, warnings []string, err error) {
	q.LargestComponent = true
	if q.Seed, err = parseSeed(q.SeedText); err != nil {
		return nil, nil, err
	}
	conditions := catalogue.Conditions{Memory: maxWorkBytes}
	if len(q.File) > maxFileBytes {
		return nil, nil, errLargeFile
	}
	if q.File != nil {
		conditions.Network, err = topology.Read(q.Topology, q.File, topology.Options{Columns: q.Columns, MaxBytes: maxFileBytes})
		if err != nil {
			return nil, nil, err
		}
	}
	run, misfit := catalogue.Prepare(ctx, q.Spec, conditions)
	if misfit != nil {
		conditions.Waive = true
		if run, err = catalogue.Prepare(ctx, q.Spec, conditions); err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, misfit.Error()+". It runs here all the same, and may go wrong.")
	}
	if whole, part := conditions.Network, run.Setup.Network; whole != nil && part.Nodes() < whole.Nodes() {
		warnings = append(warnings, fmt.Sprintf("%s is not connected. This is its largest part, with %s of its %s nodes.",
			q.Topology, humanize.Comma(int64(part.Nodes())), humanize.Comma(int64(whole.Nodes()))))
	}
	return run, warnings, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the seed %.30q is no whole number from 0 to 2^64-1", text)
	}
	return seed, nil
}

func (q runRequest) record(ctx context.Context) (*recording, []string, error) {
	run, warnings, err := q.prepare(ctx)
	if err != nil {
		return nil, nil, err
	}
	r, err := record(ctx, run, script{choices: q.Choices})
	return r, warnings, err
}

func showRun(ctx context.Context, q runRequest) (any, error) {
	r, warnings, err := q.record(ctx)
	return map[string]any{"recording": r, "warning": strings.Join(warnings, " ")}, err
}

func saveRun(ctx context.Context, q runRequest) (any, error) {
	r, _, err := q.record(ctx)
	if err != nil {
		return nil, err
	}
	var html strings.Builder
	err = r.writePage(&html)
	return map[string]string{"html": html.String()}, err
}

// checkRun tries every schedule. A search that the limits cut short is an answer too.
func checkRun(ctx context.Context, q runRequest) (any, error) {
	run, _, err := q.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if run.Setup.Network.Nodes() > maxDrawnNodes {
		return nil, errors.New("no checker gets through the schedules of so many nodes; try about ten")
	}
	report, err := run.Check(ctx, check.Options{})
	if !report.Complete && !errors.Is(err, check.ErrIncomplete) {
		return nil, err
	}
	report.Story = nil
	return report, nil
}
