// Package proc reads the tree of processes from Linux's /proc, and ties a child's life to
// its parent's. On other systems it finds and ties nothing. It also knows how many files
// this process may open.
package proc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// kernelListsChildren is false on a kernel built without CONFIG_PROC_CHILDREN.
var kernelListsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// StrangersShare returns how many connections one listener may keep for clients that have
// proved nothing: the number wanted, or a quarter of [FileLimit] if that is less. They can
// then never use up the descriptors that the rest of the process needs.
func StrangersShare(wanted int) int { return max(1, min(wanted, FileLimit()/4)) }

// Children is [ListChildren] for a caller that can do with a part of them.
func Children(pid int) []int {
	children, _ := ListChildren(pid)
	return children
}

// ListChildren returns the children of a process, zombies included. It can miss one while
// another is being reaped. After an error, such as a lack of descriptors, it may miss any.
func ListChildren(pid int) (children []int, err error) {
	if !kernelListsChildren() {
		return scanForChildren(pid)
	}
	threads, err := listThreads(pid)
	for _, thread := range threads {
		list, failure := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, thread))
		children, err = append(children, numbers(strings.Fields(string(list)))...), cmp.Or(err, unlessGone(failure))
	}
	return children, err
}

// Threads returns the ids of a process's threads.
func Threads(pid int) []int {
	threads, _ := listThreads(pid)
	return threads
}

func listThreads(pid int) ([]int, error) { return numbersIn(fmt.Sprintf("/proc/%d/task", pid)) }

func scanForChildren(parent int) (children []int, err error) {
	all, err := numbersIn("/proc")
	for _, pid := range all {
		fields, failure := stat(pid)
		if err = cmp.Or(err, unlessGone(failure)); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			children = append(children, pid)
		}
	}
	return children, err
}

// unlessGone drops the error of reading about a process that has ended, or is another user's.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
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
	fields, _ := stat(pid)
	return len(fields) > 0 && fields[0] != "Z"
}

// Figures returns the first two numbers in a file such as /proc/loadavg, or zeros.
func Figures(path string) (figures [2]float64) {
	text, _ := os.ReadFile(path)
	_, _ = fmt.Sscan(string(text), &figures[0], &figures[1])
	return figures
}

// stat returns the fields of /proc/PID/stat that follow the name, which may hold any byte.
func stat(pid int) ([]string, error) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:])), err
}

// numbersIn returns the entries of a folder whose names are numbers.
func numbersIn(path string) ([]int, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	return numbers(names), err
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
