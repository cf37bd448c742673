//go:build unix

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/proc"
)

// Member is one started process: a wrapper, or a program that does the work itself.
type Member struct {
	Name    string
	Process *os.Process

	rig         *Rig
	argv        []string
	outputStart int64
	done        chan struct{}
	status      int
}

// Signal signals the member's own process alone, if it is still running.
func (m *Member) Signal(signal syscall.Signal) { _ = m.Process.Signal(signal) }

// Signal signals those of the processes that are still there.
func Signal(signal syscall.Signal, pids ...int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}

// Tree returns the member's process and all its descendants, parents first.
func (m *Member) Tree() []int {
	if !m.Running() {
		return nil
	}
	return proc.Tree(m.Process.Pid)
}

// Guard returns the process id of a wrapper's guard, or 0 if it has none.
func (m *Member) Guard() (pid int) {
	for _, descendant := range m.Tree() {
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", descendant)); string(name) == "guard\n" {
			return descendant
		}
	}
	return 0
}

// Destroy ends the member and its descendants as a power cut would, with no release. The
// member's own process is stopped first and killed last: a listing misses a process that is
// being orphaned, and while a wrapper exists the next listing finds it there.
func (m *Member) Destroy() {
	m.Signal(syscall.SIGSTOP)
	for clean := 0; clean < 2; clean++ {
		living := slices.DeleteFunc(m.Tree(), func(pid int) bool { return pid == m.Process.Pid || !proc.Alive(pid) })
		if len(living) > 0 {
			Signal(syscall.SIGKILL, living...)
			time.Sleep(time.Millisecond)
			clean = -1
		}
	}
	m.Signal(syscall.SIGKILL)
	<-m.done
}

// Running reports whether the member's own process has yet to exit.
func (m *Member) Running() bool {
	select {
	case <-m.done:
		return false
	default:
		return true
	}
}

// Wait returns the exit status, which is -1 after death by a signal.
func (m *Member) Wait() (int, error) {
	select {
	case <-m.done:
		return m.status, nil
	case <-time.After(Patience):
		return 0, fmt.Errorf("%s did not exit within %v", m.Name, Patience)
	}
}

// Restart waits for the member to exit, and starts the same command again.
func (m *Member) Restart() (*Member, error) {
	if _, err := m.Wait(); err != nil {
		return nil, err
	}
	return m.rig.Start(m.Name, m.argv...)
}

// Output returns what the member has printed since it was started.
func (m *Member) Output() string {
	text, _ := os.ReadFile(m.outputPath())
	return string(text[min(m.outputStart, int64(len(text))):])
}

// AwaitOutput waits until the member has printed a text.
func (m *Member) AwaitOutput(text string) error {
	return Await(fmt.Sprintf("%s to print %q", m.Name, text), func() bool { return strings.Contains(m.Output(), text) })
}

func (m *Member) outputPath() string { return filepath.Join(m.rig.Dir, m.Name+".out") }
