//go:build unix

package etcd_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/etcd/client/v3/concurrency"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/etcd"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/testenv"
)

// rival stands in an election by other means than Primus.
type rival func(t *testing.T, address, name string) (leads <-chan struct{}, resign func())

func etcdctl(args ...string) rival {
	return func(t *testing.T, address, name string) (<-chan struct{}, func()) {
		cmd := exec.CommandContext(t.Context(), testenv.Program(t, "etcdctl"), append([]string{"--endpoints", address, args[0], name}, args[1:]...)...)
		cmd.Env, cmd.SysProcAttr = []string{"HOME=" + t.TempDir()}, proc.DieWithParent(&syscall.SysProcAttr{})
		output, err := cmd.StdoutPipe()
		h.Check(t, err)
		h.Check(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		leads := make(chan struct{})
		go func() {
			if bufio.NewScanner(output).Scan() {
				close(leads)
			}
		}()
		return leads, func() { h.Check(t, cmd.Process.Signal(os.Interrupt)) }
	}
}

func concurrencyElection(t *testing.T, address, name string) (<-chan struct{}, func()) {
	session, err := concurrency.NewSession(connect(t, address))
	h.Check(t, err)
	election, leads := concurrency.NewElection(session, name), make(chan struct{})
	go func() {
		if election.Campaign(t.Context(), "rival") == nil {
			close(leads)
		}
	}()
	return leads, func() { h.Check(t, election.Resign(t.Context())) }
}

func TestSharingAnElection(t *testing.T) {
	t.Parallel()
	address := h.Etcd(t)
	admin := connect(t, address)
	for name, stand := range map[string]rival{
		"etcdctl lock":         etcdctl("lock"),
		"etcdctl elect":        etcdctl("elect", "rival"),
		"concurrency.Election": concurrencyElection,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			election := h.Election()
			a := openOn(t, admin, "a", h.LongLease, etcd.Prefix("/jobs/"))
			leads, resign := stand(t, address, "/jobs/"+election)
			h.Receive(t, "the rival to lead", leads)
			won := h.Stand(t, a, election)
			h.Not(t, "a leads beside the rival", won, 300*time.Millisecond)
			foreign := h.Status(t, a, election).Leader
			if _, err := a.Handover(t.Context(), election, ""); foreign.Name == "" || !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("the leader is %+v, and Handover gives %v", foreign, err)
			}
			resign()
			first := h.Receive(t, "a to lead", won)
			if first.Term().Token() <= foreign.Token {
				t.Errorf("token %d does not rise above the rival's %d", first.Term().Token(), foreign.Token)
			}

			leads, resign = stand(t, address, "/jobs/"+election)
			h.Eventually(t, "the rival to stand", func() bool { return len(h.Status(t, a, election).Members) == 2 })
			won = h.Stand(t, openOn(t, admin, "b", h.LongLease, etcd.Prefix("/jobs/")), election)
			_, err := a.Handover(t.Context(), election, "b")
			h.Refuses(t, err, "will not step back")
			h.Not(t, "the rival leads beside a", leads, 300*time.Millisecond)
			h.Release(t, first)
			h.Receive(t, "the rival to lead again", leads)
			resign()
			h.Succeeds(t, won, first)
		})
	}
}

func TestEtcdsObserversSeeTheLeader(t *testing.T) {
	t.Parallel()
	client := connect(t, h.Etcd(t))
	session, err := concurrency.NewSession(client)
	h.Check(t, err)
	store := openOn(t, client, "a/1", h.Lease)
	for advertise, want := range map[string]string{"": "a/1", "10.0.0.1:80": "10.0.0.1:80"} {
		election := h.Election()
		must(t)(store.Campaign(t.Context(), election, primus.Candidate{Advertise: advertise}))
		seen, err := concurrency.NewElection(session, election).Leader(t.Context())
		h.Check(t, err)
		if leader := h.Status(t, store, election); string(seen.Kvs[0].Value) != want || leader.Name != "a/1" || leader.Advertise != advertise {
			t.Errorf("etcd's client sees %q, want %q; Status gives %+v", seen.Kvs[0].Value, want, leader)
		}
	}
}
