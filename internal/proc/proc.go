// Package proc reads the tree of processes from Linux's /proc, and ties a child's life to
// its parent's. On other systems it finds and ties nothing.
package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

// kernelListsChildren is false on a kernel built without CONFIG_PROC_CHILDREN.
var kernelListsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// Children returns the children of a process, zombies included. It can miss one while
// another is being reaped.
func Children(pid int) []int {
	if !kernelListsChildren() {
		return scanForChildren(pid)
	}
	var children []int
	for _, thread := range Threads(pid) {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, thread))
		children = append(children, numbers(strings.Fields(string(list)))...)
	}
	return children
}

// Threads returns the ids of a process's threads.
func Threads(pid int) []int { return numbersIn(fmt.Sprintf("/proc/%d/task", pid)) }

func scanForChildren(parent int) []int {
	var children []int
	for _, pid := range numbersIn("/proc") {
		if fields := stat(pid); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			children = append(children, pid)
		}
	}
	return children
}

// Tree returns a process and all its descendants, parents first.
func Tree(pid int) []int {
	tree := []int{pid}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, Children(tree[i])...)
	}
	return tree
}

// Alive reports whether a process exists and is no zombie.
func Alive(pid int) bool {
	fields := stat(pid)
	return len(fields) > 0 && fields[0] != "Z"
}

// Figures returns the first two numbers in a file such as /proc/loadavg, or zeros.
func Figures(path string) (figures [2]float64) {
	text, _ := os.ReadFile(path)
	_, _ = fmt.Sscan(string(text), &figures[0], &figures[1])
	return figures
}

// stat returns the fields of /proc/PID/stat that follow the name, which may hold any byte.
func stat(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
}

// numbersIn returns the entries of a folder whose names are numbers.
func numbersIn(path string) []int {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return numbers(names)
}

func numbers(words []string) []int {
	var all []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			all = append(all, n)
		}
	}
	return all
}
