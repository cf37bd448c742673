package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/protocol"
)

func init() { register(checkCommand) }

// checking is one call of the command check.
type checking struct {
	cmd               *cobra.Command
	setup             *setupFlags
	options           check.Options
	requireBest       bool
	asJSON            *bool
	memory, traceFile string
	htmlFile          *string
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check ALGORITHM --topology NETWORK",
		Short: "Try every schedule of an election",
		Long: `Try every order of starts and deliveries, and prove that the election always ends with
one agreed leader, the promised one, within its bound; or tell a run that goes wrong.

It also accepts a network, a schedule or IDs that break the algorithm's assumptions.
The exit status is 0 for a proof, and 1 for a violation or a search cut short.`,
		Example: `  primus check peterson --topology ring:6 --ids all --initiators any
  primus check chang-roberts --topology ring:4 --ids 1,2,1,2
  primus check lamport --topology complete:2 --schedule unordered --trace two.json`,
		GroupID:           electionCommands,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeAlgorithm,
	}
	c := &checking{cmd: cmd, setup: addSetupFlags(cmd), asJSON: jsonFlag(cmd)}
	flags := cmd.Flags()
	flags.Lookup("ids").Usage += "; or all, for every arrangement"
	flags.Lookup("initiators").Usage += "; or any, for every set of them"
	flags.Lookup("schedule").Usage = "the `links`: random or unit for FIFO, or unordered"
	flags.IntVar(&c.options.Rounds, "rounds", check.DefaultRounds, "how often each node of a randomised algorithm may draw")
	flags.StringVar(&c.memory, "max-memory", "", "stop at this `size`, such as 500MB (default 4GiB, or less on a small machine)")
	flags.DurationVar(&c.options.MaxTime, "max-time", 0, "stop after this `time`, such as 30s")
	flags.Int64Var(&c.options.MaxStates, "max-states", 0, "stop after about this `number` of states")
	flags.IntVar(&c.options.Workers, "cores", 0, "use this `number` of cores (default all)")
	flags.BoolVar(&c.requireBest, "require-best", false, "demand that the best ID wins, whatever the algorithm promises")
	flags.BoolVar(&c.options.Unreduced, "unreduced", false, "visit every state, without partial-order reduction")
	flags.StringVar(&c.traceFile, "trace", "", "save the run that goes wrong in a `file`, for 'primus sim --replay'")
	c.htmlFile = htmlFlag(cmd, "the run that goes wrong")
	cmd.RunE = c.run
	return cmd
}

func (c *checking) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("name an algorithm from 'primus list', as in 'primus check franklin --topology ring:5'")
	}
	if err := c.readLimits(); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	c.setup.spec.Widen(&c.options)
	run, err := c.setup.prepare(ctx, args[0], catalogue.Conditions{Waive: true})
	if err != nil {
		return err
	}
	if c.requireBest {
		run.Entry.Winner = catalogue.BestID
	}
	line := newProgress(cmd)
	c.options.Progress = func(p check.Progress) {
		line.show("%s states, %s, %s", humanize.Comma(p.States), humanize.IBytes(uint64(p.Bytes)), p.Elapsed.Round(time.Second))
	}
	report, err := run.Check(ctx, c.options)
	line.clear()
	if !report.Complete && !errors.Is(err, check.ErrIncomplete) {
		return usage(err)
	}
	if err != nil {
		err = errors.New(printable(err.Error()))
	}
	if report.Trace == nil && *c.htmlFile != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "no run was found to go wrong, so %s is not written; 'primus sim --html' saves any run\n", printable(*c.htmlFile))
	}
	return cmp.Or(c.print(report), c.save(report), err)
}

func (c *checking) readLimits() error {
	switch o := &c.options; {
	case o.Rounds < 1:
		return usagef("--rounds must be at least 1, not %d", o.Rounds)
	case o.MaxTime < 0 || o.MaxStates < 0 || o.Workers < 0:
		return usagef("--max-time, --max-states and --cores cannot be negative")
	case c.memory == "":
		return nil
	}
	size, err := humanize.ParseBytes(c.memory)
	if err != nil || size < 1e6 {
		return usagef("--max-memory %q is no size of at least 1MB; write it as 500MB or 2GiB", c.memory)
	}
	c.options.MaxBytes = int64(min(size, math.MaxInt64))
	return nil
}

// save writes the files that the flags ask for, if a run goes wrong.
func (c *checking) save(report catalogue.CheckReport) error {
	if report.Trace == nil {
		return nil
	}
	if *c.htmlFile != "" {
		// A counterexample may have other IDs and initiators than the run that was checked.
		run, err := report.Trace.Prepare(c.cmd.Context(), 0)
		if err != nil {
			return err
		}
		if err := saveReplay(c.cmd.Context(), *c.htmlFile, run, report.Trace); err != nil {
			return err
		}
	}
	if c.traceFile == "" {
		return nil
	}
	return saveTrace(c.traceFile, report.Trace)
}

func (c *checking) print(r catalogue.CheckReport) error {
	if *c.asJSON {
		return printJSON(c.cmd, r)
	}
	out := c.cmd.OutOrStdout()
	printStory(out, r.Story)
	table := newTable(out)
	row := func(name, format string, args ...any) { fmt.Fprintf(table, name+"\t"+format+"\n", args...) }
	row("algorithm", "%s, which is to elect %s", r.Algorithm, r.Winner)
	row("network", "%s (nodes: %d, links: %d), on %s links", printable(r.Topology), r.Nodes, r.Links,
		map[bool]string{true: "FIFO", false: "reordering"}[r.FIFO])
	if r.IDs != nil {
		row("ids", "%s", idList(r.IDs))
	}
	row("seed", "%d", r.Seed)
	if r.Misfit != "" {
		row("note", "%s", printable(r.Misfit))
	}
	if c.options.AllIDs || c.options.AnyInitiators {
		row("set-ups", "%s proved", humanize.Comma(r.Setups))
	}
	row("states", "%s", humanize.Comma(r.States))
	if r.OK {
		row("endings", "%s", humanize.Comma(r.Endings))
		row("leaders", "%s", cmp.Or(idList(r.Leaders), "none, as every node finds out"))
		row("messages", "%d to %d, within %s", *r.Fewest, *r.Most, r.Formula)
	}
	row("result", "%s", checkOutcome(r))
	return table.Flush()
}

func idList(ids []protocol.ID) string {
	return firstFew(ids, func(id protocol.ID) string { return fmt.Sprint(id) })
}

// printStory tells a run, and leaves out the middle of a long one.
func printStory(out io.Writer, story []string) {
	const eachEnd = 100
	for i, line := range story {
		if i < eachEnd || i >= len(story)-eachEnd {
			fmt.Fprintln(out, line)
		} else if i == eachEnd {
			fmt.Fprintf(out, "(%d more steps; --trace saves them all)\n", len(story)-2*eachEnd)
		}
	}
	if len(story) > 0 {
		fmt.Fprintln(out)
	}
}

func checkOutcome(r catalogue.CheckReport) string {
	switch {
	case r.Violation != nil:
		return printable(r.Violation.Error())
	case !r.OK:
		return "unknown: " + printable(r.Stopped)
	case r.Rounds > 0:
		return fmt.Sprintf("ok in every schedule, as far as %d draws at each node", r.Rounds)
	}
	return "ok in every schedule"
}
