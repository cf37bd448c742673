package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/viewer"
)

func init() { register(labCommand) }

func labCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Watch elections and leadership in the browser",
		Long: `Serve the lab to this machine's browser, and print its address. Ctrl-C ends it.

In the lab you play an election step by step, choose which message arrives next, run the
checker, and crash or cut off the members of a group. It needs no internet.`,
		Example: `  primus lab
  primus lab --port 8080`,
		GroupID: electionCommands,
		Args:    cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("port", 7480, "the `port` on 127.0.0.1; 0 takes a free one, and so does the default if it is busy")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		lab, err := viewer.Listen(int(*port))
		if err != nil && !cmd.Flags().Changed("port") {
			lab, err = viewer.Listen(0)
		}
		if err != nil {
			return usagef("%w; --port 0 takes a free port", err)
		}
		if *asJSON {
			err = printJSON(cmd, map[string]string{"url": lab.URL()})
		} else {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "The lab is at %s (Ctrl-C ends it)\n", lab.URL())
		}
		if err != nil {
			return err
		}
		return lab.Serve(ctx)
	}
	return cmd
}
