//go:build unix

// Package kubetest is the administrator's access to the API server that tests share.
package kubetest

import (
	"net"
	"testing"

	leasesv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/primus-election/primus/internal/hosted/hostedtest"
)

// Admin reaches the server at an address, with the client's default rate limit. Its own dialler
// gives each client a connection of its own, as in a process of its own. Otherwise they would
// share one, and a store that gives it up would break every other test's requests.
func Admin(address string) *rest.Config {
	server := hostedtest.SharedKubernetes()
	return &rest.Config{
		Host: "https://" + address, BearerToken: server.AdminToken,
		TLSClientConfig: rest.TLSClientConfig{CAFile: server.CAFile}, Dial: (&net.Dialer{}).DialContext,
	}
}

// Leases returns a new client of the namespace "default".
func Leases(t testing.TB) coordinationv1.LeaseInterface {
	return coordinationv1.NewForConfigOrDie(Admin(hostedtest.Kubernetes(t).Address)).Leases("default")
}

// Vacate makes an election look as if client-go had released it, which spares a test the
// wait for a first term, and returns its name.
func Vacate(t testing.TB, election string) string {
	lease := &leasesv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: election}, Spec: leasesv1.LeaseSpec{RenewTime: new(metav1.NowMicro())}}
	_, err := Leases(t).Create(t.Context(), lease, metav1.CreateOptions{})
	hostedtest.Check(t, err)
	return election
}
