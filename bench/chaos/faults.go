//go:build linux

package main

import (
	"errors"
	"slices"
	"syscall"

	"github.com/primus-election/primus/internal/clock"
	"github.com/primus-election/primus/internal/rig"
)

// fault strikes a host, and returns what heals it, if anything has to. A member that has
// exited is started again anyway.
type fault struct {
	name   string
	strike func(s *storm, h *host, m *rig.Member) (heal func() error, err error)
}

var faults = []fault{
	{"SIGTERM", signalling(syscall.SIGTERM, wrapper)},
	{"kill -9 of the wrapper", signalling(syscall.SIGKILL, wrapper)},
	{"kill -9 of the guard", signalling(syscall.SIGKILL, guard)},
	{"kill -9 of wrapper and guard", signalling(syscall.SIGKILL, wrapper, guard)},
	{"SIGSTOP of the wrapper", signalling(syscall.SIGSTOP, wrapper)},
	{"SIGSTOP of wrapper and guard", signalling(syscall.SIGSTOP, wrapper, guard)},
	{"frozen host", freezeHost},
	{"power cut", func(_ *storm, _ *host, m *rig.Member) (func() error, error) { m.Destroy(); return nil, nil }},
	{"wiped disk", func(_ *storm, h *host, m *rig.Member) (func() error, error) { m.Destroy(); return nil, h.wipe() }},
	{"full disk", func(_ *storm, h *host, _ *rig.Member) (func() error, error) { h.fillDisk(); return h.freeDisk, nil }},
	{"restart on a full disk", restartOnFullDisk},
	{"host cut off", partition(func(_ *storm, h, from, to *host) bool { return from == h || to == h })},
	{"host hears nobody", partition(func(_ *storm, h, _, to *host) bool { return to == h })},
	{"nobody hears the host", partition(func(_ *storm, h, from, _ *host) bool { return from == h })},
	{"random one-way cuts", partition(func(s *storm, _, _, _ *host) bool { return s.random.IntN(2) == 0 })},
}

func wrapper(m *rig.Member) int { return m.Process.Pid }
func guard(m *rig.Member) int   { return m.Guard() }

func signalling(signal syscall.Signal, targets ...func(*rig.Member) int) func(*storm, *host, *rig.Member) (func() error, error) {
	return func(_ *storm, _ *host, m *rig.Member) (func() error, error) {
		var pids []int
		for _, target := range targets {
			if pid := target(m); pid != 0 && m.Running() {
				pids = append(pids, pid)
			}
		}
		rig.Signal(signal, pids...)
		return func() error { rig.Signal(syscall.SIGCONT, m.Tree()...); return nil }, nil
	}
}

// freezeHost notes when the host wakes, since no tool could prevent what its job does then.
func freezeHost(s *storm, _ *host, m *rig.Member) (func() error, error) {
	thaw, err := s.Freeze(m.Tree()...)
	return func() error {
		s.thaws = append(s.thaws, waking{m.Name, clock.Now()})
		thaw()
		return nil
	}, err
}

func restartOnFullDisk(s *storm, h *host, m *rig.Member) (func() error, error) {
	h.fillDisk()
	m.Destroy()
	return h.freeDisk, s.start(h)
}

// partition drops what goes from one host to another wherever cuts says so.
func partition(cuts func(s *storm, victim, from, to *host) bool) func(*storm, *host, *rig.Member) (func() error, error) {
	return func(s *storm, victim *host, _ *rig.Member) (heal func() error, err error) {
		var deaf []*host
		for _, to := range s.hosts {
			unheard := slices.DeleteFunc(slices.Clone(s.hosts), func(from *host) bool { return from == to || !cuts(s, victim, from, to) })
			if len(unheard) > 0 {
				deaf, err = append(deaf, to), errors.Join(err, to.deafen(unheard...))
			}
		}
		return func() (err error) {
			for _, h := range deaf {
				err = errors.Join(err, h.hear())
			}
			return err
		}, err
	}
}
