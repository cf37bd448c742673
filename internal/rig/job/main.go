//go:build unix

// Command job is the rig's job: "job [flags] LOG" appends a line to LOG every few
// milliseconds until it is killed. With -freeze it is the rig's tracer instead.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/rig/work"
)

func main() {
	every := flag.Duration("every", 2*time.Millisecond, "the time between lines")
	stubborn := flag.Bool("stubborn", false, "ignore SIGTERM")
	family := flag.Bool("family", false, "also start two stubborn jobs: one in the background, one in a session of its own")
	freezing := flag.Bool("freeze", false, "instead of working, freeze the processes given until standard input ends")
	flag.Parse()
	if *freezing {
		if err := freeze(flag.Args()); err != nil {
			log.Fatal(err)
		}
		return
	}
	if *stubborn {
		signal.Ignore(syscall.SIGTERM)
	}
	if *family {
		for _, setsid := range []bool{false, true} {
			child := exec.Command(os.Args[0], "-stubborn", "-every", every.String(), flag.Arg(0))
			child.SysProcAttr = &syscall.SysProcAttr{Setsid: setsid}
			if err := child.Start(); err != nil {
				log.Fatal(err)
			}
		}
	}
	token, _ := strconv.ParseInt(os.Getenv("PRIMUS_TOKEN"), 10, 64) // Other tools give none.
	log.Fatal(work.Do(flag.Arg(0), os.Getenv("PRIMUS_NAME"), token, *every, func() bool { return true }, nil))
}
