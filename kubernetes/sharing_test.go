//go:build unix

package kubernetes_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

// clientGo stands with client-go's own elector, and sends the context of its term.
func clientGo(t *testing.T, election string, releases bool) (leads <-chan context.Context, stop func()) {
	config := kubetest.Admin(h.Kubernetes(t).Address)
	config.QPS = -1
	began, ended := make(chan context.Context, 1), make(chan struct{})
	ctx, cancel := context.WithCancel(logr.NewContext(t.Context(), logr.Discard()))
	go func() {
		defer close(ended)
		leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
			Lock: &resourcelock.LeaseLock{
				LeaseMeta:  metav1.ObjectMeta{Namespace: "default", Name: election},
				Client:     coordinationv1.NewForConfigOrDie(config),
				LockConfig: resourcelock.ResourceLockConfig{Identity: "rival"},
			},
			LeaseDuration: h.Lease, RenewDeadline: h.Lease / 2, RetryPeriod: 100 * time.Millisecond, ReleaseOnCancel: releases,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(ctx context.Context) { began <- ctx },
				OnStoppedLeading: func() {},
			},
		})
	}()
	stop = func() { cancel(); <-ended }
	t.Cleanup(stop)
	return began, stop
}

func TestTakingTurnsWithClientGo(t *testing.T) {
	h.Slow(t)
	election := vacant(t)
	leads, stop := clientGo(t, election, true)
	working := h.Receive(t, "client-go to lead", leads)
	a := open(t, h.Kubernetes(t).Address, "a", h.LongLease)
	won := h.Stand(t, a, election)
	h.Not(t, "a leads beside client-go", won, h.Lease*3/2)
	if _, err := a.Handover(t.Context(), election, "a"); h.Status(t, a, election).Name != "rival" || !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Status gives %+v, and Handover %v", h.Status(t, a, election), err)
	}
	if working.Err() != nil {
		t.Error("a's standing unseated client-go")
	}
	stop()
	grant := h.Receive(t, "a to lead", won)

	leads, _ = clientGo(t, election, true)
	h.Not(t, "client-go leads beside a", leads, time.Second)
	h.Release(t, grant)
	h.Receive(t, "client-go to lead again", leads)
}

func TestWaitingOutClientGoAndTheReverse(t *testing.T) {
	h.Slow(t)
	election := vacant(t)
	leads, stop := clientGo(t, election, false)
	h.Receive(t, "client-go to lead", leads)
	a, link := open.Behind(t, h.Kubernetes(t).Address, "a", h.Lease)
	won := h.Stand(t, a, election)
	stop()
	last, err := kubetest.Leases(t).Get(t.Context(), election, metav1.GetOptions{})
	h.Check(t, err)
	grant := h.Receive(t, "a to lead", won)
	if waited := time.Since(last.Spec.RenewTime.Time); waited < h.Lease {
		t.Errorf("a led %v after client-go's last renewal", waited)
	}

	// The last renewal is late in its second, where client-go cannot tell it from the one before.
	leads, _ = clientGo(t, election, false)
	for time.Sleep(time.Second); time.Now().Nanosecond() < 6e8 && grant.Term().Valid(); {
		h.Receive(t, "a renewal", grant.Term().Changed())
	}
	link.Cut(proxy.Both)
	if h.Receive(t, "client-go to lead", leads); grant.Term().Valid() {
		t.Errorf("two leaders: a's term has %v left", grant.Term().Remaining())
	}
}
