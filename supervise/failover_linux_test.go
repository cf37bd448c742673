package supervise_test

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/primus-election/primus/internal/proc"
	"github.com/primus-election/primus/internal/rig"
)

// slowly keeps the log small. The family is the job, a background child and a child in a
// session of its own, the last two deaf to SIGTERM.
var (
	slowly = []string{"-every=5ms"}
	family = []string{"-every=10ms", "-family"}
)

func TestRepeatedFaults(t *testing.T) {
	t.Parallel()
	rounds := 20
	if testing.Short() {
		rounds = 2
	}
	for size, flags := range map[int][]string{1: slowly, 3: family} {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSTOP} {
			t.Run(fmt.Sprintf("%s with %d processes", unix.SignalName(signal), size), func(t *testing.T) {
				f := newFixture(t, "a", "b", "c")
				f.lease = shortLease
				f.runAll(f.Work(flags...), "--grace=50ms")
				for range rounds {
					term, pids := f.workers(size)
					leader := f.Member(term.Name)
					leader.Signal(signal)
					f.after(term)
					f.wantDead(pids...)
					if signal == syscall.SIGSTOP {
						leader.Signal(syscall.SIGCONT)
						continue
					}
					_, err := leader.Restart()
					f.ok(err)
				}
			})
		}
	}
}

func TestGuardReleasesTheTermOfAKilledWrapper(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	term := f.runAll(f.Work(family...))
	f.awaitStanding()
	tree := f.Member(term.Name).Tree()
	f.Member(term.Name).Signal(syscall.SIGKILL)
	successor := f.Member(f.after(term).Name)
	if !strings.Contains(successor.Output(), "released by "+term.Name) {
		t.Error("the successor did not follow a release")
	}
	f.awaitDead(tree...)
}

// Wrapper, sentinel and guard each kill the whole job if they are the only one left.
func TestAnyOneSurvivorKillsTheJob(t *testing.T) {
	t.Parallel()
	for i, survivor := range []string{"wrapper", "sentinel", "guard"} {
		t.Run(survivor, func(t *testing.T) {
			f := newFixture(t, "a", "b", "c")
			f.runAll(f.Work(family...))
			term, pids := f.workers(3)
			leader := f.Member(term.Name)
			victims := slices.Delete(leader.Tree()[:3], i, i+1)
			rig.Signal(syscall.SIGSTOP, victims...) // So that neither acts on the other's death.
			rig.Signal(syscall.SIGKILL, victims...)
			f.after(term)
			f.wantDead(pids...)
			if survivor == "wrapper" {
				f.awaitStanding()
			}
		})
	}
}

func TestStoppedWrapperAndGuardStillKillTheJob(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.runAll(f.Work(family...))
	term, pids := f.workers(3)
	rig.Signal(syscall.SIGSTOP, f.Member(term.Name).Tree()[:3]...)
	f.after(term)
	f.wantDead(pids...)
}

func TestWrapperReplacesItsGuard(t *testing.T) {
	t.Parallel()
	for name, strike := range map[string]func(*fixture, int){
		"dead":   func(_ *fixture, guard int) { rig.Signal(syscall.SIGKILL, guard) },
		"frozen": func(f *fixture, guard int) { f.freeze(guard) },
	} {
		t.Run(name+" while leading", func(t *testing.T) {
			f := newFixture(t, "a")
			m := f.run("a", f.Work(family...), "--health=sleep 1")
			term, pids := f.workers(3)
			guard := m.Guard()
			strike(f, guard)
			f.after(term)
			f.wantDead(append(pids, guard)...)
			if strings.Contains(m.Output(), "health check failed") {
				t.Error("the health check was taken for a part of the job")
			}
		})
		t.Run(name+" while standing by", func(t *testing.T) {
			f := newFixture(t, "a")
			m := f.run("a", f.Work(slowly...), "--health=test -e go")
			f.ok(m.AwaitOutput("health check failed"))
			guard := m.Guard()
			strike(f, guard)
			f.ok(os.WriteFile(f.path("go"), nil, 0o600))
			f.working()
			f.wantDead(guard)
		})
	}
}

// Without a descriptor the wrapper cannot list its children, which does not mean that it has none.
func TestWrapperWithoutDescriptorsKeepsTheTermOfALivingJob(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.runAll(f.Work(family...))
	term, pids := f.workers(3)
	tree := f.Member(term.Name).Tree()
	defer rig.Signal(syscall.SIGCONT, tree[1]) // If the wrapper fails, the sentinel tidies up.
	var limit unix.Rlimit
	f.ok(unix.Prlimit(tree[0], unix.RLIMIT_NOFILE, nil, &limit))
	f.ok(unix.Prlimit(tree[0], unix.RLIMIT_NOFILE, &unix.Rlimit{Max: limit.Max}, nil))
	rig.Signal(syscall.SIGSTOP, tree[1])
	rig.Signal(syscall.SIGKILL, tree[2])
	time.Sleep(f.lease / 4)
	if line := f.working(); line.Token != term.Token {
		t.Fatalf("%v works beside what is left of term %d", line, term.Token)
	}
	f.ok(unix.Prlimit(tree[0], unix.RLIMIT_NOFILE, &limit, nil))
	f.after(term)
	f.wantDead(pids...)
}

