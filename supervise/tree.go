//go:build unix

package supervise

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/primus-election/primus/internal/proc"
)

const shell = "/bin/sh"

// tree is the processes of one run of the command. They are all the descendants of the
// guard, which adopts those that are orphaned.
type tree struct {
	main   int // 0 once it has been reaped
	group  int // 0 once it is empty, since its number may then be used again
	status int // of main
	asked  map[int]bool
	killed bool
}

// startTree starts the command in a process group of its own.
func startTree(command, environment []string) (*tree, error) {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	attributes := &syscall.ProcAttr{Env: environment, Files: []uintptr{0, 1, 2}, Sys: proc.DieWithParent(&syscall.SysProcAttr{Setpgid: true})}
	pid, err := syscall.ForkExec(path, command, attributes)
	if errors.Is(err, syscall.ENOEXEC) { // A script without "#!", which shells and cron accept.
		pid, err = syscall.ForkExec(shell, append([]string{shell, path}, command[1:]...), attributes)
	}
	if err != nil {
		return nil, err
	}
	return &tree{main: pid, group: pid}, nil
}

// reap collects the dead, and reports whether no process is left.
func (t *tree) reap() (empty bool) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			t.signalGroup(0)
			return errors.Is(err, syscall.ECHILD) && t.group == 0
		}
		delete(t.asked, pid)
		if pid == t.main {
			t.main, t.status = 0, status.ExitStatus()
			if status.Signaled() {
				t.status = signalStatus(status.Signal())
			}
		}
	}
}

func (t *tree) signalMain(sig syscall.Signal) {
	if t.main != 0 {
		_ = syscall.Kill(t.main, sig)
	}
}

func (t *tree) signalGroup(sig syscall.Signal) {
	if t.group != 0 && syscall.Kill(-t.group, sig) != nil {
		t.group = 0
	}
}

// ask signals the group at its first call. Later calls signal, once each, the orphans that
// had left the group, since no parent will do it.
func (t *tree) ask(sig syscall.Signal) {
	if t.asked == nil {
		t.asked = map[int]bool{}
		t.signalGroup(sig)
		t.signalGroup(syscall.SIGCONT)
		return
	}
	for _, pid := range proc.Children(os.Getpid()) {
		if group, _ := syscall.Getpgid(pid); group != t.group && !t.asked[pid] {
			t.asked[pid] = true
			_ = syscall.Kill(pid, sig)
		}
	}
}

// kill kills the group. Most jobs end with that, so only later calls look for others.
func (t *tree) kill() {
	t.signalGroup(syscall.SIGKILL)
	if t.killed {
		killTrees(proc.Children(os.Getpid()))
	}
	t.killed = true
}

// killTrees kills processes and their descendants. It does not wait for orphans to be
// adopted, since a parent that is stuck in the kernel would shield its children.
func killTrees(roots []int) {
	for _, root := range roots {
		for _, pid := range proc.Tree(root) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
