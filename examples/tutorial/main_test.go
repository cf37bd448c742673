package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/primus-election/primus/internal/testenv"
)

// The program is copied into a module of its own, where internal packages are out of reach.
func TestTheTutorialPrintsWhatItsPageShows(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a module")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	for _, name := range []string{"main.go", "sweep.go"} {
		source, err := os.ReadFile(name)
		check(err)
		check(os.WriteFile(filepath.Join(dir, name), source, 0o600))
	}
	var output []byte
	for _, args := range [][]string{{"mod", "init", "example.com/sweep"}, {"work", "init", ".", testenv.Root()}, {"run", "."}} {
		cmd := exec.Command(testenv.Program(t, "go"), args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=", "GOFLAGS=-buildvcs=false")
		var complaints strings.Builder
		var err error
		cmd.Stderr = &complaints
		if output, err = cmd.Output(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &complaints)
		}
	}
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "tutorial.md"))
	check(err)
	var shown strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```text\n(.*?)^```").FindAllSubmatch(page, -1) {
		shown.Write(block[1])
	}
	if string(output) != shown.String() {
		t.Errorf("the program prints\n%s\nbut the page shows\n%s", output, &shown)
	}
}
