//go:build unix

package kubernetes_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/internal/testenv/proxy"
)

func patch(change string) h.Vandal {
	return func(t *testing.T, election string, _ *primus.Grant) {
		_, err := kubetest.Leases(t).Patch(t.Context(), election, types.MergePatchType, []byte(change), metav1.PatchOptions{})
		h.Check(t, err)
	}
}

var vandals = map[string]h.Vandal{
	"delete": func(t *testing.T, election string, _ *primus.Grant) {
		h.Check(t, kubetest.Leases(t).Delete(t.Context(), election, metav1.DeleteOptions{}))
	},
	// This is what a deposed client-go leader does as it shuts down.
	"blank the holder":      patch(`{"spec": {"holderIdentity": "", "leaseDurationSeconds": 1}}`),
	"shorten the duration":  patch(`{"spec": {"leaseDurationSeconds": 1}}`),
	"remove the annotation": patch(`{"metadata": {"annotations": null}}`),
	"apply a bare Lease":    patch(`{"metadata": {"annotations": null}, "spec": null}`),
}

func TestAVanishedLeaderIsWaitedOut(t *testing.T) {
	t.Parallel()
	open.Vandalism(t, h.Kubernetes(t).Address, vandals)
}

// Under the long lease only a watch can tell the leader.
func TestALeaderWatchesItsLease(t *testing.T) {
	t.Parallel()
	a := open(t, h.Kubernetes(t).Address, "a", h.LongLease)
	for name, damage := range vandals {
		t.Run(name, func(t *testing.T) {
			election := vacant(t)
			grant := h.Lead(t, a, election)
			patch(`{"metadata": {"labels": {"harmless": "yes"}}}`)(t, election, grant)
			if h.Not(t, "a label ended the term", grant.Term().Changed(), 200*time.Millisecond); !grant.Term().Valid() {
				t.Fatal("a label ended the term")
			}
			damage(t, election, grant)
			h.Ends(t, grant)
		})
	}
}

func TestAReleaseIsTakenUpWithoutPollingOrThrottling(t *testing.T) {
	t.Parallel()
	config, election := kubetest.Admin(h.Kubernetes(t).Address), vacant(t)
	config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(0.001, 1)
	a, b := openWith(t, config, "default", "a", h.LongLease), openWith(t, config, "default", "b", h.LongLease)
	first := h.Lead(t, a, election)
	won := h.Stand(t, b, election)
	h.Release(t, first)
	second := h.Succeeds(t, won, first)

	won = h.Stand(t, a, election)
	h.Check(t, b.Close())
	h.Check(t, a.Release(t.Context(), second.Term().Receipt(), false))
	h.Succeeds(t, won, second)
}

func TestAReleaseSparesAForeignSuccessor(t *testing.T) {
	t.Parallel()
	election := vacant(t)
	grant := h.Lead(t, open(t, h.Kubernetes(t).Address, "a", h.Lease), election)
	patch(`{"spec": {"holderIdentity": "rival"}}`)(t, election, grant)
	h.Release(t, grant)
	lease, err := kubetest.Leases(t).Get(t.Context(), election, metav1.GetOptions{})
	if h.Check(t, err); *lease.Spec.HolderIdentity != "rival" {
		t.Errorf("the holder is %q, want the rival", *lease.Spec.HolderIdentity)
	}
}

// The client would notice a dead connection by itself after 45 s.
func TestADeadConnectionIsReplaced(t *testing.T) {
	h.Slow(t)
	const lease = 2 * h.Lease
	address, election := h.Kubernetes(t).Address, vacant(t)
	a, toA := open.Behind(t, address, "a", lease)
	b, toB := open.Behind(t, address, "b", lease)
	old := h.Lead(t, a, election)
	won := h.Stand(t, b, election)

	toA.CutOpen(proxy.Both)
	if h.Receive(t, "a renewal", old.Term().Changed()); !old.Term().Valid() {
		t.Fatal("the leader did not dial again in time")
	}
	toB.CutOpen(proxy.Both)
	h.Receive(t, "a renewal that b misses", old.Term().Changed())
	toA.Cut(proxy.Both)
	cut := time.Now()
	h.Succeeds(t, won, old)
	if took := time.Since(cut); took > 4*lease {
		t.Errorf("b took %v, so it waited for the client to notice", took)
	} else {
		t.Logf("b took over after %.2f leases", float64(took)/float64(lease))
	}
}

// losesFirstWrite lets an update reach the server, but not its answer the client.
type losesFirstWrite struct {
	http.RoundTripper
	lost *atomic.Bool
}

func (l losesFirstWrite) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.RoundTripper.RoundTrip(request)
	if err == nil && request.Method == http.MethodPut && !l.lost.Swap(true) {
		response.Body.Close()
		return nil, errors.New("the answer was lost")
	}
	return response, err
}

func TestAClaimWhoseAnswerIsLostIsTakenUp(t *testing.T) {
	t.Parallel()
	config, lost := kubetest.Admin(h.Kubernetes(t).Address), &atomic.Bool{}
	config.Wrap(func(inner http.RoundTripper) http.RoundTripper { return losesFirstWrite{inner, lost} })
	if h.Lead(t, openWith(t, config, "default", "a", h.LongLease), vacant(t)); !lost.Load() {
		t.Error("no answer was lost")
	}
}

func TestADeadLeaderIsNotShown(t *testing.T) {
	h.Slow(t)
	address, election := h.Kubernetes(t).Address, vacant(t)
	a, b := open(t, address, "a", h.Lease), open(t, address, "b", h.Lease)
	h.Lead(t, a, election)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var seen []string
	for leader := range b.Observe(ctx, election) {
		if seen = append(seen, leader.Name); leader.Name == "" {
			break
		}
		h.Check(t, a.Close())
	}
	if len(seen) != 2 || seen[0] != "a" || h.Status(t, b, election).Name != "" {
		t.Errorf("the observer saw %q, and Status gives %+v; want a and then nobody", seen, h.Status(t, b, election))
	}
}

func TestAFinishedJobIsRecordedThroughAShortOutage(t *testing.T) {
	t.Parallel()
	election := vacant(t)
	a, link := open.Behind(t, h.Kubernetes(t).Address, "a", h.Lease)
	grant := h.Lead(t, a, election)
	link.Refuse()
	released := make(chan error, 1)
	go func() { released <- grant.Release(t.Context(), true) }()
	h.Not(t, "the release gave up", released, 200*time.Millisecond)
	link.Heal()
	h.Check(t, h.Receive(t, "the release", released))
	_, err := a.Campaign(t.Context(), election, primus.Candidate{Once: true, Since: grant.Term().Token()})
	if !errors.Is(err, primus.ErrDone) {
		t.Fatalf("a later campaign for the same job gave %v", err)
	}
}
