package supervise_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

// alone returns a wrapper that is the only voter of its group, for the test to start.
func (f *fixture) alone(work []string, flags ...string) *exec.Cmd {
	cmd := f.Command(slices.Concat([]string{f.Primus, "run", "--name=a"}, f.flags("a"), flags, []string{"--"}, work)...)
	f.t.Cleanup(func() {
		if cmd.Process != nil && cmd.Process.Kill() == nil {
			_ = cmd.Wait()
		}
	})
	return cmd
}

func TestStreamsEnvironmentAndStatus(t *testing.T) {
	f := newFixture(t, "a")
	script := `tr a-z A-Z; echo "$PRIMUS_NAME $PRIMUS_ELECTION $((PRIMUS_TOKEN > 1)) $ODD $1 [$PRIMUS_GUARD]"; ls -d /proc/$$/fd/3 /proc/$$/fd/4 /proc/$$/fd/5 2>/dev/null; echo oops >&2; exit 42`
	cmd := f.alone(append(sh(script), "sh", "two  words"), "--election=backup")
	cmd.Env = append(cmd.Env, "ODD=\xff", "PRIMUS_TOKEN=1", "PRIMUS_ELECTION=outer")
	cmd.Stdin = strings.NewReader("input\n")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, _ := cmd.Output()
	if want := "INPUT\na backup 1 \xff two  words []\n"; string(stdout) != want {
		t.Errorf("stdout is %q, want %q", stdout, want)
	}
	if cmd.ProcessState.ExitCode() != 42 || !strings.Contains(stderr.String(), "oops\n") {
		t.Errorf("%v, with stderr:\n%s", cmd.ProcessState, &stderr)
	}
}

func TestAFullOrClosedLogStopsNothing(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(reader, log *os.File){
		"closed": func(reader, _ *os.File) { reader.Close() },
		"full": func(_, log *os.File) {
			size, _ := unix.FcntlInt(log.Fd(), unix.F_GETPIPE_SZ, 0)
			_, _ = log.Write(make([]byte, size))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a")
			reader, log, err := os.Pipe()
			f.ok(err)
			defer reader.Close()
			defer log.Close()
			spoil(reader, log)
			cmd := f.alone(sh("kill -PIPE $$")) // The job still dies of that signal.
			cmd.Stderr = log
			f.ok(cmd.Start())
			f.awaitDead(cmd.Process.Pid)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) {
				t.Errorf("%v, want the status of the job", cmd.ProcessState)
			}
		})
	}
}

func TestScriptWithoutInterpreterLineRuns(t *testing.T) {
	f := newFixture(t, "a")
	f.ok(os.WriteFile(f.path("script"), []byte("exit $1\n"), 0o700))
	f.wantExit(f.run("a", []string{"./script", "7"}), 7)
}

func TestCommandThatVanishesGivesUpTheTerm(t *testing.T) {
	f := newFixture(t, "a")
	f.ok(os.WriteFile(f.path("script"), nil, 0o700))
	m := f.run("a", []string{"./script"}, "--health=rm -f script")
	f.wantExit(m, 127)
	f.ok(m.AwaitOutput(`primus: cannot run "./script"`))
}

func TestSignalsArePassedOn(t *testing.T) {
	f := newFixture(t, "a")
	m := f.run("a", sh(`for s in HUP USR1 USR2 WINCH INT; do trap "echo got $s" $s; done; trap 'exit 9' TERM`+idle), "--grace=1h")
	f.ok(m.AwaitOutput("ready"))
	// The guard shrugs off what a service manager sends to every process of a unit.
	rig.Signal(syscall.SIGTERM, m.Tree()[1:3]...)
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH, syscall.SIGINT} {
		m.Signal(signal)
		f.ok(m.AwaitOutput("got " + strings.TrimPrefix(unix.SignalName(signal), "SIG")))
	}
	m.Signal(syscall.SIGTERM)
	f.wantExit(m, 9)
}

