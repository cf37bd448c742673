//go:build unix

package demo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/proc"
)

// herald runs the job after announcing the term, and outlasts a job that ends by itself,
// so that there is always a leader to strike.
const (
	announcement = "primus-demo-term %d %d"
	herald       = `echo "primus-demo-term $PRIMUS_TOKEN $$"; "$@"; echo "(ended with status $?)"; exec sleep 3600`
)

// cast is the members, and the temporary folder that holds their key and state.
type cast struct {
	dir     string
	job     []string
	members []*member
	events  chan event
	over    chan struct{}
	running sync.WaitGroup
}

// member is one "primus run".
type member struct {
	name, style, address string

	process *os.Process
	exited  chan struct{}
	doomed  atomic.Bool // its exit is expected
}

// term is what the herald announced.
type term struct {
	leader *member
	token  int64
	job    int // a process id
	began  time.Time
}

// event is a line of a member's output, a term that began, or a failure.
type event struct {
	member *member
	line   string
	term   term
	err    error
}

func newCast(job []string) (c *cast, err error) {
	c = &cast{job: job, events: make(chan event), over: make(chan struct{})}
	c.members = []*member{{name: "a", style: "1;36"}, {name: "b", style: "1;35"}, {name: "c", style: "1;33"}}
	for _, m := range c.members {
		if m.address, err = loopback.FreeAddress(); err != nil {
			return nil, err
		}
	}
	if c.dir, err = os.MkdirTemp("", "primus-demo-"); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(c.dir, "key"), group.NewKey().Bytes(), 0o600); err != nil {
		return nil, errors.Join(err, os.RemoveAll(c.dir))
	}
	return c, nil
}

// start starts a member, or starts it again once it has exited.
func (c *cast) start(m *member) error {
	for m.process != nil {
		select {
		case <-c.events: // Its last words must not hold it up.
		case <-m.exited:
			m.process = nil
		}
	}
	cmd, err := c.command(m)
	if err != nil {
		return err
	}
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	cmd.Stdout, cmd.Stderr = input, input
	if err := cmd.Start(); err != nil {
		return errors.Join(err, output.Close())
	}
	exited := make(chan struct{})
	m.process, m.exited = cmd.Process, exited
	m.doomed.Store(false)
	c.running.Go(func() {
		defer output.Close()
		// The output ends only when the guard and the job are gone too.
		last := c.relay(m, output)
		err := cmd.Wait()
		doomed := m.doomed.Load()
		close(exited)
		if !doomed {
			c.emit(event{err: fmt.Errorf("member %s stopped (%w): %s", m.name, err, last)})
		}
	})
	return nil
}

func (c *cast) command(m *member) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var peers []string
	for _, peer := range c.members {
		peers = append(peers, peer.name+"="+peer.address)
	}
	cmd := exec.Command(self, append([]string{
		"run", "--name", m.name, "--peers", strings.Join(peers, ","),
		"--key-file", filepath.Join(c.dir, "key"), "--state", filepath.Join(c.dir, m.name),
		"--lease", lease.String(), "--grace", lease.String(), "--log-level", "error",
		"--", "/bin/sh", "-c", herald, "job",
	}, c.job...)...)
	// Settings meant for a real group must not reach this one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PRIMUS_") })
	cmd.SysProcAttr = proc.DieWithParent(&syscall.SysProcAttr{Setsid: true})
	return cmd, nil
}

// relay turns a member's output into events, and returns its last line.
func (c *cast) relay(m *member, output io.Reader) (last string) {
	for reader := bufio.NewReader(output); ; {
		line, _, err := reader.ReadLine()
		if err != nil {
			return last
		}
		last = string(line)
		announced := term{leader: m, began: time.Now()}
		if _, err := fmt.Sscanf(last, announcement, &announced.token, &announced.job); err == nil {
			c.emit(event{term: announced})
		} else {
			c.emit(event{member: m, line: last})
		}
	}
}

func (c *cast) emit(e event) {
	select {
	case c.events <- e:
	case <-c.over:
	}
}

func (m *member) strike(signal syscall.Signal) error {
	m.doomed.Store(signal != syscall.SIGSTOP)
	return m.process.Signal(signal)
}

// close stops the members, waits for all their processes, and removes the folder.
func (c *cast) close() {
	close(c.over)
	for _, m := range c.members {
		if m.process != nil {
			_ = m.strike(syscall.SIGTERM)
			_ = m.process.Signal(syscall.SIGCONT)
		}
	}
	c.running.Wait()
	os.RemoveAll(c.dir)
}
