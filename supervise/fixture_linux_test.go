package supervise_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/clock"
	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

// A test that strikes many times takes the short lease. The others take one that a busy
// machine will not let lapse.
const (
	shortLease = time.Second
	lease      = 2 * time.Second
)

var build = sync.OnceValues(func() (rig.Programs, error) {
	dir, err := os.MkdirTemp("", "primus-test-")
	if err != nil {
		return rig.Programs{}, err
	}
	cleanUps = append(cleanUps, func() { os.RemoveAll(dir) })
	return rig.Build(dir)
})

// fixture is a group of real processes. When the test ends, their log is checked.
type fixture struct {
	*rig.Rig
	t        *testing.T
	lease    time.Duration
	names    []string
	links    *rig.Links
	cuttable bool // the members use the proxies
	// excused filters out lines that no tool could have prevented.
	excused func(rig.Line) bool
}

func newFixture(t *testing.T, names ...string) *fixture {
	t.Parallel()
	f := &fixture{t: t, lease: lease, names: names, excused: func(rig.Line) bool { return false }}
	programs, err := build()
	f.ok(err)
	f.Rig = rig.New(programs, t.TempDir())
	f.links, err = rig.NewLinks(names...)
	f.ok(err)
	t.Cleanup(func() {
		f.Close()
		f.links.Close()
		lines, err := f.Log.Lines()
		if err == nil {
			_, err = rig.Check(slices.DeleteFunc(lines, f.excused))
		}
		if err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log(f.Output())
		}
	})
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// peers returns --peers as one member sees it.
func (f *fixture) peers(from string) string {
	if !f.cuttable {
		from = ""
	}
	return "--peers=" + f.links.Peers(from)
}

func (f *fixture) flags(name string) []string {
	return []string{f.peers(name), "--lease=" + f.lease.String()}
}

func (f *fixture) run(name string, work []string, flags ...string) *rig.Member {
	f.t.Helper()
	m, err := f.Run(name, append(f.flags(name), flags...), work)
	f.ok(err)
	return m
}

// runAll starts every member, and returns the first leader's first line.
func (f *fixture) runAll(work []string, flags ...string) rig.Line {
	f.t.Helper()
	for _, name := range f.names {
		f.run(name, work, flags...)
	}
	return f.after(rig.Line{})
}

func (f *fixture) after(line rig.Line) rig.Line {
	f.t.Helper()
	next, err := f.Log.After(line)
	f.ok(err)
	return next
}

// working returns a line written from now on.
func (f *fixture) working() rig.Line {
	f.t.Helper()
	now := clock.Now()
	line, err := f.Log.Await("more work", func(line rig.Line) bool { return line.Time > now })
	f.ok(err)
	return line
}

// workers waits until a term has n processes at work, and returns the term and them.
func (f *fixture) workers(n int) (term rig.Line, pids []int) {
	f.t.Helper()
	now := clock.Now()
	_, err := f.Log.Await("the whole job to be at work", func(line rig.Line) bool {
		if line.Token != term.Token {
			term, pids = line, nil
		}
		if line.Time > now && !slices.Contains(pids, line.PID) {
			pids = append(pids, line.PID)
		}
		return len(pids) == n
	})
	f.ok(err)
	return term, pids
}

func (f *fixture) wantDead(pids ...int) {
	f.t.Helper()
	if i := slices.IndexFunc(pids, proc.Alive); i >= 0 {
		f.t.Fatalf("process %d, of %v, is still alive", pids[i], pids)
	}
}

func (f *fixture) awaitDead(pids ...int) {
	f.t.Helper()
	f.ok(rig.Await("processes to die", func() bool { return !slices.ContainsFunc(pids, proc.Alive) }))
}

func (f *fixture) wantExit(m *rig.Member, want int) {
	f.t.Helper()
	status, err := m.Wait()
	f.ok(err)
	if status != want {
		f.t.Fatalf("%s exited with status %d, want %d", m.Name, status, want)
	}
}

// primus runs a client command against the group, and returns its standard output.
func (f *fixture) primus(args ...string) (string, error) {
	output, err := f.Command(slices.Concat([]string{f.Primus}, args, []string{f.peers("")})...).Output()
	return string(output), err
}

// awaitStanding waits until the members all lead or stand by.
func (f *fixture) awaitStanding() {
	f.t.Helper()
	f.ok(rig.Await("every member to stand", func() bool {
		time.Sleep(100 * time.Millisecond)
		status, _ := f.primus("status", "--json")
		return strings.Count(status, `"role":"candidate"`) == len(f.names)-1 && strings.Contains(status, `"role":"leader"`)
	}))
}

func (f *fixture) freeze(pids ...int) (thaw func()) {
	thaw, err := f.Freeze(pids...)
	if err != nil {
		f.t.Skip("cannot trace a process here:", err)
	}
	f.t.Cleanup(thaw)
	return thaw
}

func (f *fixture) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *fixture) read(name string) string {
	text, _ := os.ReadFile(f.path(name))
	return string(text)
}

func sh(script string) []string { return []string{"sh", "-c", script} }

// idle ends a script by waiting for its traps.
const idle = "; echo ready; while :; do sleep 0.05 & wait; done"
