package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/primus-election/primus/group"
)

func init() { register(memberCommand) }

func memberCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "member [flags]",
		GroupID: leadershipCommands,
		Short:   "Vote and relay in a group, but never lead",
		Long: `Vote and relay in a group, but never lead.

Two voters tolerate no failure, so give two machines a third member as a witness. It votes
in all of the group's elections; --election only chooses the one that --http shows.` + environmentHelp,
		Example: "  primus member --name witness --peers a=host-a:7400,b=host-b:7400,witness=host-c:7400",
		Args:    cobra.NoArgs,
	}
	flags := addMemberFlags(cmd)
	// The flags of other stores stay defined, so that they are refused with the reason.
	flags.all.Lookup("store").Hidden = true
	for _, kind := range flags.kinds[1:] {
		kind.flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		if !isTerminal(cmd.ErrOrStderr()) {
			signal.Ignore(syscall.SIGHUP) // A service manager's reload, which a standby ignores too.
		}
		err := flags.resolve(cmd)
		if flags.url != "" {
			return usagef("only a group needs a witness: give --peers instead of --store")
		}
		if err != nil {
			return err
		}
		session, err := flags.join(cmd)
		if err != nil {
			return err
		}
		defer session.close()
		member := session.store.(*group.Member)
		select {
		case <-ctx.Done():
			return nil
		case <-member.Done():
			return member.Err()
		}
	}
	return cmd
}
