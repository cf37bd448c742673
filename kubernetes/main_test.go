//go:build unix

package kubernetes_test

import (
	"testing"
	"time"

	leasesv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/kubernetes"
)

func TestMain(m *testing.M) { h.Main(m, "kube-apiserver") }

// adminConfig reaches the shared server at an address, with the client's default rate limit.
func adminConfig(address string) *rest.Config {
	server := h.SharedKubernetes()
	return &rest.Config{Host: "https://" + address, BearerToken: server.AdminToken, TLSClientConfig: rest.TLSClientConfig{CAFile: server.CAFile}}
}

func openWith(t *testing.T, config *rest.Config, namespace, name string, lease time.Duration) primus.Store {
	t.Helper()
	store, err := kubernetes.New(coordinationv1.NewForConfigOrDie(config), namespace,
		kubernetes.Name(name), kubernetes.Lease(lease), kubernetes.Logger(h.Log(t, name)))
	h.Check(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

var open h.Opener = func(t *testing.T, address, name string, lease time.Duration) primus.Store {
	return openWith(t, adminConfig(address), "default", name, lease)
}

func leases(t *testing.T) coordinationv1.LeaseInterface {
	config := adminConfig(h.Kubernetes(t).Address)
	config.QPS = -1
	return coordinationv1.NewForConfigOrDie(config).Leases("default")
}

// vacant returns a new election as client-go leaves one that it has released, which
// spares a test the wait for a first term.
func vacant(t *testing.T) string {
	lease := &leasesv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: h.Election()}, Spec: leasesv1.LeaseSpec{RenewTime: new(metav1.NowMicro())}}
	_, err := leases(t).Create(t.Context(), lease, metav1.CreateOptions{})
	h.Check(t, err)
	return lease.Name
}

func TestConformance(t *testing.T) {
	t.Parallel()
	open.Conformance(t, h.Kubernetes(t).Address)
}
