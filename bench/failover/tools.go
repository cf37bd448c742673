//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/internal/testenv/servers"
)

// storeLease is the shortest that etcd grants, and the shortest that is safe with client-go.
const storeLease = 2 * time.Second

var names = []string{"a", "b", "c"}

// bench is what all trials share. A server is started when a trial first needs it.
type bench struct {
	dir        string
	programs   rig.Programs
	etcd       func() (address string, err error)
	kubeconfig func() (path string, err error)

	quiet sync.Mutex // held by whoever is timing, starting or killing processes
	stops []func()   // of the servers; guarded by quiet
}

func newBench() (_ *bench, err error) {
	b := &bench{}
	os.Setenv("CGO_ENABLED", "0") // As in a release, for every program alike.
	if b.dir, err = os.MkdirTemp("", "primus-failover-"); err != nil {
		return nil, err
	}
	b.etcd, b.kubeconfig = sync.OnceValues(b.startEtcd), sync.OnceValues(b.startKubernetes)
	if b.programs, err = rig.Build(b.dir); err == nil {
		err = rig.Compile(filepath.Join(testenv.Root(), "bench", "failover"), b.dir, "./withprimus", "./withraft", "./withclientgo")
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

func (b *bench) startEtcd() (string, error) {
	etcd, err := servers.StartEtcd(b.dir, servers.EtcdConfig{})
	if err != nil {
		return "", err
	}
	b.stops = append(b.stops, etcd.Stop)
	return etcd.Addresses[0], nil
}

func (b *bench) startKubernetes() (string, error) {
	dir, err := os.MkdirTemp(b.dir, "kubernetes")
	if err != nil {
		return "", err
	}
	server, err := servers.StartKubernetes(dir)
	if err != nil {
		return "", err
	}
	b.stops = append(b.stops, server.Stop)
	return server.Kubeconfig(server.Address, server.AdminToken)
}

func (b *bench) close() {
	for _, stop := range b.stops {
		stop()
	}
	os.RemoveAll(b.dir)
}

// tool is one way to elect a leader. Its start starts the three candidates of a field.
type tool struct {
	name  string
	start func(*field) error
}

// alike is a tool whose candidates share a command line, which is made from a value that
// has to be found first, such as a server's address.
func alike(name string, find func() (string, error), argv func(f *field, found string) []string) tool {
	return tool{name, func(f *field) error {
		found, err := find()
		if err != nil {
			return err
		}
		return f.startAll(func(string) []string { return argv(f, found) })
	}}
}

func freshPeers() (string, error) { return rig.Peers(names...) }

func (f *field) wrapped(lease time.Duration, flags ...string) []string {
	return slices.Concat([]string{f.Primus, "run", "--lease", lease.String(), "--election", f.election()}, flags, []string{"--"}, f.Work())
}

func (b *bench) wrapper(lease time.Duration) tool {
	return alike(fmt.Sprint("`run`, lease ", lease), freshPeers, func(f *field, peers string) []string {
		return f.wrapped(lease, "--peers", peers)
	})
}

func (b *bench) wrapperBehindProxies(lease time.Duration) tool {
	return tool{fmt.Sprint("`run`, lease ", lease), func(f *field) (err error) {
		if f.links, err = rig.NewLinks(names...); err != nil {
			return err
		}
		return f.startAll(func(name string) []string { return f.wrapped(lease, "--peers", f.links.Peers(name)) })
	}}
}

func (b *bench) wrapperOnEtcd() tool {
	return alike(fmt.Sprint("`run`, lease ", storeLease), b.etcd, func(f *field, address string) []string {
		return f.wrapped(storeLease, "--store", "etcd://"+address)
	})
}

func (b *bench) wrapperOnKubernetes() tool {
	return alike(fmt.Sprint("`run`, lease ", storeLease), b.kubeconfig, func(f *field, path string) []string {
		return f.wrapped(storeLease, "--store", "kubernetes://default", "--kubeconfig", path)
	})
}

func (b *bench) library(lease time.Duration, flags ...string) tool {
	return b.program(fmt.Sprint("Go API, lease ", lease), "withprimus", append(flags, "-lease", lease.String()))
}

func (b *bench) raft(flags ...string) tool {
	return b.program("hashicorp/raft, 1s, on `LeaderCh`", "withraft", flags)
}

func (b *bench) pollingRaft() tool {
	return b.program("hashicorp/raft, 1s, polling `State`", "withraft", []string{"-poll"})
}

func (b *bench) program(name, file string, flags []string) tool {
	return alike(name, freshPeers, func(f *field, peers string) []string {
		return slices.Concat([]string{filepath.Join(b.dir, file), "-peers", peers}, flags, []string{f.Log.Path})
	})
}

func (b *bench) etcdctl() tool {
	ttl := fmt.Sprint("--ttl=", storeLease.Seconds())
	return alike("`etcdctl lock "+ttl+"`", b.etcd, func(f *field, address string) []string {
		return append([]string{"etcdctl", "--endpoints", address, "lock", ttl, f.election(), "--"}, f.Work()...)
	})
}

func (b *bench) clientGo() tool {
	return alike("client-go, 2s / 0.7s / 0.1s", b.kubeconfig, func(f *field, path string) []string {
		return []string{filepath.Join(b.dir, "withclientgo"), "-kubeconfig", path, "-election", f.election(), f.Log.Path}
	})
}

// election is a name that no other trial uses.
func (f *field) election() string { return filepath.Base(f.Dir) }
