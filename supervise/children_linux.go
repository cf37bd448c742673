package supervise

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/primus-election/primus/internal/proc"
)

// children makes the wrapper adopt what a dead guard leaves behind.
//
// The wrapper has children of its own too: health checks, and a store's credential helpers.
// Waiting for any child would steal their statuses, and ECHILD might never come. They are
// told apart by session, since a job can neither be in those sessions nor join them.
type children struct {
	ended chan os.Signal

	// inherited are the sessions of the wrapper and of the children that it was born with.
	// Those are never reaped, so their numbers cannot pass to the job.
	inherited map[int]bool

	mu     sync.Mutex   // held while reaping, so that a listed child keeps its number
	checks map[int]bool // the sessions of running health checks
}

func adoptChildren() (*children, error) {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil, fmt.Errorf("/proc does not show this process as %d, so a job's processes could not be found; mount it", os.Getpid())
	}
	if err := adoptOrphans(true); err != nil {
		return nil, err
	}
	c := &children{ended: make(chan os.Signal, 1), inherited: map[int]bool{}, checks: map[int]bool{}}
	for _, pid := range append(proc.Children(os.Getpid()), os.Getpid()) {
		session, _ := unix.Getsid(pid)
		c.inherited[session] = true
	}
	signal.Notify(c.ended, syscall.SIGCHLD)
	go func() {
		for range c.ended {
			c.mu.Lock()
			_, _, _ = c.reap() // The next SIGCHLD brings another try.
			c.mu.Unlock()
		}
	}()
	return c, nil
}

func (c *children) close() {
	signal.Stop(c.ended)
	close(c.ended)
	c.mu.Lock()
	defer c.mu.Unlock()
	for check := range c.checks {
		_ = syscall.Kill(-check, syscall.SIGKILL)
	}
	_ = adoptOrphans(false)
}

// reap collects the dead among the children that are not the wrapper's own. It returns the
// living, and whether there were any, dead or alive. With an error there may be more.
func (c *children) reap() (living []int, found bool, err error) {
	all, err := proc.ListChildren(os.Getpid())
	strangers := slices.DeleteFunc(all, func(pid int) bool {
		session, err := unix.Getsid(pid)
		return err != nil || c.inherited[session] || c.checks[session]
	})
	found = len(strangers) > 0
	return slices.DeleteFunc(strangers, func(pid int) bool {
		reaped, _ := syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
		return reaped == pid
	}), found, err
}

// killJob kills and reaps until the wrapper has no children but its own. It looks twice,
// because a listing can skip a child at the instant when another goroutine reaps one.
func (c *children) killJob(*guardHandle) {
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	defer signal.Stop(ended)
	for clean := 0; clean < 2; {
		c.mu.Lock()
		living, found, err := c.reap()
		killTrees(living)
		c.mu.Unlock()
		if clean++; found || err != nil {
			clean = 0
		}
		if len(living) > 0 || err != nil {
			select {
			case <-ended:
			case <-time.After(recheck):
			}
		}
	}
}

// runCheck runs a command that leads a session, as one of the wrapper's own children.
func (c *children) runCheck(cmd *exec.Cmd) error {
	c.mu.Lock()
	if err := cmd.Start(); err != nil {
		c.mu.Unlock()
		return err
	}
	c.checks[cmd.Process.Pid] = true
	c.mu.Unlock()
	err := cmd.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.checks, cmd.Process.Pid)
	_, _, _ = c.reap() // The next SIGCHLD brings another try.
	return err
}
