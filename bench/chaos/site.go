//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/primus-election/primus/internal/rig"
)

// site is one group: hosts on a switch of their own.
type site struct {
	*rig.Rig
	hosts []*host
	flags []string
}

// host is a network namespace and a disk.
type host struct {
	name, namespace, ip, disk string
}

// newSite builds the hosts and starts a member on each.
func newSite(programs rig.Programs, name string, size int, flags ...string) (*site, error) {
	s := &site{Rig: rig.New(programs, filepath.Join(*inside, name))}
	key := filepath.Join(s.Dir, "key")
	if err := shell(`mkdir "$2"; "$3" keygen "$4"; ip link add $1 up type bridge`, name, s.Dir, s.Primus, key); err != nil {
		return nil, err
	}
	var peers []string
	for i := range size {
		h := &host{name: string(rune('a' + i)), ip: fmt.Sprint("10.0.0.", i+1)}
		h.namespace, h.disk = name+h.name, filepath.Join(s.Dir, "disk-"+h.name)
		if err := h.build(name); err != nil {
			return nil, err
		}
		s.hosts, peers = append(s.hosts, h), append(peers, h.name+"="+h.ip+":7400")
	}
	s.flags = append(flags, "--peers", strings.Join(peers, ","), "--key-file", key)
	for _, h := range s.hosts {
		if err := s.start(h); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// start starts a host's member. Every second host's job has children that ignore SIGTERM.
func (s *site) start(h *host) error {
	work := s.Work("-every=5ms")
	if slices.Index(s.hosts, h)%2 == 1 {
		work = s.Work("-every=10ms", "-family")
	}
	_, err := s.Start(h.name, slices.Concat(
		[]string{"ip", "netns", "exec", h.namespace, s.Primus, "run", "--state", filepath.Join(h.disk, "state")},
		s.flags, []string{"--"}, work)...)
	return err
}

func (h *host) build(bridge string) error {
	return shell(`
		ip netns add $1
		ip link add $1 up master $2 type veth peer name eth0 netns $1
		ip -n $1 address add $3/24 dev eth0
		ip -n $1 link set eth0 up
		ip -n $1 link set lo up
		ip netns exec $1 nft 'add table ip chaos; add chain ip chaos in { type filter hook input priority 0; }'
		mkdir "$4"
		mount -t tmpfs -o size=64k disk "$4"`, h.namespace, bridge, h.ip, h.disk)
}

// deafen makes a host drop, silently, what the others send it.
func (h *host) deafen(to ...*host) error {
	var ips []string
	for _, other := range to {
		ips = append(ips, other.ip)
	}
	return shell(`ip netns exec $1 nft "add rule ip chaos in ip saddr { $2 } drop"`, h.namespace, strings.Join(ips, ","))
}

func (h *host) hear() error {
	return shell(`ip netns exec $1 nft flush chain ip chaos in`, h.namespace)
}

func (h *host) fillDisk() {
	_ = os.WriteFile(filepath.Join(h.disk, "filler"), make([]byte, 1<<20), 0o600) // It is meant to fail.
}

func (h *host) freeDisk() error { return os.RemoveAll(filepath.Join(h.disk, "filler")) }

func (h *host) wipe() error { return os.RemoveAll(filepath.Join(h.disk, "state")) }

func shell(script string, args ...string) error {
	if output, err := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", script, err, output)
	}
	return nil
}
