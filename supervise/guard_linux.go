package supervise

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// provesDeath says whether the end of every process of a job can be known.
const provesDeath = true

// The wrapper does not start the guard itself, but its parent: the sentinel.
const firstStage = "sentinel"

// lifelineFD is a pipe from the guard to the sentinel.
const lifelineFD = 5

// sentinelScript kills the job if wrapper and guard die together. It waits for the guard to
// take its leave, and failing that kills its children, adopted ones too, until it has none.
// It is a shell so that it is tiny, and so that nothing aimed at this program by its name or
// its file hits it. Waiting for the subshell reaps the dead.
const sentinelScript = `exec >/dev/null 2>&1; trap '' HUP INT QUIT TERM USR1 USR2; read -r _ && exit; ` +
	`while read -r pids </proc/$$/task/$$/children; [ "$pids" ]; do kill -9 $pids; (sleep 0.01); done`

// executable stays right when an upgrade replaces the program's file.
func executable() (string, error) { return "/proc/self/exe", nil }

func adoptOrphans(adopt bool) error {
	var flag uintptr
	if adopt {
		flag = 1
	}
	return os.NewSyscallError("prctl(PR_SET_CHILD_SUBREAPER)", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, flag, 0, 0, 0))
}

// becomeGuard returns only in the guard proper, with what tells the sentinel that all is well.
func becomeGuard(stage string) (leave func(), err error) {
	if err := adoptOrphans(true); err != nil {
		return nil, err
	}
	if stage == firstStage {
		return nil, becomeSentinel()
	}
	_ = os.WriteFile("/proc/self/comm", []byte(GuardCommand), 0) // Or top would show "exe".
	lifeline := inheritedPipe(lifelineFD)
	return func() { fmt.Fprintln(lifeline) }, nil
}

// becomeSentinel starts the guard and turns into a shell, which goes on adopting orphans.
func becomeSentinel() error {
	lifeline, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifeline.Close()
	defer theirs.Close()
	if _, err := startStage(guardStage, ordersFD, reportsFD, theirs.Fd()); err != nil {
		return err
	}
	syscall.CloseOnExec(ordersFD)
	syscall.CloseOnExec(reportsFD)
	if err := unix.Dup3(int(lifeline.Fd()), syscall.Stdin, 0); err != nil {
		return err
	}
	_ = syscall.Exec(shell, []string{"sh", "-c", sentinelScript}, []string{"PATH=/usr/bin:/bin"})
	// No shell means a bare container, where all dies with the first process. The wrapper
	// adopts the guard.
	syscall.Exit(0)
	return nil
}

// newAlarm returns what sets a timer of the kernel's to a time by package clock. Unlike
// Go's timers it counts suspend, and since it fires as SIGCONT it also thaws a guard that
// someone has stopped.
func newAlarm(wake chan<- os.Signal) (set func(at time.Duration), err error) {
	signal.Notify(wake, syscall.SIGCONT)
	event := struct { // struct sigevent; a zero "notify" is SIGEV_SIGNAL
		value          uintptr
		signal, notify int32
		_              [52]byte
	}{signal: int32(syscall.SIGCONT)}
	var timer int32
	if _, _, errno := unix.Syscall(unix.SYS_TIMER_CREATE, unix.CLOCK_BOOTTIME, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer))); errno != 0 {
		return nil, os.NewSyscallError("timer_create", errno)
	}
	return func(at time.Duration) {
		spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(at))}
		if _, _, errno := unix.Syscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), unix.TIMER_ABSTIME, uintptr(unsafe.Pointer(&spec)), 0, 0, 0); errno != 0 {
			panic("supervise: the guard cannot set its alarm: " + errno.Error())
		}
	}, nil
}
