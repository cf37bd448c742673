//go:build unix

package rig

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"sync"
)

// Freeze stops processes as a paused virtual machine would. SIGSTOP does not do for that,
// because a guard's alarm undoes it, so every thread is stopped as a debugger does. The
// tracer is a process of its own, since a parent that traces takes a stop for an exit.
func (p Programs) Freeze(pids ...int) (thaw func(), err error) {
	tracer := exec.Command(p.Job, "-freeze")
	for _, pid := range pids {
		tracer.Args = append(tracer.Args, strconv.Itoa(pid))
	}
	hold, err := tracer.StdinPipe()
	if err != nil {
		return nil, err
	}
	complaints, err := tracer.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := tracer.Start(); err != nil {
		return nil, err
	}
	thaw = sync.OnceFunc(func() {
		hold.Close()
		_ = tracer.Wait() // It has said what went wrong.
	})
	if complaint, _ := io.ReadAll(complaints); len(complaint) > 0 {
		thaw()
		return nil, fmt.Errorf("freezing %v: %s", pids, complaint)
	}
	return thaw, nil
}