func TestWholeJobGetsItsGrace(t *testing.T) {
	f := newFixture(t, "a")
	f.ok(os.WriteFile(f.path("slow"), []byte(`trap 'sleep 1.2; echo $1 finished; exit' TERM; echo $1 began`+idle), 0o600))
	m := f.run("a", sh("sh slow background & setsid sh slow daemon & wait"), "--grace=1h")
	f.ok(m.AwaitOutput("background began"))
	f.ok(m.AwaitOutput("daemon began"))
	m.Signal(syscall.SIGTERM)
	f.wantExit(m, 128+int(syscall.SIGTERM))
	if output := m.Output(); !strings.Contains(output, "background finished") || !strings.Contains(output, "daemon finished") {
		t.Error("a process was killed while it was shutting down")
	}
}

func TestTerminal(t *testing.T) {
	f := newFixture(t, "a")
	keyboard, terminal := f.openTerminal()
	cmd := f.alone(sh(`test -t 0 && test -t 1 && read line; trap 'echo "$line" >interrupted; exit 5' INT; touch reading` + idle))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	f.ok(cmd.Start())
	fmt.Fprint(keyboard, "typed\n")
	f.ok(rig.Await("the job to read", func() bool { _, err := os.Stat(f.path("reading")); return err == nil }))
	fmt.Fprint(keyboard, "\x03")
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 5 || f.read("interrupted") != "typed\n" {
		t.Errorf("%v, and the job read %q", cmd.ProcessState, f.read("interrupted"))
	}
}

func TestClosedTerminalEndsAStandby(t *testing.T) {
	f := newFixture(t, "a")
	keyboard, terminal := f.openTerminal()
	cmd := f.alone(f.Work(), "--health=echo >tried; false")
	cmd.Stdin = terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	f.ok(cmd.Start())
	f.ok(rig.Await("the wrapper to start", func() bool { return f.read("tried") != "" }))
	keyboard.Close()
	f.awaitDead(cmd.Process.Pid)
}

