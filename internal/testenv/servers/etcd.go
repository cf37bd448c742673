//go:build unix

package servers

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/primus-election/primus/internal/loopback"
)

// EtcdConfig describes a cluster. The zero value is one member with etcd's defaults.
type EtcdConfig struct {
	Members int
	// TLS, if set, is what the members serve and what they demand of clients.
	TLS *Certificate
	// Flags are added to each member's command line.
	Flags []string
}

// Etcd is a running cluster.
type Etcd struct {
	// Addresses holds the host:port on which each member serves clients.
	Addresses []string
	Members   []*Process
}

// StartEtcd starts a cluster that keeps its files in dir, and waits until it has a leader.
func StartEtcd(dir string, config EtcdConfig) (*Etcd, error) {
	e := &Etcd{}
	if err := e.start(dir, config); err != nil {
		e.Stop()
		return nil, err
	}
	return e, nil
}

func (e *Etcd) start(dir string, config EtcdConfig) error {
	n := max(config.Members, 1)
	addresses := make([]string, 2*n)
	for i := range addresses {
		var err error
		if addresses[i], err = loopback.FreeAddress(); err != nil {
			return err
		}
	}
	e.Addresses = addresses[:n]
	var cluster []string
	for i, peer := range addresses[n:] {
		cluster = append(cluster, fmt.Sprintf("etcd%d=http://%s", i, peer))
	}
	scheme, flags := "http://", config.Flags
	if c := config.TLS; c != nil {
		scheme = "https://"
		flags = append([]string{"--cert-file", c.CertFile, "--key-file", c.KeyFile, "--trusted-ca-file", c.CertFile, "--client-cert-auth"}, flags...)
	}
	for i, address := range e.Addresses {
		name, peer, _ := strings.Cut(cluster[i], "=")
		member := &Process{logPath: filepath.Join(dir, name+".log"), argv: append([]string{
			"etcd", "--name", name, "--data-dir", filepath.Join(dir, name),
			"--listen-client-urls", scheme + address, "--advertise-client-urls", scheme + address,
			"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer,
			"--initial-cluster", strings.Join(cluster, ","),
		}, flags...)}
		e.Members = append(e.Members, member)
		if err := member.Start(); err != nil {
			return err
		}
	}
	for i, member := range e.Members {
		if err := member.await(func() error { return config.TLS.get(scheme+e.Addresses[i]+"/health", "") }); err != nil {
			return err
		}
	}
	return nil
}

// Stop kills every member.
func (e *Etcd) Stop() {
	for _, member := range e.Members {
		member.Stop()
	}
}
