//go:build linux

// Command all times every feature through the Go API, the command line, HTTP and the page, on
// a small input and on one ten times its size, and prints one Markdown table. Run it in bench/;
// it needs chromium on PATH.
//
// Each figure is the median wall time of several runs, each with a fresh random seed. The exit
// status is 1 if a feature fails, or if "primus list" takes 20 ms or more.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/primus-election/primus/internal/rig"
)

const startUpTarget = 20 * time.Millisecond

// others are the benchmarks that each have a folder of their own.
var others = []string{"failover", "simulator", "algorithms", "readers", "checker", "reach", "lab", "chaos"}

func main() {
	rows := flag.String("rows", "", "a regular `expression` for the rows to time, such as '^HTTP' or 'check'")
	more := flag.Bool("others", false, "afterwards run each of the other benchmarks, with its defaults")
	flag.Parse()
	err := timeFeatures(*rows)
	if *more {
		err = errors.Join(err, runOthers())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func timeFeatures(pattern string) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "primus-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	programs, err := rig.Build(dir)
	if err != nil {
		return err
	}
	t := &table{wanted: wanted}
	for _, s := range []suite{elections, commands, libraryGroup, processGroup, labServer, labPage} {
		for _, scale := range []int{1, 10} {
			t.run(s, programs, dir, scale)
		}
	}
	t.print(os.Stdout)
	if took := t.smallTime(commandLine, startUp); took >= startUpTarget {
		t.failures = append(t.failures, fmt.Errorf("start-up takes %s, and must stay under %v", duration(took), startUpTarget))
	}
	return errors.Join(t.failures...)
}

// runOthers goes on after a failure, so that one missing tool costs only one table.
func runOthers() (failures error) {
	for _, name := range others {
		fmt.Printf("\n## %s\n\n", name)
		cmd := exec.Command("go", "run", "./"+name)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	return failures
}
