package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/topology"
)

func init() { register(graphCommand) }

func graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph TOPOLOGY",
		Short: "Describe a network, or convert it to another format",
		Long: "Describe a network, or convert it to another format.\n\nTOPOLOGY is a file in GraphML, GML, DOT, NetworkX JSON or CSV, an edge list, or one of\n" +
			topology.Generators + ".",
		Example: `  primus graph backbone.graphml
  primus graph links.csv --columns from,to --output links.gml
  primus graph torus:4x4 --to dot | neato -Tsvg > torus.svg`,
		GroupID: electionCommands,
		Args:    cobra.ExactArgs(1),
	}
	var spec catalogue.Spec
	flags := cmd.Flags()
	to := flags.String("to", "", "convert to this `format`: "+topology.Formats)
	output := flags.StringP("output", "o", "", "convert into this `file`, by its extension unless --to is given")
	flags.StringVar(&spec.Columns, "columns", "", "the two `columns` of a table that hold a link's ends, such as from,to or 1,3")
	flags.BoolVar(&spec.LargestComponent, "largest-component", false, "keep only the largest part of a disconnected network")
	flags.Uint64Var(&spec.Seed, "seed", 1, "the `number` that fixes the links of tree and random")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec.Topology = args[0]
		format, err := conversion(spec.Topology, *to, *output, *asJSON)
		if err != nil {
			return usage(err)
		}
		network, err := catalogue.LoadNetwork(spec)
		switch {
		case err != nil:
			return usage(err)
		case *output != "":
			file := &lateFile{path: *output}
			if err := errors.Join(network.Write(file, format), file.Close()); err != nil {
				return usage(err)
			}
		case format != "":
			return usage(network.Write(cmd.OutOrStdout(), format))
		}
		if *asJSON {
			return printJSON(cmd, network.Summarise())
		}
		return writeSummary(cmd.OutOrStdout(), network.Summarise())
	}
	return cmd
}

// conversion returns the format that the flags ask for, or none.
func conversion(input, to, output string, asJSON bool) (topology.Format, error) {
	switch {
	case to == "" && output == "":
		return "", nil
	case output == "" && asJSON:
		return "", errors.New("--json and --to both want standard output; add --output FILE, or use --to json for the network itself")
	case sameFile(input, output):
		return "", fmt.Errorf("%s is the file being read, and would lose all but its nodes and links; give --output another name", output)
	}
	format, err := topology.ParseFormat(cmp.Or(to, filepath.Ext(output), output))
	if err != nil && to == "" {
		err = fmt.Errorf("%w; name one with --to", err)
	}
	return format, err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// lateFile is created by its first write, so that a refused conversion leaves an older file whole.
type lateFile struct {
	path string
	file *os.File
}

func (l *lateFile) Write(data []byte) (n int, err error) {
	if l.file == nil {
		if l.file, err = os.Create(l.path); err != nil {
			return 0, err
		}
	}
	return l.file.Write(data)
}

func (l *lateFile) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

func writeSummary(w io.Writer, s topology.Summary) error {
	table := newTable(w)
	fmt.Fprintf(table, "network\t%s\nkind\t%s\nnodes\t%d\nlinks\t%d\nmax degree\t%d\n", printable(s.Name), s.Kind, s.Nodes, s.Links, s.MaxDegree)
	if s.Labelled+s.Placed > 0 {
		fmt.Fprintf(table, "labelled\t%d\nplaced\t%d\n", s.Labelled, s.Placed)
	}
	fmt.Fprintf(table, "components\t%d\n", s.Components)
	for _, part := range s.Parts {
		fmt.Fprintf(table, "\t%s\n", part)
	}
	return table.Flush()
}