func (f *fixture) openTerminal() (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	f.ok(err)
	f.ok(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	f.ok(err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	f.ok(err)
	f.t.Cleanup(func() { keyboard.Close(); terminal.Close() })
	return keyboard, terminal
}

func TestWait(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	m := f.run("a", f.Work(), "--wait=300ms")
	f.wantExit(m, 75)
	f.ok(m.AwaitOutput("gave up waiting"))
}

func TestRestart(t *testing.T) {
	f := newFixture(t, "a")
	m := f.run("a", sh(`echo $PRIMUS_TOKEN >>tokens; [ $(wc -l <tokens) = 1 ]`), "--restart")
	f.ok(rig.Await("three runs", func() bool { return len(strings.Fields(f.read("tokens"))) >= 3 }))
	if tokens := strings.Fields(f.read("tokens")); len(slices.Compact(slices.Clone(tokens))) != len(tokens) || !m.Running() {
		t.Errorf("tokens %v; running: %v", tokens, m.Running())
	}
}

func TestOnce(t *testing.T) {
	t.Parallel()
	for runs, script := range map[int]string{1: "true", 2: "[ $(wc -l <runs) = 2 ]"} {
		t.Run(fmt.Sprintf("run %d succeeds", runs), func(t *testing.T) {
			f := newFixture(t, "a", "b", "c")
			for _, name := range f.names {
				f.run(name, sh("echo $PRIMUS_NAME >>runs; "+script), "--once")
			}
			failures := 0
			for _, name := range f.names {
				status, err := f.Member(name).Wait()
				f.ok(err)
				failures += status
			}
			if ran := strings.Fields(f.read("runs")); len(ran) != runs || failures != runs-1 {
				t.Errorf("it ran on %v, and %d members failed", ran, failures)
			}
		})
	}
}

// The wrapper hears of the job's success only when its term is all but over.
func TestOnceCountsAJobThatFinishedWhileTheWrapperWasStopped(t *testing.T) {
	f := newFixture(t, "a")
	m := f.run("a", sh("echo ready; until [ -e go ]; do sleep 0.01; done"), "--once")
	f.ok(m.AwaitOutput("ready"))
	m.Signal(syscall.SIGSTOP)
	f.ok(os.WriteFile(f.path("go"), nil, 0o600))
	time.Sleep(f.lease)
	m.Signal(syscall.SIGCONT)
	f.wantExit(m, 0)
	if output := m.Output(); !strings.Contains(output, "the work finished") || strings.Count(output, "term began") != 1 {
		t.Error("the first run did not count as done")
	}
}

func TestOnceCountsAJobWhoseWrapperDiedBeforeSayingSo(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.lease = 2 * lease
	for _, name := range f.names {
		f.run(name, sh("echo $PRIMUS_NAME $$ >>runs; until [ -e go ]; do sleep 0.01; done"), "--once")
	}
	var leader string
	var pid int
	f.ok(rig.Await("the job to start", func() bool {
		runs, _ := os.ReadFile(f.path("runs"))
		_, err := fmt.Sscanf(string(runs), "%s %d\n", &leader, &pid)
		return err == nil
	}))
	f.Member(leader).Signal(syscall.SIGSTOP)
	f.ok(os.WriteFile(f.path("go"), nil, 0o600))
	f.ok(rig.Await("the guard to reap the job", func() bool { return syscall.Kill(pid, 0) != nil }))
	f.Member(leader).Signal(syscall.SIGKILL)
	for _, name := range f.names {
		if name != leader {
			f.wantExit(f.Member(name), 0)
		}
	}
	if runs := f.read("runs"); len(strings.Fields(runs)) != 2 {
		t.Errorf("the job ran again: %s", runs)
	}
}

func TestUnhealthyLeaderHandsOver(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.lease = shortLease
	// Each check leaves one process in its group and one outside it.
	term := f.runAll(f.Work(slowly...), `--health=sleep 60 & setsid sleep 0.1 & ! cat sick-$PRIMUS_NAME`)
	sick := f.Member(term.Name)
	f.ok(os.WriteFile(f.path("sick-"+term.Name), []byte("disk on fire"), 0o600))
	f.ok(sick.AwaitOutput("disk on fire"))
	f.awaitDead(term.PID)
	if next := f.working(); next.Name == term.Name {
		t.Errorf("%v leads although it is unhealthy", next)
	}
	f.ok(rig.Await("the checks' processes to be reaped", func() bool { return len(proc.Children(sick.Process.Pid)) == 1 }))
}

func TestSystemd(t *testing.T) {
	f := newFixture(t, "a")
	systemd, err := net.ListenPacket("unixgram", f.path("notify"))
	f.ok(err)
	defer systemd.Close()
	cmd := f.alone(sh(`echo "[$NOTIFY_SOCKET$WATCHDOG_USEC]" >seen; exec sleep 60`))
	cmd.Env = append(cmd.Env, "NOTIFY_SOCKET="+f.path("notify"), "WATCHDOG_USEC=300000")
	began := time.Now()
	f.ok(cmd.Start())
	f.ok(systemd.SetDeadline(began.Add(rig.Patience)))
	await := func(text string) {
		for message := make([]byte, 1024); ; {
			n, _, err := systemd.ReadFrom(message)
			f.ok(err)
			if strings.Contains(string(message[:n]), text) {
				return
			}
		}
	}
	await("READY=1")
	if time.Since(began) < f.lease {
		t.Error("a voter reported ready before it could vote")
	}
	await("WATCHDOG=1")
	f.ok(rig.Await("the job", func() bool { return f.read("seen") != "" }))
	if seen := f.read("seen"); seen != "[]\n" {
		t.Errorf("the job was given systemd's variables: %s", seen)
	}
}

// The key comes through a pipe, so the guard can have it only from the wrapper.
func TestGuardGetsItsSecretsThroughThePipe(t *testing.T) {
	f := newFixture(t, "a")
	key, err := f.Command(f.Primus, "keygen", "-").Output()
	f.ok(err)
	cmd := f.alone(sh(`cat /proc/$PPID/cmdline /proc/$PPID/environ`), "--key-file=/dev/stdin")
	cmd.Stdin = strings.NewReader(string(key))
	output, err := cmd.CombinedOutput()
	f.ok(err)
	secret := strings.Fields(string(key))
	for _, unwanted := range []string{secret[len(secret)-1], "--peers", "the guard cannot"} {
		if !strings.Contains(string(output), "\x00guard\x00") || strings.Contains(string(output), unwanted) {
			t.Errorf("want the guard's arguments, without %q", unwanted)
		}
	}
}
