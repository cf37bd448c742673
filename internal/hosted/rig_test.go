//go:build linux

package hosted_test

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

func TestMain(m *testing.M) {
	// No command may find this machine's own clusters. The rig gives each a home of its own.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "KUBE") || strings.HasPrefix(name, "ETCDCTL_") {
			os.Unsetenv(name)
		}
	}
	h.Main(m, "etcd")
}

// shortLease is for tests that wait for a term to run out. It holds while dozens of members
// start at once on a busy machine.
const shortLease = 6 * time.Second

var programs = h.Shared(rig.Build)

// kind is one kind of server, as the command line meets it.
type kind struct {
	address func(*testing.T) string
	flags   func(t *testing.T, address string) []string
	// vacate, if set, spares a new election the wait for its first term.
	vacate func(t *testing.T, election string)
	// erase deletes all that the server has of an election.
	erase func(t *testing.T, election string)
}

var kinds = map[string]kind{
	"etcd": {
		address: func(t *testing.T) string { return h.Etcd(t) },
		flags:   func(_ *testing.T, address string) []string { return []string{"--store", "etcd://" + address} },
		erase: func(t *testing.T, election string) {
			client := must[*clientv3.Client](t)(clientv3.New(clientv3.Config{Endpoints: []string{h.Etcd(t)}}))
			defer client.Close()
			_, err := client.Delete(t.Context(), election, clientv3.WithPrefix())
			h.Check(t, err)
		},
	},
	"kubernetes": {
		address: func(t *testing.T) string { return h.Kubernetes(t).Address },
		flags: func(t *testing.T, address string) []string {
			return []string{"--store", "kubernetes://default", "--kubeconfig", kubeconfig(t, address)}
		},
		vacate: func(t *testing.T, election string) { kubetest.Vacate(t, election) },
		erase: func(t *testing.T, election string) {
			h.Check(t, kubetest.Leases(t).Delete(t.Context(), election, metav1.DeleteOptions{}))
		},
	},
}

func kubeconfig(t *testing.T, address string) string {
	return must[string](t)(h.Kubernetes(t).Kubeconfig(address, h.Kubernetes(t).AdminToken))
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T { t.Helper(); h.Check(t, err); return value }
}

// scene is one election among real processes, each of which reaches the server through a
// proxy of its own. Their log is checked for overlap when the test ends.
type scene struct {
	*rig.Rig
	kind
	t        *testing.T
	election string
	links    map[string]*proxy.Proxy
	started  map[string]int // how many processes have each name
}

func newScene(t *testing.T, k kind) *scene {
	s := &scene{Rig: rig.New(programs(), t.TempDir()), kind: k, t: t, election: h.Election(), links: map[string]*proxy.Proxy{}, started: map[string]int{}}
	if k.vacate != nil {
		k.vacate(t, s.election)
	}
	t.Cleanup(func() {
		s.Close()
		if _, err := s.Log.Check(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log(s.Output())
		}
	})
	return s
}

// onEach runs a test on each kind of server.
func onEach(t *testing.T, test func(*testing.T, *scene)) {
	h.Slow(t)
	for name, k := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k.address(t) // Skips before anything is built.
			test(t, newScene(t, k))
		})
	}
}

// Work is the rig's job at a pace at which dozens can run side by side.
func (s *scene) Work(flags ...string) []string { return s.Rig.Work(append(flags, "-every", "20ms")...) }

func (s *scene) where(address string) []string {
	return append(s.flags(s.t, address), "--election", s.election)
}

func (s *scene) run(name string, lease time.Duration, work []string, flags ...string) *rig.Member {
	s.started[name]++
	s.links[name] = proxy.Start(s.t, s.address(s.t))
	return must[*rig.Member](s.t)(s.Run(name, slices.Concat(s.where(s.links[name].Addr()), []string{"--lease", lease.String()}, flags), work))
}

// start makes a the leader and b a standby, and returns a's first line.
func (s *scene) start(lease time.Duration, workFlags ...string) rig.Line {
	s.run("a", lease, s.Work(workFlags...))
	first := s.after(rig.Line{})
	s.run("b", lease, s.Work())
	s.standing("b")
	return first
}

// standing waits until a member is listed. It may lead by then, if the server has stalled.
func (s *scene) standing(name string) {
	s.t.Helper()
	h.Eventually(s.t, name+" to stand", func() bool {
		output, _ := s.ask("status", "--json")
		stands := strings.Count(output, `{"name":"`+name+`"`) >= max(s.started[name], 1)
		if !stands {
			time.Sleep(200 * time.Millisecond) // Each question is a process.
		}
		return stands
	})
}

func (s *scene) after(line rig.Line) rig.Line {
	s.t.Helper()
	return must[rig.Line](s.t)(s.Log.After(line))
}

func (s *scene) exits(m *rig.Member, want int) {
	s.t.Helper()
	if status := must[int](s.t)(m.Wait()); status != want {
		s.t.Fatalf("%s exited with status %d, want %d", m.Name, status, want)
	}
}

// ask runs a command about the scene's election.
func (s *scene) ask(args ...string) (output string, status int) {
	return s.primus(nil, append(args, s.where(s.address(s.t))...)...)
}

func (s *scene) primus(environment []string, args ...string) (output string, status int) {
	cmd := s.Command(append([]string{s.Primus}, args...)...)
	cmd.Env = slices.Concat(cmd.Env, environment, []string{"PRIMUS_TIMEOUT=" + rig.Patience.String()})
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		h.Check(s.t, err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}
