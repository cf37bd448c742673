//go:build unix

package supervise

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/proc"
)

const (
	// maxHealthOutput is how much of a failed check's output goes into the log.
	maxHealthOutput = 200
	// healthOutputWait bounds the wait for output that a check's background process holds open.
	healthOutputWait = 10 * time.Millisecond
)

// checkHealth runs the health command once, in a session of its own, and then kills what it
// has left in its process group.
func (w *wrapper) checkHealth(ctx context.Context) error {
	var output head
	cmd := exec.CommandContext(ctx, shell, "-c", w.job.Health)
	cmd.Env = w.environment()
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.SysProcAttr = proc.DieWithParent(&syscall.SysProcAttr{Setsid: true})
	cmd.WaitDelay = healthOutputWait
	err := w.children.runCheck(cmd)
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if text := bytes.TrimSpace(output); len(text) > 0 {
		return fmt.Errorf("%w: %s", err, text)
	}
	return err
}

// head keeps the beginning of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxHealthOutput-len(*h))]...)
	return len(p), nil
}
