// Command checker times "primus check" beside SPIN on models of the same elections, and alone
// on networks beyond SPIN's reach. Run it in bench/; it needs spin, gcc and 3 GB of memory.
//
// SPIN's reduction is on, and its compile time is left out. It runs with and without its
// compression of states, and each of its rows has the ratios of the command and of the
// library. Only Primus also counts the messages of every run and holds them to the bound.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/primus-election/primus/bench/internal/measure"
	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
)

type race struct {
	algorithm, shape string
	IDs              []int
	// spinSizes sizes SPIN's hash table and stack. Without them SPIN sits the race out.
	spinSizes []string
}

type result struct {
	measure.Cost
	states int64
}

func (r result) cells() string {
	return fmt.Sprintf("%s | %.3f | %.1f", humanize.Comma(r.states), r.CPU.Seconds(), float64(r.Bytes)/1e6)
}

func ascending(n int) []int {
	ids := make([]int, n)
	for i := range ids {
		ids[i] = i + 1
	}
	return ids
}

func shuffled(n int) []int {
	ids := ascending(n)
	rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids
}

func main() {
	runs := flag.Int("runs", 3, "runs of each contestant; the median counts")
	flag.Parse()
	var err error
	if args := flag.Args(); len(args) == 3 {
		err = contest(args[0], args[1], args[2])
	} else {
		err = report(*runs)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func report(runs int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "primus-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if _, err := measure.Command("go", "build", "-C", "..", "-o", filepath.Join(dir, "primus"), "./cmd/primus"); err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	fmt.Println("| election | checker | states | CPU, s | peak, MB | Primus, times as fast (target 2) | Primus, share of memory (target 0.5) |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	for _, r := range []race{
		{"chang-roberts", "ring", ascending(200), []string{"-w17", "-m70000"}},
		{"peterson", "ring", shuffled(254), []string{"-w15", "-m20000"}},
		{"echo", "complete", ascending(4), []string{"-w20", "-m1000"}},
		{"chang-roberts", "ring", ascending(1000), nil},
		{"peterson", "ring", shuffled(1000), nil},
		{"echo", "complete", ascending(5), nil},
		{"echo", "complete", ascending(6), nil},
	} {
		if err := r.run(runs, self); err != nil {
			return err
		}
	}
	return nil
}

func (r race) network() string { return fmt.Sprint(r.shape, ":", len(r.IDs)) }

func (r race) run(runs int, self string) error {
	ids := strings.ReplaceAll(strings.Trim(fmt.Sprint(r.IDs), "[]"), " ", ",")
	command, err := primus(runs, "./primus", "check", r.algorithm, "--topology", r.network(), "--ids", ids, "--json")
	if err != nil {
		return err
	}
	library, err := primus(runs, self, r.algorithm, r.network(), ids)
	if err != nil {
		return err
	}
	fmt.Printf("| `%s` on `%s` | `primus check` | %s | | |\n", r.algorithm, r.network(), command.cells())
	fmt.Printf("| | `check.Run` | %s | | |\n", library.cells())
	if r.spinSizes == nil {
		return nil
	}
	if err := r.generate(); err != nil {
		return err
	}
	for _, defines := range [][]string{nil, {"-DCOLLAPSE"}} {
		spin, err := r.verify(runs, defines...)
		if err != nil {
			return err
		}
		fmt.Printf("| | %s | %s | %.1f, %.1f | %.2f, %.2f |\n", strings.Join(append([]string{"SPIN"}, defines...), " "), spin.cells(),
			spin.CPU.Seconds()/command.CPU.Seconds(), spin.CPU.Seconds()/library.CPU.Seconds(),
			float64(command.Bytes)/float64(spin.Bytes), float64(library.Bytes)/float64(spin.Bytes))
	}
	return nil
}

// primus measures a program that fails unless it has a proof.
func primus(runs int, program string, args ...string) (result, error) {
	cost, err := measure.Median(runs, program, args...)
	if err != nil {
		return result{}, err
	}
	var report struct{ States int64 }
	err = json.Unmarshal([]byte(cost.Output), &report)
	return result{cost, report.States}, err
}

// contest does the command's work in this program, which links no store's client.
func contest(algorithm, network, ids string) error {
	ctx := context.Background()
	run, err := catalogue.Prepare(ctx, catalogue.Spec{Algorithm: algorithm, Topology: network, IDs: ids}, catalogue.Conditions{})
	if err != nil {
		return err
	}
	report, err := run.Check(ctx, check.Options{})
	return cmp.Or(err, json.NewEncoder(os.Stdout).Encode(struct{ States int64 }{report.States}))
}
