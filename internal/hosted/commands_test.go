//go:build linux

package hosted_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	h "github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/internal/rig"
	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/internal/testenv/proxy"
	"github.com/primus-election/primus/internal/testenv/servers"
)

// prints returns a check of what a command printed and its exit status.
func prints(t *testing.T, wantStatus int, want string) func(string, int) {
	return func(output string, status int) {
		t.Helper()
		if status != wantStatus || !strings.Contains(output, want) {
			t.Errorf("got status %d and %q, want %d and %q", status, output, wantStatus, want)
		}
	}
}

func TestStatusWatchAndHandover(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		first := s.start(h.LongLease)
		s.run("c", h.LongLease, s.Work(), "--advertise", "c:80")
		s.standing("c")
		watch := must[*rig.Member](t)(s.Start("watch", append([]string{s.Primus, "watch", "--json"}, s.where(s.address(t))...)...))
		h.Check(t, watch.AwaitOutput(fmt.Sprintf(`"leader":"a","token":%d`, first.Token)))

		prints(t, 1, `no candidate named "d"`)(s.ask("handover", "--to", "d"))
		prints(t, 0, `"leader":"c"`)(s.ask("handover", "--to", "c", "--json"))
		news := fmt.Sprintf(`"leader":"c","token":%d,"advertise":"c:80"`, s.after(first).Token)
		h.Check(t, watch.AwaitOutput(news))
		prints(t, 0, news)(s.ask("status", "--json"))

		s.exits(s.run("d", shortLease, s.Work(), "--priority", "1"), 2)
		s.election = "Not/Allowed"
		prints(t, 2, "election")(s.ask("status"))
	})
}

func TestOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s *scene) {
		job := []string{"sh", "-c", "echo $PRIMUS_NAME >>ran; until [ -e finish ]; do sleep 0.1; done"}
		a := s.run("a", 2*shortLease, job, "--once")
		h.Check(t, a.AwaitOutput("term began"))
		b := s.run("b", 2*shortLease, job, "--once")
		s.standing("b")
		h.Check(t, os.WriteFile(filepath.Join(s.Dir, "finish"), nil, 0o600))
		s.exits(a, 0)
		s.exits(b, 0)
		if ran := must[[]byte](t)(os.ReadFile(filepath.Join(s.Dir, "ran"))); string(ran) != "a\n" {
			t.Errorf("the job ran on %q, want a alone", ran)
		}
	})
}

func TestEtcdWithTLSAndAPassword(t *testing.T) {
	h.Slow(t)
	etcdctl := testenv.Program(t, "etcdctl")
	certificate := must[*servers.Certificate](t)(servers.NewCertificate(t.TempDir()))
	address := h.OwnEtcd(t, servers.EtcdConfig{TLS: certificate, Flags: []string{h.NoSync, "--bcrypt-cost=4"}}).Addresses[0]
	secure := []string{"--cacert", certificate.CertFile, "--cert", certificate.CertFile, "--key", certificate.KeyFile}
	s := newScene(t, kind{
		address: func(*testing.T) string { return address },
		flags: func(_ *testing.T, address string) []string {
			return append([]string{"--store", "etcd://" + address, "--etcd-prefix", "/jobs/", "--user", "app:se:cret"}, secure...)
		},
	})
	for _, command := range []string{
		"user add root:root", "role add root", "user grant-role root root", "user add app --new-user-password se:cret", "role add app",
		"user grant-role app app", "role grant-permission app readwrite /jobs/ --prefix", "auth enable",
	} {
		argv := slices.Concat([]string{etcdctl, "--endpoints", "https://" + address, "--dial-timeout=1m", "--command-timeout=1m"}, secure, strings.Fields(command))
		if output, err := s.Command(argv...).CombinedOutput(); err != nil {
			t.Fatalf("etcdctl %s: %v\n%s", command, err, output)
		}
	}

	// The guard logs in too, or the long lease would have to run out.
	first := s.start(h.LongLease)
	s.Member("a").Signal(syscall.SIGKILL)
	s.after(first)

	variables := []string{
		"ETCDCTL_ENDPOINTS=https://" + address, "ETCDCTL_CACERT=" + certificate.CertFile, "ETCDCTL_CERT=" + certificate.CertFile,
		"ETCDCTL_KEY=" + certificate.KeyFile, "ETCDCTL_USER=app", "ETCDCTL_PASSWORD=se:cret",
	}
	status := []string{"status", "--json", "--store", "etcd://", "--election", s.election, "--etcd-prefix", "/jobs/"}
	prints(t, 0, `"leader":"b"`)(s.primus(variables, status...))
	prints(t, 1, "invalid user ID or password")(s.primus(variables, append(status, "--password", "wrong")...))
	prints(t, 1, "grant-permission")(s.primus(variables, append(status, "--etcd-prefix", "/other/")...))
	prints(t, 1, "unknown authority")(s.primus(append(variables, "ETCDCTL_CACERT="), status...))

	// Logging in waits for the end of an outage as everything else does.
	link := proxy.Start(t, address)
	link.Refuse()
	late := must[*rig.Member](t)(s.Run("c", append(s.where(link.Addr()), "--lease", shortLease.String()), s.Work()))
	h.Check(t, late.AwaitOutput("the store failed"))
	link.Heal()
	s.standing("c")
}

