package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus"
)

func init() { register(statusCommand) }

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status [flags]",
		GroupID: leadershipCommands,
		Short:   "Show who leads, and who takes part",
		Long:    "Show who leads, and who takes part. It exits 1 if nobody answers, and 0 otherwise, also\nwhile there is no leader." + environmentHelp,
		Example: `  primus status --peers a=host-a:7400,b=host-b:7400,c=host-c:7400
  primus status --store kubernetes://default --election backup --json`,
		Args: cobra.NoArgs,
	}
	flags, asJSON := addClientFlags(cmd), jsonFlag(cmd)
	timeout := cmd.Flags().Duration("timeout", 5*time.Second, "how long to wait for an answer")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		status, err := ask(cmd, flags, timeout, func(ctx context.Context, store primus.Store) (primus.Status, error) {
			return store.Status(ctx, flags.election)
		})
		if err != nil {
			return err
		}
		if *asJSON {
			status.Members = append([]primus.Member{}, status.Members...) // [] rather than null
			return printJSON(cmd, status)
		}
		fmt.Fprintln(cmd.OutOrStdout(), describeLeader(status.Leader))
		return printMembers(cmd.OutOrStdout(), status.Members)
	}
	return cmd
}

// ask opens a client's store and puts one question to it, within the value of --timeout.
func ask[T any](cmd *cobra.Command, flags *storeFlags, timeout *time.Duration, question func(context.Context, primus.Store) (T, error)) (answer T, err error) {
	store, err := flags.connect(cmd)
	if err != nil {
		return answer, err
	}
	defer store.Close()
	if *timeout <= 0 {
		return answer, usagef("--timeout must be above zero, not %v", *timeout)
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
	defer cancel()
	answer, err = question(ctx, store)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		err = usage(err)
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("gave up after %v (see --timeout): %w", *timeout, err)
	}
	return answer, err
}

func describeLeader(leader primus.Leader) string {
	if leader.Name == "" {
		return "nobody leads " + printable(leader.Election)
	}
	text := fmt.Sprintf("%s leads %s with token %d", printable(leader.Name), printable(leader.Election), leader.Token)
	if leader.Advertise != "" {
		text += ", and advertises " + printable(leader.Advertise)
	}
	return text
}

func printMembers(w io.Writer, members []primus.Member) error {
	if len(members) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(member, role, priority any, groupOnly string) {
		if !slices.ContainsFunc(members, func(m primus.Member) bool { return m.Voter }) {
			groupOnly = ""
		}
		fmt.Fprintf(table, "%v\t%v\t%v%s\n", member, role, priority, groupOnly)
	}
	fmt.Fprintln(w)
	row("MEMBER", "ROLE", "PRIORITY", "\tVOTER\tREACHED\tADDRESS")
	for _, m := range members {
		voter := "no"
		if m.Voter {
			voter = "yes"
		}
		row(printable(m.Name), printable(string(m.Role)), m.Priority,
			fmt.Sprintf("\t%s\t%s\t%s", voter, cmp.Or(printable(string(m.Reach)), "-"), cmp.Or(printable(m.Address), "-")))
	}
	return table.Flush()
}
