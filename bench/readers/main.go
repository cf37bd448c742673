// Command readers times the reader of each file format, through topology.Load, on random
// networks of a thousand and a million nodes with twice as many links. The nodes have names
// of a dozen letters and, where the format holds them, labels and positions. Arguments name the
// formats to time; the default is all.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/primus-election/primus/bench/internal/measure"
	"github.com/primus-election/primus/topology"
)

func main() {
	write := flag.String("write", "", "write a network to this `file`, and time nothing")
	read := flag.String("read", "", "read this `file`, in this process")
	nodes := flag.Int("nodes", 0, "the size of the network in that file")
	flag.Parse()
	var err error
	switch {
	case *write != "":
		err = writeFile(*write, *nodes)
	case *read != "":
		err = readFile(*read, *nodes)
	case flag.NArg() > 0:
		err = report(flag.Args())
	default:
		err = report(strings.Split(topology.Formats, ", "))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// repeats makes a small file's reading long enough to hide the start of the process.
func repeats(nodes int) int { return max(1, 200_000/nodes) }

func report(formats []string) error {
	dir, err := os.MkdirTemp("", "primus-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "format\tnodes\tfile MB\tCPU ms\tMB a second\tpeak MiB")
	for _, format := range formats {
		for _, nodes := range []int{1000, 1_000_000} {
			// A child's peak memory starts at its parent's, so another child does the writing.
			path, size := filepath.Join(dir, "network."+format), strconv.Itoa(nodes)
			if _, err := measure.Command(os.Args[0], "-write", path, "-nodes", size); err != nil {
				return err
			}
			cost, err := measure.Median(3, os.Args[0], "-read", path, "-nodes", size)
			info, statErr := os.Stat(path)
			if err := errors.Join(err, statErr, os.Remove(path)); err != nil {
				return err
			}
			megabytes, cpu := float64(info.Size())/1e6, cost.CPU/time.Duration(repeats(nodes))
			fmt.Fprintf(table, "%s\t%d\t%.2f\t%.1f\t%.0f\t%d\n", format, nodes, megabytes, 1000*cpu.Seconds(), megabytes/cpu.Seconds(), cost.Bytes>>20)
		}
	}
	return table.Flush()
}

func writeFile(path string, nodes int) error {
	network, err := topology.NewRandom(nodes, 2*nodes, 1)
	format, formatErr := topology.ParseFormat(filepath.Ext(path))
	if err := errors.Join(err, formatErr); err != nil {
		return err
	}
	for node := range nodes {
		network.Names = append(network.Names, fmt.Sprint("router", node))
		network.Labels = append(network.Labels, fmt.Sprint("Site ", node%1000))
		network.Positions = append(network.Positions, topology.Point{X: float64(node%3600) / 10, Y: float64(node%900) / 10})
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(network.Write(file, format), file.Close())
}

func readFile(path string, nodes int) error {
	for range repeats(nodes) {
		network, err := topology.Load(path, topology.Options{})
		if err != nil {
			return err
		}
		if network.Nodes() != nodes || network.Links() != 2*int64(nodes) {
			return fmt.Errorf("%s was read as %d nodes and %d links", path, network.Nodes(), network.Links())
		}
	}
	return nil
}
