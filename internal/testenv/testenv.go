// Package testenv finds what tests need from outside the Go toolchain.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Missing skips a test for want of something, or fails it when CI is set, where a skip
// would hide a missing install step.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of a program, or calls [Missing].
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Root returns the folder of the product's module, also when called from bench.
func Root() string {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/primus-election/primus").Output()
	if err != nil {
		panic("testenv: not run from within the module: " + err.Error())
	}
	return strings.TrimSpace(string(dir))
}

// Topologies returns the folder of real network files that PRIMUS_TEST_TOPOLOGIES names.
// They are other people's and are not part of the project, so without them the test skips.
func Topologies(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("PRIMUS_TEST_TOPOLOGIES")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("set PRIMUS_TEST_TOPOLOGIES to a folder of real network files with an expected.tsv")
	}
	return dir
}
