package group_test

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/testenv"
)

// buildService builds testdata/service as a module of its own.
func buildService(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/service")); err != nil {
		t.Fatal(err)
	}
	goTool := testenv.Program(t, "go")
	for _, args := range [][]string{{"mod", "init", "example.com/service"}, {"work", "init", ".", testenv.Root()}, {"build", "-o", "service"}} {
		cmd := exec.Command(goTool, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=-buildvcs=false")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
	}
	return filepath.Join(dir, "service")
}

func TestAServiceInAnotherModuleLeadsWithTheDefaults(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("it builds a program, and sends it signals")
	}
	service, home := buildService(t), t.TempDir()
	t.Parallel()
	for _, module := range must(buildinfo.ReadFile(service)).Deps {
		if strings.Contains(module.Path, "etcd") || strings.Contains(module.Path, "k8s") {
			t.Errorf("the service links %s", module.Path)
		}
	}

	terms, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer terms.Close()
	defer out.Close()
	_ = terms.SetReadDeadline(time.Now().Add(time.Minute))
	peers := fmt.Sprintf("a=%s,b=%s,c=%s", must(loopback.FreeAddress()), must(loopback.FreeAddress()), must(loopback.FreeAddress()))
	running := map[string]*exec.Cmd{}
	for _, name := range []string{"a", "b", "c"} {
		cmd := exec.CommandContext(t.Context(), service, name, peers)
		cmd.Env, cmd.Stdout, cmd.Stderr = []string{"HOME=" + home}, out, t.Output()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
		running[name] = cmd
	}
	var first, second string
	var low, high int64
	must(fmt.Fscanln(terms, &first, &low))
	_ = running[first].Process.Signal(os.Interrupt)
	must(fmt.Fscanln(terms, &second, &high))
	if err := running[first].Wait(); err != nil || second == first || high <= low {
		t.Errorf("%s led with %d and ended with %v; then %s led with %d", first, low, err, second, high)
	}
}
