package cli

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/internal/link"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/sim"
)

func init() { register(electCommand) }

// electFlags holds the flags that say where the nodes of a real election are.
type electFlags struct {
	local          bool
	peers, keyFile string
	options        network.Options
	shared         *pflag.FlagSet // those that the leadership commands have too
}

func electCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "elect ALGORITHM --topology NETWORK {--local | --name NAME --peers LIST}",
		Short: "Run one election over real TLS links",
		Long: `Run one election over real TLS links, and report who won and what it cost.

With --local, every node runs in this process, on a loopback port of its own.

Otherwise start one process for each node, in any order, with the same flags but for
--name. Each prints the whole result. The peers are the nodes of a file, by their names
in it. For a generated network they may have any names, and are its nodes in the order of
those. The seed is 1 unless given, so that the processes agree. PRIMUS_NAME,
PRIMUS_PEERS, PRIMUS_LISTEN and PRIMUS_KEY_FILE stand in for their flags.`,
		Example: `  primus elect chang-roberts --topology ring:8 --local
  primus elect echo --topology backbone.graphml --local --json
  primus elect franklin --topology ring:3 --name a --peers a=host-a:7400,b=host-b:7400,c=host-c:7400`,
		GroupID:           electionCommands,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeAlgorithm,
	}
	setup, where, asJSON := addSetupFlags(cmd), addElectFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		if err := readEnvironment(where.shared); err != nil {
			return err
		}
		if err := where.complete(setup); err != nil {
			return usage(err)
		}
		where.options.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		run, err := setup.prepare(ctx, args[0], catalogue.Conditions{})
		if err != nil {
			return err
		}
		report, err := run.Elect(ctx, where.options)
		if errors.Is(err, network.ErrSetup) {
			return usage(err)
		}
		return conclude(cmd, *asJSON, report, err)
	}
	return cmd
}

func addElectFlags(cmd *cobra.Command) *electFlags {
	e, flags := &electFlags{}, cmd.Flags()
	flags.BoolVar(&e.local, "local", false, "run every node in this process")
	flags.StringVar(&e.options.Name, "name", "", "the `node` that this process runs")
	flags.StringVar(&e.peers, "peers", "", "where the nodes are, as a `list` of NAME=HOST:PORT")
	flags.StringVar(&e.options.Listen, "listen", "", "the `address` to listen on (default: this node's entry in --peers)")
	flags.StringVar(&e.keyFile, "key-file", "", "the `file` of the group key (default: the one that 'primus keygen' writes)")
	flags.DurationVar(&e.options.Timeout, "timeout", network.DefaultTimeout, "how long to wait for a neighbour that is missing")
	e.shared = pflag.NewFlagSet("", pflag.ContinueOnError)
	e.shared.AddFlag(flags.Lookup("key-file"))
	for _, name := range []string{"name", "peers", "listen"} {
		e.shared.AddFlag(flags.Lookup(name))
		cmd.MarkFlagsMutuallyExclusive("local", name)
	}
	flags.Lookup("schedule").Hidden = true // Real links have their own.
	return e
}

// complete checks the flags against each other, and reads what they name.
func (e *electFlags) complete(setup *setupFlags) (err error) {
	switch {
	case setup.spec.Schedule != sim.Random:
		return errors.New("real links keep their order and take what time they take; leave --schedule out, or use 'primus sim'")
	case e.options.Timeout <= 0:
		return errors.New("--timeout must be above zero, such as 30s")
	case e.local:
		e.options = network.Options{} // The environment may describe a member.
		return nil
	case e.options.Name == "" || e.peers == "":
		return errors.New("say where the nodes are: --local for all in this process, or --name and --peers for one")
	}
	if !setup.seed.fixed {
		setup.seed = seedFlag{1, true}
	}
	if e.options.Peers, err = link.ParsePeers(e.peers); err == nil && e.keyFile != "" {
		e.options.Key, err = link.ReadKey(e.keyFile)
	}
	return err
}
