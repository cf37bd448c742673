//go:build linux

// Command chaos strikes groups of real members with random kills, freezes, partitions, wipes
// and full disks, and fails if their jobs' log shows an overlap or a falling token, or if no
// leader returns. With -saturate it keeps every core busy instead, and fails if the leader
// changes.
//
// Each member has a network namespace and a small disk of its own. All of that lives in
// namespaces that end with this program, however it ends. It needs root, unshare, ip and nft.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

var (
	takeovers = flag.Int("takeovers", 1000, "stop after this many, over all groups")
	groups    = flag.Int("groups", 4, "how many groups run at once; every second one has five members, the others three")
	lease     = flag.Duration("lease", 500*time.Millisecond, "the lease under faults")
	seed      = flag.Uint64("seed", rand.Uint64(), "chooses the faults; their timing is the machine's")
	saturate  = flag.Duration("saturate", 0, "instead of faults, keep every core busy for this long at the default lease")
	inside    = flag.String("inside", "", "the working folder, once in the namespaces")
)

func main() {
	flag.Parse()
	run := enter
	if *inside != "" {
		run = experiment
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// enter builds the programs and runs this one again in new namespaces, under a shell that
// reaps orphans. It keeps the logs of a run that failed.
func enter() error {
	dir, err := os.MkdirTemp("", "primus-chaos-")
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err == nil {
		_, err = rig.Build(dir)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt)
	cmd := exec.Command("unshare", append([]string{
		"--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", `mount -t tmpfs run /run && "$@"; exit $?`, "sh", self, "-inside", dir,
	}, os.Args[1:]...)...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, proc.DieWithParent(&syscall.SysProcAttr{})
	if err := cmd.Run(); err != nil && len(interrupted) == 0 {
		return fmt.Errorf("%w; the logs are in %s", err, dir)
	}
	return os.RemoveAll(dir)
}

func experiment() error {
	if os.Getppid() != 1 {
		return errors.New("-inside is for this program's own use")
	}
	programs := rig.Programs{Primus: filepath.Join(*inside, "primus"), Job: filepath.Join(*inside, "job")}
	if *saturate > 0 {
		return underLoad(programs)
	}
	log.Printf("seed %d", *seed)
	began := time.Now()
	var total atomic.Int64
	var storms []*storm
	var running errgroup.Group
	for i := range *groups {
		s := &storm{random: rand.New(rand.NewPCG(*seed, uint64(i))), total: &total, struck: map[string]int{}}
		storms = append(storms, s)
		running.Go(func() (err error) {
			if s.site, err = newSite(programs, fmt.Sprint("g", i), 3+2*(i%2), "--lease", lease.String(), "--grace", "50ms"); err == nil {
				err = s.rage()
			}
			if err != nil {
				total.Store(int64(*takeovers)) // The others stop too.
				return fmt.Errorf("group %d: %w", i, err)
			}
			return nil
		})
	}
	if err := running.Wait(); err != nil {
		return err
	}
	report(storms, time.Since(began))
	return nil
}

func report(storms []*storm, took time.Duration) {
	fmt.Println("| fault | times |\n| --- | --- |")
	for _, f := range faults {
		times := 0
		for _, s := range storms {
			times += s.struck[f.name]
		}
		fmt.Printf("| %s | %d |\n", f.name, times)
	}
	var sum verdict
	for _, s := range storms {
		sum.takeovers += s.verdict.takeovers
		sum.lines += s.verdict.lines
		sum.stale += s.verdict.stale
	}
	fmt.Printf("\n%d takeovers in %d groups in %v, at a lease of %v. No overlap and no falling token in %d lines of work.\n",
		sum.takeovers, len(storms), took.Round(time.Second), *lease, sum.lines)
	fmt.Printf("Apart from those, jobs on hosts that had been frozen whole wrote %d lines on waking, each with a stale token.\n", sum.stale)
}
