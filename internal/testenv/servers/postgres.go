//go:build unix

package servers

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/testenv"
)

// nobody is the user as which PostgreSQL runs when the test is root, which it refuses to be.
const nobody = 65534

// Postgres starts an empty database until the test ends, and returns its URL.
func Postgres(t testing.TB) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	bin := postgresPrograms(t)
	dir, err := os.MkdirTemp("", "primus-postgres-") // No other user may enter t.TempDir.
	check(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	address, err := loopback.FreeAddress()
	check(err)
	host, port, _ := net.SplitHostPort(address)
	data := filepath.Join(dir, "data")
	server := &Process{
		logPath: filepath.Join(dir, "log"),
		argv:    []string{filepath.Join(bin, "postgres"), "-D", data, "-h", host, "-p", port, "-k", dir, "-F"},
	}
	if os.Geteuid() == 0 {
		server.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(os.Chown(dir, nobody, nobody))
	}
	if output, err := server.command(filepath.Join(bin, "initdb"), "-D", data, "-U", "test", "--auth=trust", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	check(server.Start())
	t.Cleanup(func() {
		server.Signal(syscall.SIGQUIT) // Unlike SIGKILL, this ends its children too.
		<-server.done
	})
	check(server.await(func() error {
		return server.command(filepath.Join(bin, "pg_isready"), "-h", host, "-p", port, "-U", "test").Run()
	}))
	return "postgres://test@" + address + "/postgres?sslmode=disable"
}

// postgresPrograms returns the folder of the server's programs, which Debian keeps off PATH.
func postgresPrograms(t testing.TB) string {
	path, err := exec.LookPath("initdb")
	if err != nil {
		bin, _ := exec.Command("pg_config", "--bindir").Output()
		path = filepath.Join(strings.TrimSpace(string(bin)), "initdb")
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		testenv.Missing(t, "PostgreSQL's initdb on PATH, or where pg_config says")
	}
	return filepath.Dir(path)
}
