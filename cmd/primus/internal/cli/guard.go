package cli

import (
	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/supervise"
)

func init() { register(guardCommand) }

func guardCommand() *cobra.Command {
	return &cobra.Command{
		Use:    supervise.GuardCommand,
		Short:  "Watch over the job of a 'primus run', which starts this by itself",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return supervise.Guard(func(config []byte) (primus.Store, error) { return openForGuard(cmd.Context(), config) })
		},
	}
}
