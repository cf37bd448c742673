package proc

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

func TestTreeAndBothWaysToListChildren(t *testing.T) {
	cmd := exec.Command("sh", "-c", "sleep 60 & echo $!; wait")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line, _, _ := bufio.NewReader(stdout).ReadLine()
	child := cmd.Process.Pid
	grandchild, _ := strconv.Atoi(string(line))
	if got, want := Tree(os.Getpid()), []int{os.Getpid(), child, grandchild}; !slices.Equal(got, want) {
		t.Errorf("Tree = %v, want %v", got, want)
	}
	if got, _ := scanForChildren(child); !slices.Equal(got, []int{grandchild}) {
		t.Errorf("scanForChildren = %v, want %d", got, grandchild)
	}
	alive := Alive(child)
	_ = syscall.Kill(-child, syscall.SIGKILL)
	_ = cmd.Wait()
	if !alive || Alive(child) {
		t.Errorf("Alive = %v before the kill and %v after it", alive, Alive(child))
	}
}
