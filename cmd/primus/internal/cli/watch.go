package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/monitor"
)

func init() { register(watchCommand) }

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "watch [flags]",
		GroupID: leadershipCommands,
		Short:   "Show who leads, now and at every change",
		Long:    "Show who leads, now and at every change, one line each, until interrupted." + environmentHelp,
		Example: "  primus watch --peers a=host-a:7400,b=host-b:7400,c=host-c:7400 --json",
		Args:    cobra.NoArgs,
	}
	flags, asJSON := addClientFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		store, err := flags.connect(cmd)
		if err != nil {
			return err
		}
		defer store.Close()
		for leader, err := range primus.Observe(ctx, store, flags.election) {
			if err == nil {
				err = printChange(cmd, monitor.Change{Time: time.Now(), Leader: leader}, *asJSON)
			}
			if err != nil && ctx.Err() == nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

func printChange(cmd *cobra.Command, change monitor.Change, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, change)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", change.Time.Format(time.DateTime+".000"), describeLeader(change.Leader))
	return err
}