func TestIdleConnectionsLeaveDescriptorsForTheJob(t *testing.T) {
	f := newFixture(t, "a")
	run := append([]string{"sh", f.Primus, "run", "--name=a", "--http=127.0.0.1:0", "--health=echo >>checks"}, f.flags("a")...)
	m, err := f.Start("a", slices.Concat(sh(`ulimit -n 128; exec "$@"`), run, []string{"sleep", "600"})...)
	f.ok(err)
	f.ok(m.AwaitOutput("term began"))
	web := regexp.MustCompile(`http://(\S+)`).FindStringSubmatch(m.Output())[1]
	for _, address := range slices.Repeat([]string{web, strings.TrimPrefix(f.links.Peers(""), "a=")}, 128) {
		conn, err := net.Dial("tcp", address)
		f.ok(err)
		defer conn.Close()
	}
	checks := len(f.read("checks"))
	f.ok(rig.Await("another health check", func() bool { return len(f.read("checks")) > checks }))
	if strings.Contains(m.Output(), "too many open files") {
		t.Error("the wrapper ran out of descriptors")
	}
}

func TestCutOffLeaderKillsItsJobAndStandsAgain(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.cuttable = true
	f.runAll(f.Work(append(family, "-stubborn")...))
	term, pids := f.workers(3)
	f.links.CutOff(term.Name)
	f.after(term)
	f.wantDead(pids...)
	f.ok(f.Member(term.Name).AwaitOutput("term lost"))
	f.links.Heal()
	f.awaitStanding()
}

func TestUnrenewedJobGetsSIGTERMBeforeSIGKILL(t *testing.T) {
	f := newFixture(t, "a")
	m := f.run("a", sh("trap 'echo warned' TERM"+idle))
	f.ok(m.AwaitOutput("ready"))
	job := proc.Children(m.Guard())
	m.Signal(syscall.SIGSTOP)
	f.ok(m.AwaitOutput("warned"))
	f.awaitDead(job...)
}

func TestOutageStopsTheJobButNoWrapper(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.lease = 2 * lease
	f.cuttable = true
	term := f.runAll(f.Work(slowly...))
	f.awaitStanding()
	outage := func(wait func()) {
		f.links.CutOff("a")
		f.links.CutOff("b")
		wait()
		f.links.Heal()
	}
	outage(func() { time.Sleep(f.lease / 4) })
	time.Sleep(f.lease / 2)
	if line := f.working(); line.Token != term.Token {
		t.Fatalf("a short outage ended the term: %v", line)
	}
	outage(func() { f.awaitDead(term.PID) })
	f.after(term)
	f.awaitStanding()
}

// A frozen job wakes with the host, so only its token can tell the world that it is stale.
func TestFrozenHostWakesWithAStaleToken(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	term := f.runAll(f.Work(slowly...))
	leader := f.Member(term.Name)
	tree := leader.Tree()
	thaw := f.freeze(tree...)
	next := f.after(term)
	f.excused = func(line rig.Line) bool { return line.Token == term.Token && line.Time > next.Time }
	thaw()
	f.awaitDead(term.PID)
	f.ok(leader.AwaitOutput("term lost"))
	f.awaitStanding()
	if line := f.working(); line.Token != next.Token || !leader.Running() {
		t.Errorf("the woken leader disturbed its successor: %v", line)
	}
}

func TestSlowStopKeepsTheTerm(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	grace := f.lease * 3 / 2
	term := f.runAll(f.Work("-every=5ms", "-stubborn"), "--grace="+grace.String())
	asked := f.working()
	f.Member(term.Name).Signal(syscall.SIGTERM)
	if waited := f.after(term).Time - asked.Time; waited < grace {
		t.Errorf("the successor began after %v, within the grace of %v", waited, grace)
	}
	f.wantExit(f.Member(term.Name), 128+int(syscall.SIGKILL))
}

func TestCommandThatEndsLeavesNothing(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.runAll(f.Work(family...))
	term, pids := f.workers(3)
	leader := f.Member(term.Name)
	tree := leader.Tree()
	rig.Signal(syscall.SIGHUP, proc.Children(leader.Guard())...)
	f.after(term)
	f.wantDead(pids...)
	f.wantExit(leader, 128+int(syscall.SIGHUP))
	f.wantDead(tree...)
}

func TestReturningFavouriteDoesNotUnseat(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	favourite := f.run("a", f.Work(slowly...), "--priority=9", "--preempt")
	f.run("b", f.Work(slowly...))
	f.run("c", f.Work(slowly...))
	term, err := f.Log.Await("a to lead", func(line rig.Line) bool { return line.Name == "a" })
	f.ok(err)
	favourite.Signal(syscall.SIGKILL)
	next := f.after(term)
	f.run("a", f.Work(slowly...), "--priority=9")
	f.awaitStanding()
	if !testing.Short() {
		time.Sleep(5 * f.lease)
	}
	if line := f.working(); line.Token != next.Token {
		t.Errorf("%v unseated %v", line, next)
	}
}

func TestSecondProcessUnderOneNameIsRefused(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	term := f.runAll(f.Work(slowly...))
	f.awaitStanding()
	for _, flags := range [][]string{nil, {"--listen=127.0.0.1:0"}, {"--listen=127.0.0.1:0", "--state=elsewhere"}} {
		twin := f.run(term.Name, f.Work(slowly...), flags...)
		f.wantExit(twin, 1)
		if !strings.Contains(twin.Output(), "primus: ") {
			t.Errorf("with %v it gave no reason", flags)
		}
	}
	if line := f.working(); line.PID != term.PID {
		t.Errorf("%v unseated %v", line, term)
	}
}
