package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/protocol"
)

// newTable returns a writer that lines up tab-separated cells when it is flushed.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// conclude prints the report of a run that has ended, and fails unless it elected rightly.
func conclude(cmd *cobra.Command, asJSON bool, report catalogue.Report, err error) error {
	switch {
	case report.Violation != nil:
		err = errors.New(printable(err.Error()))
	case err != nil:
		return err
	case report.Stuck:
		err = errors.New("the ring is symmetric, so no deterministic algorithm can elect a leader; itai-rodeh elects by chance")
	}
	if asJSON {
		return cmp.Or(printJSON(cmd, report), err)
	}
	return cmp.Or(printReport(cmd, report), err)
}

// printReport writes how an election ended, as text.
func printReport(cmd *cobra.Command, r catalogue.Report) error {
	table := newTable(cmd.OutOrStdout())
	fmt.Fprintf(table, "algorithm\t%s, which elects %s\n", r.Algorithm, r.Winner)
	fmt.Fprintf(table, "network\t%s (nodes: %d, links: %d)\n", printable(r.Topology), r.Nodes, r.Links)
	fmt.Fprintf(table, "leader\t%s\n", leaderText(r))
	fmt.Fprintf(table, "messages\t%d, of at most %s = %d\n", r.Messages, r.Formula, r.Bound)
	fmt.Fprintf(table, "announcements\t%d\n", r.Announcements)
	if r.Time > 0 {
		fmt.Fprintf(table, "time\t%d ticks, on the %s schedule\n", r.Time, r.Schedule)
	}
	if r.Unfinished {
		fmt.Fprintln(table, "unfinished\tthe trace stops before the election has ended")
	}
	fmt.Fprintf(table, "seed\t%d\n", r.Seed)
	if len(r.Tree) > 0 {
		fmt.Fprintf(table, "tree\t%s\n", firstFew(r.Tree, func(link [2]string) string { return link[0] + "→" + link[1] }))
	}
	if ids := slices.Sorted(maps.Keys(r.Inputs)); len(ids) > 0 {
		fmt.Fprintf(table, "inputs\t%s\n", firstFew(ids, func(id protocol.ID) string { return fmt.Sprintf("%d=%s", id, r.Inputs[id]) }))
	}
	if len(r.Stages) > 0 {
		fmt.Fprintln(table, "\nstage\tcandidates\tsurvivors\tmessages")
	}
	for _, stage := range r.Stages {
		fmt.Fprintf(table, "%d\t%d\t%d\t%d\n", stage.Stage, stage.Candidates, stage.Survivors, stage.Messages)
	}
	return table.Flush()
}

func leaderText(r catalogue.Report) string {
	switch {
	case r.Leader == nil:
		return "none"
	case r.LeaderLabel != "" && r.LeaderLabel != r.LeaderName:
		return fmt.Sprintf("ID %d, at node %s (%s)", *r.Leader, printable(r.LeaderName), printable(r.LeaderLabel))
	}
	return fmt.Sprintf("ID %d, at node %s", *r.Leader, printable(r.LeaderName))
}

// firstFew writes the start of a list that may be long.
func firstFew[T any](items []T, text func(T) string) string {
	const most = 8
	var parts []string
	for _, item := range items[:min(len(items), most)] {
		parts = append(parts, printable(text(item)))
	}
	if len(items) > most {
		parts = append(parts, fmt.Sprintf("and %d more (see --json)", len(items)-most))
	}
	return strings.Join(parts, ", ")
}

// saveTrace writes a trace file.
func saveTrace(path string, trace *catalogue.Trace) error {
	text, err := json.Marshal(trace)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}
