package rig

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/primus-election/primus/internal/proc"
)

// Freeze stops processes as a paused virtual machine would. SIGSTOP does not do for that,
// because a guard's alarm undoes it; this stops every thread as a debugger does.
func Freeze(pids ...int) (thaw func(), err error) {
	frozen, thawed := make(chan error), make(chan struct{})
	go func() {
		// This thread is the tracer, so all that it holds goes on when it exits.
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() { // Go never lets the main thread exit.
			defer runtime.UnlockOSThread()
			var err error
			thaw, err = Freeze(pids...)
			frozen <- err
			return
		}
		thaw = sync.OnceFunc(func() { close(thawed) })
		frozen <- seize(pids)
		for {
			select {
			case <-thawed:
				return
			case <-time.After(10 * time.Millisecond):
				collect()
			}
		}
	}()
	if err := <-frozen; err != nil {
		thaw()
		return thaw, err
	}
	return thaw, nil
}

func seize(pids []int) error {
	for _, pid := range pids {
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
	return nil
}

// collect takes note of traced threads that were killed, without which their parent cannot.
func collect() {
	for {
		if pid, _ := unix.Wait4(-1, nil, unix.WALL|unix.WNOTHREAD|unix.WNOHANG, nil); pid <= 0 {
			return
		}
	}
}