func TestKubeconfigIsFoundAsKubectlFindsIt(t *testing.T) {
	h.Slow(t)
	file := kubeconfig(t, h.Kubernetes(t).Address)
	s := newScene(t, kind{})
	status := []string{"status", "--json", "--store", "kubernetes://", "--election", s.election}
	prints(t, 2, "found no kubeconfig")(s.primus(nil, status...))
	prints(t, 0, `"leader":""`)(s.primus([]string{"KUBECONFIG=" + file}, status...))
	prints(t, 2, `context "other" does not exist`)(s.primus([]string{"KUBECONFIG=" + file}, append(status, "--context", "other")...))
	h.Check(t, os.Mkdir(filepath.Join(s.Dir, ".kube"), 0o700))
	h.Check(t, os.Symlink(file, filepath.Join(s.Dir, ".kube", "config")))
	prints(t, 0, `"leader":""`)(s.primus(nil, status...))
	prints(t, 2, "not the name of a namespace")(s.primus(nil, append(status, "--store", "kubernetes://a/b")...))
}

func TestWrongCallsForEtcd(t *testing.T) {
	h.Slow(t)
	address := h.Etcd(t)
	s := newScene(t, kind{})
	for args, want := range map[string]string{
		"etcd://":                          "say where etcd is",
		"etcd://app:secret@ADDR":           "with --user",
		"etcd://ADDR/jobs":                 "use --etcd-prefix",
		"etcd://127.0.0.1:port":            "is not an endpoint",
		"etcd://http://ADDR --cacert file": "ask for TLS",
		"etcd://ADDR --cacert missing.pem": "missing.pem",
		"etcd://ADDR --user app":           "with its password",
		"etcd://ADDR --lease 2500ms":       "whole seconds",
		"etcd://ADDR --lease 1s":           "use 2s or more",
		"etcd://ADDR --kubeconfig file":    "applies only with kubernetes://",
	} {
		argv := strings.Fields("run --election job --store " + strings.ReplaceAll(args, "ADDR", address) + " -- true")
		output, status := s.primus(nil, argv...)
		if prints(t, 2, want)(output, status); strings.Contains(output, "secret") {
			t.Errorf("the password is shown: %s", output)
		}
	}
}

// The pod's files are in a mount namespace that only this command sees.
func TestAPodsServiceAccountIsUsed(t *testing.T) {
	h.Slow(t)
	server, private := h.Kubernetes(t), []string{testenv.Program(t, "unshare"), "--map-root-user", "--mount", "sh", "-ec"}
	s := newScene(t, kind{})
	if output, err := s.Command(append(private, "mount -t tmpfs none /var/run")...).CombinedOutput(); err != nil {
		t.Skipf("this test needs a mount namespace: %s", output)
	}
	host, port, _ := strings.Cut(server.Address, ":")
	cmd := s.Command(append(private, `mount -t tmpfs none /var/run
		mkdir -p $POD; cp "$CA" $POD/ca.crt; printf $TOKEN >$POD/token; printf default >$POD/namespace
		exec "$0" run --store kubernetes:// --election $ELECTION -- echo working`, s.Primus)...)
	cmd.Env = append(cmd.Env, "KUBERNETES_SERVICE_HOST="+host, "KUBERNETES_SERVICE_PORT="+port, "PRIMUS_WAIT="+rig.Patience.String(),
		"POD=/var/run/secrets/kubernetes.io/serviceaccount", "CA="+server.CAFile, "TOKEN="+server.AdminToken,
		"ELECTION="+kubetest.Vacate(t, s.election))
	output, _ := cmd.CombinedOutput()
	prints(t, 0, "working")(string(output), cmd.ProcessState.ExitCode())
}
