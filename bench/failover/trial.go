//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"syscall"
	"time"

	"github.com/primus-election/primus/internal/clock"
	"github.com/primus-election/primus/internal/rig"
)

const (
	warmUp = 2 * time.Second
	// observation is how long the old work is watched after the takeover, and again after a thaw.
	observation = 500 * time.Millisecond
	// The machine is kept quiet for this long after processes were started, before a timed
	// fault, and after it.
	startUp, hush, timed = 120 * time.Millisecond, 10 * time.Millisecond, 40 * time.Millisecond
)

// field is the candidates of one trial.
type field struct {
	*rig.Rig
	links *rig.Links // if they can be cut

	leader *rig.Member
	tree   []int  // the leader's processes
	thaw   func() // if they are frozen
}

// fault is what happens to the leader.
type fault struct {
	name   string
	strike func(*field) error
}

func signalling(name string, signal syscall.Signal) fault {
	return fault{name, func(f *field) error { return f.leader.Process.Signal(signal) }}
}

var (
	kill     = signalling("kill -9", syscall.SIGKILL)
	stop     = signalling("SIGTERM", syscall.SIGTERM)
	handover = signalling("handover", syscall.SIGUSR1)
	// etcdctl passes no signal on, and would hold the lock for ever.
	stopWithChild = fault{"SIGTERM, child too", func(f *field) error { rig.Signal(syscall.SIGTERM, f.tree...); return nil }}
	powerCut      = fault{"power cut", func(f *field) error { f.leader.Destroy(); return nil }}
	cutOff        = fault{"cut off", func(f *field) error { f.links.CutOff(f.leader.Name); return nil }}
	freeze        = fault{"freeze", func(f *field) (err error) { f.thaw, err = f.Freeze(f.tree...); return err }}
)

// result is one trial's.
type result struct {
	takeover, overlap time.Duration
	onWaking          bool // the overlap is counted from the thaw
	unbounded         bool // the old work was still going when the trial ended
}

func (b *bench) trial(ctx context.Context, s *series) (r result, err error) {
	f, err := b.open(ctx, s.tool)
	if err != nil {
		return r, err
	}
	defer b.shut(f)
	time.Sleep(warmUp + rand.N(time.Second))
	last, struck, err := b.strike(f, s)
	if err != nil {
		return r, err
	}
	if orphan, err := os.FindProcess(last.PID); err == nil {
		defer orphan.Kill() //nolint:errcheck // Only etcdctl leaves one.
	}
	first, err := f.Log.Await("a successor", func(line rig.Line) bool { return line.Name != last.Name && line.Time > struck })
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, f.Output())
	}
	r.takeover = first.Time - struck
	return r, f.observe(&r, last.Name, first.Time)
}

// open starts a field and waits until it has a leader.
func (b *bench) open(ctx context.Context, t tool) (*field, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	dir, err := os.MkdirTemp(b.dir, "trial-")
	if err != nil {
		return nil, err
	}
	f := &field{Rig: rig.New(b.programs, dir)}
	b.quiet.Lock()
	err = t.start(f)
	time.Sleep(startUp)
	b.quiet.Unlock()
	if err == nil {
		_, err = f.Log.Await("a first leader", func(rig.Line) bool { return true })
	}
	if err != nil {
		defer b.shut(f)
		return nil, fmt.Errorf("%w\n%s", err, f.Output())
	}
	return f, nil
}

func (f *field) startAll(argv func(name string) []string) error {
	for _, name := range names {
		if _, err := f.Start(name, argv(name)...); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) shut(f *field) {
	b.quiet.Lock()
	defer b.quiet.Unlock()
	if f.thaw != nil {
		f.thaw()
	}
	f.Close()
	if f.links != nil {
		f.links.Close()
	}
	os.RemoveAll(f.Dir)
}

// strike returns the leader's last line before the fault, and the time of the fault.
func (b *bench) strike(f *field, s *series) (last rig.Line, struck time.Duration, err error) {
	if s.brief {
		b.quiet.Lock()
		defer b.quiet.Unlock()
		defer time.Sleep(timed)
	}
	now := clock.Now() // On a busy machine the first leader may have lost its term already.
	if last, err = f.Log.Await("a working leader", func(line rig.Line) bool { return line.Time > now }); err != nil {
		return last, 0, err
	}
	f.leader = f.Member(last.Name)
	f.tree = f.leader.Tree()
	time.Sleep(hush + rand.N(hush))
	struck = clock.Now()
	return last, struck, s.fault.strike(f)
}

// observe finds how long the old leader's work went on after its successor's began.
func (f *field) observe(r *result, old string, from time.Duration) error {
	time.Sleep(observation)
	if f.thaw != nil {
		r.onWaking, from = true, clock.Now()
		f.thaw()
		time.Sleep(observation)
	}
	ended := clock.Now()
	lines, err := f.Log.Lines()
	for _, line := range lines {
		if line.Name == old {
			r.overlap = max(r.overlap, line.Time-from)
			r.unbounded = line.Time > ended-observation/5
		}
	}
	return err
}
