package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/internal/memory"
)

func init() { register(simCommand) }

// simulation is one call of the command sim.
type simulation struct {
	cmd                   *cobra.Command
	setup                 *setupFlags
	asJSON                *bool
	replayFile, traceFile string
	htmlFile              *string

	run   *catalogue.Run
	trace *catalogue.Trace // nil until it is read or needed
}

func simCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sim {ALGORITHM --topology NETWORK | --replay FILE}",
		Short: "Simulate one election",
		Long: `Simulate one election, and report who won and what it cost.

'primus list' names the algorithms. With auto, Primus picks the one with the lowest bound.`,
		Example: `  primus sim franklin --topology ring:64 --ids worst
  primus sim auto --topology backbone.graphml --json
  primus sim echo --topology random:6,8 --trace run.json
  primus sim ghs --topology random:20,30 --html run.html
  primus sim --replay run.json`,
		GroupID:           electionCommands,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeAlgorithm,
	}
	s := &simulation{cmd: cmd, setup: addSetupFlags(cmd)}
	cmd.Flags().StringVar(&s.replayFile, "replay", "", "tell the run in a trace `file` step by step; - is standard input")
	cmd.Flags().StringVar(&s.traceFile, "trace", "", "save every step of the run in a `file`")
	s.htmlFile = htmlFlag(cmd, "the run")
	s.asJSON = jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.Confine()
		if err := s.prepare(cmd.Context(), args); err != nil {
			return err
		}
		ctx, stop := interruptible(cmd) // Until here, Ctrl-C simply ends the program.
		defer stop()
		if err := s.save(ctx); err != nil {
			return err
		}
		run := s.simulate
		if s.replayFile != "" {
			run = s.replay
		}
		report, err := run(ctx)
		return conclude(cmd, *s.asJSON, report, err)
	}
	return cmd
}

func (s *simulation) prepare(ctx context.Context, args []string) (err error) {
	switch {
	case s.replayFile == "" && len(args) == 0:
		return usagef("name an algorithm from 'primus list', or auto, as in 'primus sim auto --topology ring:8'")
	case s.replayFile == "":
		s.run, err = s.setup.prepare(ctx, args[0], catalogue.Conditions{})
		return err
	case s.setup.changed() != "":
		return usagef("a trace holds its own set-up, so leave --%s out", s.setup.changed())
	}
	file := os.Stdin
	if s.replayFile != "-" {
		if file, err = os.Open(s.replayFile); err != nil {
			return usage(err)
		}
		defer file.Close()
	}
	if s.trace, err = catalogue.ReadTrace(file); err == nil {
		s.run, err = s.trace.Prepare(ctx, 0)
	}
	switch {
	case err != nil:
		return usagef("%s: %s", s.replayFile, printable(err.Error()))
	case len(args) == 1 && args[0] != s.run.Entry.Name:
		return usagef("%s is a run of %s, not of %s; leave the algorithm out", s.replayFile, s.run.Entry.Name, args[0])
	}
	return nil
}

// steps returns the trace that is replayed, or else records the simulation's.
func (s *simulation) steps(ctx context.Context) (trace *catalogue.Trace, err error) {
	if s.trace == nil {
		s.trace, err = s.run.Record(ctx)
	}
	return s.trace, usage(err)
}

// save writes the files that the flags ask for.
func (s *simulation) save(ctx context.Context) error {
	if *s.htmlFile != "" {
		if err := saveReplay(ctx, *s.htmlFile, s.run, s.trace); err != nil {
			return err
		}
	}
	if s.traceFile == "" {
		return nil
	}
	trace, err := s.steps(ctx)
	if err != nil {
		return err
	}
	return saveTrace(s.traceFile, trace)
}

func (s *simulation) simulate(ctx context.Context) (catalogue.Report, error) {
	line := newProgress(s.cmd)
	defer line.clear()
	s.run.Options.Progress = func(messages int64) { line.show("%s messages", humanize.Comma(messages)) }
	report, err := s.run.Simulate(ctx)
	if err != nil && report.Violation == nil {
		err = fmt.Errorf("stopped after %d messages with seed %d: %w", report.Messages, report.Seed, err)
	}
	return report, err
}

func (s *simulation) replay(ctx context.Context) (catalogue.Report, error) {
	var tell func(line string)
	if !*s.asJSON {
		out := bufio.NewWriter(s.cmd.OutOrStdout())
		defer out.Flush()
		defer fmt.Fprintln(out)
		tell = func(line string) { fmt.Fprintln(out, line) }
	}
	report, err := s.run.Replay(ctx, s.trace, tell)
	if err != nil && report.Violation == nil && ctx.Err() == nil {
		err = usagef("%s: %w", s.replayFile, err)
	}
	return report, err
}
