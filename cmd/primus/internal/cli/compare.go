package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/internal/memory"
	"github.com/primus-election/primus/viewer"
)

func init() { register(compareCommand) }

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [ALGORITHM...] --topology NETWORK",
		Short: "Simulate every algorithm that fits a network, side by side",
		Long: `Simulate every algorithm that fits a network, or the named ones, over several sizes and seeds.

Each row gives the mean over the seeds. A run that is too long or too large is skipped, and
its row says so. Ctrl-C prints the rows so far.`,
		Example: `  primus compare --topology ring:100
  primus compare --topology ring --sizes 10,100,1000 --ids worst --plot worst.svg
  primus compare echo ghs yoyo --topology backbone.graphml --seeds 100 --csv`,
		GroupID: electionCommands,
	}
	setup, asJSON := addSetupFlags(cmd), jsonFlag(cmd)
	c := catalogue.Comparison{Conditions: catalogue.Conditions{ReadFiles: true}}
	cmd.Flags().IntSliceVar(&c.Sizes, "sizes", nil, "the numbers of `nodes` for a generator (default 16,64,256,1024 if it names no size)")
	cmd.Flags().IntVar(&c.Seeds, "seeds", catalogue.DefaultSeeds, "the `number` of runs for each row, with the seeds from --seed up")
	cmd.Flags().Int64Var(&c.MaxMessages, "max-messages", 0, "skip a run that sends more than this `number` (default 30 million, and 300 a node)")
	asCSV := cmd.Flags().Bool("csv", false, "print CSV")
	plotFile := cmd.Flags().String("plot", "", "draw the messages and their bounds in an .svg or .png `file`")
	cmd.MarkFlagsMutuallyExclusive("csv", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if c.Seeds < 1 {
			return usagef("--seeds is the number of runs for each row, so 1 or more, not %d", c.Seeds)
		}
		format, err := viewer.FormatOf(*plotFile)
		if err != nil && *plotFile != "" {
			return usage(err)
		}
		c.Spec, c.Algorithms = setup.seeded(), args
		rows, failure := compare(cmd, c)
		switch {
		case rows == nil:
			return failure
		case *asJSON:
			err = printJSON(cmd, rows)
		case *asCSV:
			err = writeRowsCSV(cmd.OutOrStdout(), rows)
		default:
			err = writeRows(cmd.OutOrStdout(), rows, c)
		}
		if err == nil && *plotFile != "" {
			err = savePicture(*plotFile, func(w io.Writer) error { return viewer.Plot(w, format, rows) })
		}
		return errors.Join(failure, err)
	}
	return cmd
}

// compare runs a comparison with a line of progress. An error may come with the rows so far.
func compare(cmd *cobra.Command, c catalogue.Comparison) ([]catalogue.Row, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program.
	memory.Confine()
	line := newProgress(cmd)
	defer line.clear()
	c.Progress = func(done, total int) { line.show("%d of %d runs", done, total) }
	rows, err := catalogue.Compare(ctx, c)
	switch _, failed := errors.AsType[*election.Violation](err); {
	case failed:
		return rows, errors.New(printable(err.Error()))
	case ctx.Err() != nil:
		return rows, &exitError{status: 130, cause: errors.New("interrupted; the rows hold only the runs that had finished")}
	}
	return rows, usage(err)
}

func writeRows(w io.Writer, rows []catalogue.Row, c catalogue.Comparison) error {
	table := newTable(w)
	fmt.Fprintln(table, "network\talgorithm\truns\tmessages\tper node\tfewest\tmost\tannouncements\ttime\tbound\tshare")
	var notes strings.Builder
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%s\t%d\t", printable(r.Topology), r.Algorithm, r.Runs)
		if r.Note != "" {
			fmt.Fprintln(table, "-\t-\t-\t-\t-\t-\t-\t-")
			fmt.Fprintf(&notes, "%s on %s %s\n", r.Algorithm, printable(r.Topology), printable(r.Note))
			continue
		}
		fmt.Fprintf(table, "%.0f\t%.1f\t%d\t%d\t%.0f\t%.0f\t%.0f\t%.3g%%\n",
			r.Messages, r.Messages/float64(r.Nodes), r.Fewest, r.Most, r.Announcements, r.Time, r.Bound, 100*r.Share)
	}
	fmt.Fprintf(table, "\n%sMeans over the seeds from %d up; time is in ticks of the %s schedule.\n", &notes, c.Spec.Seed, c.Spec.Schedule)
	return table.Flush()
}

func writeRowsCSV(w io.Writer, rows []catalogue.Row) error {
	records := [][]string{strings.Fields("algorithm topology nodes links seed runs messages fewest most announcements time bound share note")}
	for _, r := range rows {
		record := []string{r.Algorithm, inertCell(r.Topology), fmt.Sprint(r.Nodes), fmt.Sprint(r.Links), fmt.Sprint(r.Seed), fmt.Sprint(r.Runs)}
		for _, figure := range []float64{r.Messages, float64(r.Fewest), float64(r.Most), r.Announcements, r.Time, r.Bound, r.Share} {
			cell := strconv.FormatFloat(figure, 'f', -1, 64)
			if r.Note != "" { // A zero would be plotted.
				cell = ""
			}
			record = append(record, cell)
		}
		records = append(records, append(record, printable(r.Note)))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// inertCell keeps a spreadsheet from taking a user's text for a formula.
func inertCell(text string) string {
	if text = printable(text); strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}
