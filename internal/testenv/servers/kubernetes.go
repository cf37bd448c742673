//go:build unix

package servers

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/primus-election/primus/internal/loopback"
)

// Kubernetes is a running API server with RBAC, and its etcd. Nothing else of a cluster
// runs, so no pod is ever started. The namespace "default" exists.
type Kubernetes struct {
	// Address is the host:port on which it serves HTTPS.
	Address string
	// CAFile holds the certificate that signs the server's.
	CAFile string
	// AdminToken is the bearer token of a user who may do everything.
	AdminToken string
	Server     *Process

	dir  string
	etcd *Etcd
}

// StartKubernetes starts a server that keeps its files in dir, and waits until it is ready.
// The flags are for its etcd.
func StartKubernetes(dir string, etcdFlags ...string) (*Kubernetes, error) {
	etcd, err := StartEtcd(dir, EtcdConfig{Flags: etcdFlags})
	if err != nil {
		return nil, err
	}
	k := &Kubernetes{AdminToken: rand.Text(), Server: &Process{logPath: filepath.Join(dir, "apiserver.log")}, dir: dir, etcd: etcd}
	if err := k.start(); err != nil {
		k.Stop()
		return nil, err
	}
	return k, nil
}

func (k *Kubernetes) start() error {
	certificate, err := NewCertificate(k.dir)
	if err != nil {
		return err
	}
	tokens := filepath.Join(k.dir, "tokens.csv")
	if err := os.WriteFile(tokens, []byte(k.AdminToken+",admin,1,system:masters\n"), 0o600); err != nil {
		return err
	}
	if k.Address, err = loopback.FreeAddress(); err != nil {
		return err
	}
	k.CAFile = certificate.CertFile
	host, port, _ := net.SplitHostPort(k.Address)
	k.Server.argv = []string{
		"kube-apiserver", "--etcd-servers=http://" + k.etcd.Addresses[0],
		"--bind-address=" + host, "--advertise-address=" + host, "--secure-port=" + port,
		"--tls-cert-file=" + certificate.CertFile, "--tls-private-key-file=" + certificate.KeyFile,
		"--token-auth-file=" + tokens, "--authorization-mode=RBAC",
		"--service-account-issuer=https://" + k.Address,
		"--service-account-key-file=" + certificate.KeyFile, "--service-account-signing-key-file=" + certificate.KeyFile,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
	}
	if err := k.Server.Start(); err != nil {
		return err
	}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if err := k.Server.await(func() error { return certificate.get("https://"+k.Address+path, k.AdminToken) }); err != nil {
			return err
		}
	}
	return nil
}

// Kubeconfig writes a kubeconfig file and returns its path. The address is the server's
// own, or that of a proxy in front of it.
func (k *Kubernetes) Kubeconfig(address, token string) (string, error) {
	path := filepath.Join(k.dir, "kubeconfig-"+rand.Text())
	return path, os.WriteFile(path, fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
`, address, k.CAFile, token), 0o600)
}

// Stop kills the server and its etcd.
func (k *Kubernetes) Stop() {
	k.Server.Stop()
	k.etcd.Stop()
}
