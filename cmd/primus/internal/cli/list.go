package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
)

func init() { register(listCommand) }

// listed is an algorithm in JSON.
type listed struct {
	Name        string           `json:"name"`
	Network     string           `json:"network"`
	Bound       string           `json:"bound"`
	Oriented    bool             `json:"oriented"`
	FIFO        bool             `json:"fifo"`
	RepeatedIDs bool             `json:"repeated_ids"`
	Randomised  bool             `json:"randomised"`
	Winner      catalogue.Winner `json:"winner"`
	Source      string           `json:"source"`
	Summary     string           `json:"summary"`
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "list [ALGORITHM]",
		Short:             "List the election algorithms, or explain one",
		Example:           "  primus list\n  primus list franklin",
		GroupID:           electionCommands,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeAlgorithm,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entries, write := catalogue.All(), writeCatalogue
		if len(args) == 1 {
			entry, err := catalogue.Find(args[0])
			if err != nil {
				return usage(err)
			}
			entries, write = []catalogue.Entry{entry}, explain
		}
		if *asJSON {
			return printJSON(cmd, listing(entries))
		}
		table := newTable(cmd.OutOrStdout())
		write(table, entries)
		return table.Flush()
	}
	return cmd
}

func listing(entries []catalogue.Entry) []listed {
	var all []listed
	for _, e := range entries {
		all = append(all, listed{e.Name, string(e.Network), e.Formula, e.Oriented, e.FIFO, e.RepeatedIDs, e.Randomised, e.Winner, e.Source, e.Summary})
	}
	return all
}

func writeCatalogue(table io.Writer, entries []catalogue.Entry) {
	fmt.Fprintln(table, "name\tassumes\twinner\tmessages at most")
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.Name, e.Assumes(), e.Winner, e.Formula)
	}
	fmt.Fprintln(table, "\nn nodes, m links, k initiators, d dimensions; lg is log₂, and F the Fibonacci numbers.")
}

func explain(table io.Writer, entries []catalogue.Entry) {
	relation := map[bool]string{false: "at most", true: "exactly"}
	for _, e := range entries {
		fmt.Fprintf(table, "%s (%s)\n\n%s\n\n", e.Name, e.Source, strings.ReplaceAll(e.Summary, ". ", ".\n"))
		fmt.Fprintf(table, "assumes\t%s\nwinner\t%s\nmessages\t%s %s\n", e.Assumes(), e.Winner, relation[e.Exact], e.Formula)
	}
}
