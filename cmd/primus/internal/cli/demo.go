package cli

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/internal/demo"
)

// statusInterrupted is how shells report Ctrl-C.
const statusInterrupted = 130

func init() { register(demoCommand) }

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo [-- CMD [ARG...]]",
		GroupID: leadershipCommands,
		Short:   "Watch three real members keep a job running through a crash and a freeze",
		Long: `Watch three real members keep a job running through a crash and a freeze.

They run on free loopback ports with a key of their own, for about ten seconds, and leave
nothing behind. CMD replaces the built-in job.`,
		Example: "  primus demo\n  primus demo -- sh -c 'while date; do sleep 0.5; done'",
	}
	cmd.Flags().SetInterspersed(false)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		// A closed terminal or pipe must not skip the clean-up either.
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGPIPE)
		defer stop()
		config := demo.Config{Job: args, Output: cmd.OutOrStdout()}
		if *asJSON {
			config.Output = io.Discard
		}
		config.Colour = isTerminal(config.Output) && os.Getenv("NO_COLOR") == ""
		if status, err := config.Check(); err != nil {
			return &exitError{status: status, cause: err}
		}
		result, err := demo.Run(ctx, config)
		switch {
		case ctx.Err() != nil:
			return &exitError{status: statusInterrupted}
		case err != nil || !*asJSON:
			return err
		}
		return printJSON(cmd, result)
	}
	return cmd
}
