//go:build unix

package kubernetes_test

import (
	"testing"
	"time"

	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/primus-election/primus"
	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/kubernetes"
)

func TestMain(m *testing.M) { h.Main(m, "kube-apiserver") }

func openWith(t *testing.T, config *rest.Config, namespace, name string, lease time.Duration) primus.Store {
	t.Helper()
	store, err := kubernetes.New(coordinationv1.NewForConfigOrDie(config), namespace,
		kubernetes.Name(name), kubernetes.Lease(lease), kubernetes.Logger(h.Log(t, name)))
	h.Check(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

var open h.Opener = func(t *testing.T, address, name string, lease time.Duration) primus.Store {
	return openWith(t, kubetest.Admin(address), "default", name, lease)
}

func vacant(t *testing.T) string { return kubetest.Vacate(t, h.Election()) }

func TestConformance(t *testing.T) {
	t.Parallel()
	open.Conformance(t, h.Kubernetes(t).Address)
}
