//go:build unix

// Package rig runs real members for tests and benchmarks. Their job appends its name, its
// token and the time to one log, which [Check] judges without asking Primus anything.
package rig

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/testenv"
)

// Patience is how long the rig waits for something that must happen. It is long because
// the machine may be busy; it is no claim about speed.
const Patience = 60 * time.Second

// Programs are the paths of the built command and of the job, which is package rig/job.
type Programs struct{ Primus, Job string }

// Build compiles both into a folder.
func Build(dir string) (Programs, error) {
	programs := Programs{Primus: filepath.Join(dir, "primus"), Job: filepath.Join(dir, "job")}
	return programs, Compile(testenv.Root(), dir, "./cmd/primus", "./internal/rig/job")
}

// Compile builds main packages of the module in moduleDir into dir, as a release would.
func Compile(moduleDir, dir string, packages ...string) error {
	build := exec.Command("go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + "/"}, packages...)...)
	build.Dir = moduleDir
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Rig is a set of processes that compete for one job.
type Rig struct {
	Programs
	// Dir is the home folder of every process, and holds their output and the log.
	Dir string
	Log *Log

	mu      sync.Mutex
	members []*Member // every one ever started
}

// New makes a rig in an existing, empty folder.
func New(programs Programs, dir string) *Rig {
	return &Rig{Programs: programs, Dir: dir, Log: &Log{Path: filepath.Join(dir, "work.log")}}
}

// Work returns the job's command line. Its flags are those of package rig/job.
func (r *Rig) Work(flags ...string) []string {
	return slices.Concat([]string{r.Job}, flags, []string{r.Log.Path})
}

// Run starts "primus run --name NAME FLAGS -- WORK".
func (r *Rig) Run(name string, flags, work []string) (*Member, error) {
	return r.Start(name, slices.Concat([]string{r.Primus, "run", "--name", name}, flags, []string{"--"}, work)...)
}

// Command returns a command in the rig's folder and environment, for the caller to run.
func (r *Rig) Command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), "HOME="+r.Dir, "XDG_CONFIG_HOME=", "XDG_STATE_HOME=")
	return cmd
}

// Start starts any program as a member, with PRIMUS_NAME set.
func (r *Rig) Start(name string, argv ...string) (*Member, error) {
	m := &Member{Name: name, rig: r, argv: argv, done: make(chan struct{})}
	output, err := os.OpenFile(m.outputPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd := r.Command(argv...)
	cmd.Env = append(cmd.Env, "PRIMUS_NAME="+name)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = proc.DieWithParent(&syscall.SysProcAttr{Setpgid: true})
	if m.outputStart, err = output.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	m.Process = cmd.Process
	go func() {
		defer close(m.done)
		_ = cmd.Wait() // The state tells all.
		m.status = cmd.ProcessState.ExitCode()
	}()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members = append(r.members, m)
	return m, nil
}

// Member returns the member that was last started under a name, or nil.
func (r *Rig) Member(name string) *Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range slices.Backward(r.members) {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// Output returns all that the members have printed, for a failure's message.
func (r *Rig) Output() string {
	var all strings.Builder
	paths, _ := filepath.Glob(filepath.Join(r.Dir, "*.out"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		fmt.Fprintf(&all, "--- %s\n%s", filepath.Base(path), text)
	}
	return all.String()
}

// Close kills every member with all its descendants.
func (r *Rig) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		m.Signal(syscall.SIGSTOP) // So that no death starts a successor's job behind our back.
	}
	for _, m := range r.members {
		m.Destroy()
	}
}

// Peers returns a value for --peers with a free loopback port for each name.
func Peers(names ...string) (string, error) {
	entries := make([]string, len(names))
	for i, name := range names {
		address, err := loopback.FreeAddress()
		if err != nil {
			return "", err
		}
		entries[i] = name + "=" + address
	}
	return strings.Join(entries, ","), nil
}

// Await polls until a condition holds, and fails after [Patience].
func Await(what string, condition func() bool) error {
	for began := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > Patience {
			return fmt.Errorf("waited %v for %s", Patience, what)
		}
	}
	return nil
}
