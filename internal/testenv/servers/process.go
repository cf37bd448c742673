//go:build unix

// Package servers starts real etcd, Kubernetes API and PostgreSQL servers on loopback, from the
// programs on PATH, for tests and benchmarks.
package servers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/proc"
)

// patience is how long a server may take to start on a busy machine.
const patience = 3 * time.Minute

// Process is one running server. It is not safe for concurrent use.
type Process struct {
	argv    []string
	logPath string
	user    *syscall.Credential // nil for our own
	process *os.Process
	done    chan struct{}
}

// command runs in the server's folder, without this machine's settings, and does not
// outlive a test that panics.
func (p *Process) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = filepath.Dir(p.logPath)
	cmd.Env = []string{"HOME=" + cmd.Dir}
	cmd.SysProcAttr = proc.DieWithParent(&syscall.SysProcAttr{Credential: p.user})
	return cmd
}

// Start starts a server that has been stopped, with its data and on its ports.
func (p *Process) Start() error {
	log, err := os.OpenFile(p.logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := p.command(p.argv...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan struct{})
	p.process, p.done = cmd.Process, done
	go func() {
		defer close(done)
		_ = cmd.Wait() // It ends by our signal, or await shows its log.
	}()
	return nil
}

// Signal signals the server, if it is running.
func (p *Process) Signal(signal syscall.Signal) { _ = p.process.Signal(signal) }

// Stop kills the server and waits for it.
func (p *Process) Stop() {
	if p.process != nil {
		p.Signal(syscall.SIGKILL)
		<-p.done
	}
}

// await polls until ready returns nil, and shows the end of the log if it never does.
func (p *Process) await(ready func() error) error {
	limit := time.After(patience)
	for err := ready(); err != nil; err = ready() {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-p.done:
		case <-limit:
		}
		log, _ := os.ReadFile(p.logPath)
		return fmt.Errorf("%s did not start: %w\n%s", p.argv[0], err, log[max(0, len(log)-2000):])
	}
	return nil
}
