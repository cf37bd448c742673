package supervise

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/clock"
)

// macOS has no subreapers, so a process that leaves the command's group is out of sight.
const (
	provesDeath = false
	firstStage  = guardStage
)

// longestSleep bounds how late the guard acts after a suspend, which Go's timers do not count.
const longestSleep = 50 * time.Millisecond

func executable() (string, error) { return os.Executable() }

func becomeGuard(string) (leave func(), err error) { return func() {}, nil }

// newAlarm returns what wakes the guard no later than a time by package clock.
func newAlarm(wake chan<- os.Signal) (set func(at time.Duration), err error) {
	timer := time.AfterFunc(never, func() { wake <- syscall.SIGALRM })
	return func(at time.Duration) { timer.Reset(min(at-clock.Now(), longestSleep)) }, nil
}

// children has nothing to keep track of, since the wrapper adopts nobody.
type children struct{}

func adoptChildren() (*children, error) { return &children{}, nil }

func (*children) close() {}

func (*children) runCheck(cmd *exec.Cmd) error { return cmd.Run() }

// killJob kills the guard and the command's process group.
func (*children) killJob(guard *guardHandle) {
	_ = syscall.Kill(guard.pid, syscall.SIGKILL)
	for guard.group != 0 && syscall.Kill(-guard.group, syscall.SIGKILL) == nil {
		time.Sleep(recheck)
	}
	_, _ = syscall.Wait4(guard.pid, nil, 0, nil)
}
