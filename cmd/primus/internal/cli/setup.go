package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/topology"
)

// setupFlags holds the flags that describe an election, which several commands share.
type setupFlags struct {
	spec catalogue.Spec
	seed seedFlag
	set  *pflag.FlagSet
}

func addSetupFlags(cmd *cobra.Command) *setupFlags {
	flags := pflag.NewFlagSet("set-up", pflag.ContinueOnError)
	s := &setupFlags{set: flags}
	flags.StringVar(&s.spec.Topology, "topology", "", "the `network`: a file, or "+topology.Generators)
	flags.StringVar(&s.spec.IDs, "ids", "random", "the `order` of the IDs 1 to n: random, ascending, descending, best or worst; or a list such as 3,1,2, or @FILE")
	flags.StringVar(&s.spec.Winner, "winner", "", "which `end` of the IDs is better: min or max (default min)")
	flags.StringVar(&s.spec.Initiators, "initiators", "all", "the `nodes` that start by themselves: all, one, random, or a list")
	flags.TextVar(&s.spec.Schedule, "schedule", s.spec.Schedule, "the `delays`: random on FIFO links, unit for one tick a hop, or unordered")
	flags.BoolVar(&s.spec.Unoriented, "unoriented", false, "shuffle each node's ports")
	flags.Var(&s.seed, "seed", "fixes all that is left to chance, so that a run can be repeated")
	flags.BoolVar(&s.spec.LargestComponent, "largest-component", false, "elect in the largest part of a disconnected network")
	flags.StringVar(&s.spec.Columns, "columns", "", "the two `columns` of a CSV file that hold a link's ends, such as from,to")
	cmd.Flags().AddFlagSet(flags)
	return s
}

// changed returns the name of one of these flags that was given, or "".
func (s *setupFlags) changed() (name string) {
	s.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			name = flag.Name
		}
	})
	return name
}

// seeded returns the description, with a new seed unless one is fixed.
func (s *setupFlags) seeded() catalogue.Spec {
	if !s.seed.fixed {
		s.seed = seedFlag{catalogue.NewSeed(), true}
	}
	s.spec.Seed = s.seed.value
	return s.spec
}

// prepare returns the run that the flags describe.
func (s *setupFlags) prepare(ctx context.Context, algorithm string, conditions catalogue.Conditions) (*catalogue.Run, error) {
	s.spec.Algorithm, conditions.ReadFiles = algorithm, true
	run, err := catalogue.Prepare(ctx, s.seeded(), conditions)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return run, usage(err)
}

// seedFlag is a number that knows whether it was given, since 0 is a seed like any other.
type seedFlag struct {
	value uint64
	fixed bool
}

func (s *seedFlag) Type() string { return "number" }

func (s *seedFlag) String() string { return strconv.FormatUint(s.value, 10) }

func (s *seedFlag) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("a seed is a whole number from 0 to 2^64-1")
	}
	*s = seedFlag{value, true}
	return nil
}

// completeAlgorithm offers the catalogue's names for a command's first argument.
func completeAlgorithm(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if len(args) == 0 {
		names = append(names, "auto")
		for _, entry := range catalogue.All() {
			names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Needs()))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
