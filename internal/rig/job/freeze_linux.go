package main

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/primus-election/primus/internal/proc"
)

// freeze stops every thread of the processes, closes standard error to say so, and lets
// them go on when standard input ends.
func freeze(pids []string) error {
	runtime.LockOSThread() // A tracer is one thread.
	for _, word := range pids {
		pid, _ := strconv.Atoi(word)
		for _, thread := range proc.Threads(pid) {
			err := unix.PtraceSeize(thread)
			if err == nil {
				err = unix.PtraceInterrupt(thread)
			}
			if err != nil && !errors.Is(err, unix.ESRCH) && proc.Alive(thread) {
				return err
			}
		}
	}
	os.Stderr.Close()
	go func() { // Until the tracer has collected a killed thread, its parent cannot.
		for err := error(nil); err == nil; {
			_, err = unix.Wait4(-1, nil, unix.WALL, nil)
		}
	}()
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}
