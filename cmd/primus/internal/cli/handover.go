package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
)

func init() { register(handoverCommand) }

func handoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "handover [--to NAME] [flags]",
		GroupID: leadershipCommands,
		Short:   "Move the leadership to another member",
		Long: `Move the leadership to another member.

The leader stops its job, within its --grace, and stays on as a candidate. This returns
when the successor leads.` + environmentHelp,
		Example: "  primus handover --to b --peers a=host-a:7400,b=host-b:7400,c=host-c:7400",
		Args:    cobra.NoArgs,
	}
	flags, asJSON := addClientFlags(cmd), jsonFlag(cmd)
	to := cmd.Flags().String("to", "", "the `NAME` of the successor (default: the next in line)")
	timeout := cmd.Flags().Duration("timeout", time.Minute, "how long to wait for the successor")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		leader, err := ask(cmd, flags, timeout, func(ctx context.Context, store primus.Store) (primus.Leader, error) {
			return store.Handover(ctx, flags.election, *to)
		})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, leader)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), describeLeader(leader))
		return err
	}
	return cmd
}
