//go:build unix

// Package hostedtest is what the tests of the stores on real servers share.
package hostedtest

import (
	"flag"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/internal/testenv/servers"
)

// NoSync keeps a busy disk from stalling etcd, which no test cuts the power to.
const NoSync = "--unsafe-no-fsync"

var (
	mu       sync.Mutex
	cleanups []func()
)

// Main runs a package's tests, many at once since they mostly wait, and then stops what they
// shared. An example cannot skip itself, so without the program it needs Main skips it.
func Main(m *testing.M, program string) {
	_ = flag.Set("test.parallel", "32") // Package testing has defined both flags.
	if _, err := exec.LookPath(program); err != nil {
		_ = flag.Set("test.skip", "^Example")
	}
	m.Run()
	for _, cleanup := range cleanups {
		cleanup()
	}
}

// Shared returns a function that makes a thing in a temporary folder when it is first
// called, and panics if that fails. If the thing has a method Stop, Main calls it.
func Shared[T any](start func(dir string) (T, error)) func() T {
	return sync.OnceValue(func() T {
		dir, err := os.MkdirTemp("", "primus-test-")
		if err != nil {
			panic(err)
		}
		thing, err := start(dir)
		if err != nil {
			os.RemoveAll(dir)
			panic(err)
		}
		mu.Lock()
		defer mu.Unlock()
		if server, ok := any(thing).(interface{ Stop() }); ok {
			cleanups = append(cleanups, server.Stop)
		}
		cleanups = append(cleanups, func() { os.RemoveAll(dir) })
		return thing
	})
}

// The servers that all of a package's tests share.
var (
	SharedEtcd = Shared(func(dir string) (*servers.Etcd, error) {
		return servers.StartEtcd(dir, servers.EtcdConfig{Flags: []string{NoSync}})
	})
	SharedKubernetes = Shared(func(dir string) (*servers.Kubernetes, error) { return servers.StartKubernetes(dir, NoSync) })
)

// Etcd returns the address of the shared etcd.
func Etcd(t testing.TB) string {
	testenv.Program(t, "etcd")
	return SharedEtcd().Addresses[0]
}

// Kubernetes returns the shared API server.
func Kubernetes(t testing.TB) *servers.Kubernetes {
	testenv.Program(t, "etcd")
	testenv.Program(t, "kube-apiserver")
	return SharedKubernetes()
}

// OwnEtcd starts a cluster for a test that would disturb the others.
func OwnEtcd(t testing.TB, config servers.EtcdConfig) *servers.Etcd {
	t.Helper()
	testenv.Program(t, "etcd")
	e, err := servers.StartEtcd(t.TempDir(), config)
	Check(t, err)
	t.Cleanup(e.Stop)
	return e
}
