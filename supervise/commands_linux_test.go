package supervise_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/primus-election/primus/internal/loopback"
	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

func TestTwoMachinesAndAWitness(t *testing.T) {
	f := newFixture(t, "a", "b", "w")
	web := map[string]string{}
	for _, name := range f.names {
		var err error
		web[name], err = loopback.FreeAddress()
		f.ok(err)
	}
	witness, err := f.Start("w", slices.Concat([]string{f.Primus, "member", "--http", web["w"]}, f.flags("w"))...)
	f.ok(err)
	for _, name := range []string{"a", "b"} {
		f.run(name, f.Work(slowly...), "--http", web[name], "--advertise", "at-"+name)
	}
	watcher, err := f.Start("watch", f.Primus, "watch", "--json", f.peers(""))
	f.ok(err)
	check := func(term rig.Line) {
		t.Helper()
		want := fmt.Sprintf(`"election":"default","leader":%q,"token":%d,"advertise":"at-%s"`, term.Name, term.Token, term.Name)
		f.ok(watcher.AwaitOutput(want))
		f.ok(rig.Await("status to show "+want, func() bool {
			status, _ := f.primus("status", "--json")
			return strings.Contains(status, want) && strings.Contains(status, `"witness"`) && strings.Contains(status, `"candidate"`)
		}))
		for name, address := range web {
			response, err := http.Get("http://" + address + "/leader")
			f.ok(err)
			response.Body.Close()
			if (response.StatusCode == http.StatusOK) != (name == term.Name) {
				t.Errorf("/leader on %s says %s while %s leads", name, response.Status, term.Name)
			}
		}
	}
	first := f.after(rig.Line{})
	check(first)
	witness.Signal(syscall.SIGHUP)

	other := map[string]string{"a": "b", "b": "a"}[first.Name]
	if _, err := f.primus("handover", "--to", "w"); err == nil {
		t.Error("a handover to the witness succeeded")
	}
	said, err := f.primus("handover", "--to", other)
	f.ok(err)
	second := f.after(first)
	if want := fmt.Sprintf("%s leads default with token %d", other, second.Token); !strings.HasPrefix(said, want) {
		t.Errorf("handover said %q, want %q", said, want)
	}
	check(second)

	for _, m := range []*rig.Member{watcher, f.Member(first.Name), witness} {
		m.Signal(syscall.SIGTERM)
		f.wantExit(m, 0)
	}
}

func TestCommandCanAskForTheStatus(t *testing.T) {
	f := newFixture(t, "a")
	cmd := f.Command(f.Primus, "run", "sh", "-c", `"$0" status | grep -x "a leads backup with token $PRIMUS_TOKEN"`, f.Primus)
	cmd.Env = append(cmd.Env, "PRIMUS_NAME=a", "PRIMUS_ELECTION=backup", "PRIMUS_LEASE=2s", "PRIMUS_WAIT=1m", "PRIMUS_PEERS=a="+f.links.Address("a"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestBadStartNamesItsCause(t *testing.T) {
	f := newFixture(t, "a")
	m := f.run("a", f.Work(slowly...), "--state=state")
	f.working()
	refused := func(cause string, flags ...string) {
		t.Helper()
		m := f.run("a", f.Work(), flags...)
		f.wantExit(m, 1)
		f.ok(m.AwaitOutput(cause))
	}
	refused("address already in use", "--state=other")
	refused("--http: listen", "--state=other", "--http", f.links.Address("a"))
	m.Signal(syscall.SIGTERM)
	f.wantExit(m, 128+int(syscall.SIGTERM))

	files, err := os.ReadDir(f.path("state"))
	f.ok(err)
	for _, file := range files {
		f.ok(os.WriteFile(f.path("state/"+file.Name()), []byte("rubbish"), 0o600))
	}
	refused("damaged", "--state=state")
}

func TestDemo(t *testing.T) {
	f := newFixture(t)
	cmd := f.Command(f.Primus, "demo", "--json")
	cmd.Env, cmd.Stderr = append(cmd.Env, "TMPDIR="+f.Dir, "PRIMUS_STORE=meant-for-another"), t.Output()
	output, err := cmd.Output()
	f.ok(err)
	var result struct{ Takeovers []struct{ Fault string } }
	f.ok(json.Unmarshal(output, &result))
	if got := fmt.Sprint(result.Takeovers); got != "[{crash} {freeze} {stop}]" {
		t.Errorf("the demo showed %s", got)
	}
	f.wantEmptyHome()
}

func TestInterruptedDemoCleansUp(t *testing.T) {
	f := newFixture(t)
	cmd := f.Command(f.Primus, "demo", "--", "echo", "my job")
	cmd.Env = append(cmd.Env, "TMPDIR="+f.Dir)
	stdout, err := cmd.StdoutPipe()
	f.ok(err)
	f.ok(cmd.Start())
	var story string
	for lines := bufio.NewScanner(stdout); !strings.Contains(story, "Freeze") && lines.Scan(); {
		story += lines.Text() + "\n"
	}
	tree := proc.Tree(cmd.Process.Pid)
	f.ok(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 130 || !strings.Contains(story, "| my job") {
		t.Errorf("%v after:\n%s", cmd.ProcessState, story)
	}
	f.wantDead(tree...)
	f.wantEmptyHome()
}

func (f *fixture) wantEmptyHome() {
	f.t.Helper()
	if left, _ := os.ReadDir(f.Dir); len(left) > 0 {
		f.t.Errorf("left behind: %v", left)
	}
}
