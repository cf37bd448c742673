// Package measure runs a program to its end and reports what it cost.
package measure

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Cost is what one run of a program took.
type Cost struct {
	Wall time.Duration
	// CPU is user and system time together.
	CPU time.Duration
	// Bytes is the peak resident memory.
	Bytes int64
	// Output is the program's standard output, trimmed.
	Output string
}

// Command runs a program once.
func Command(program string, args ...string) (Cost, error) {
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	began := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return Cost{}, fmt.Errorf("%s: %w: %s", cmd, err, stderr.Bytes())
	}
	state := cmd.ProcessState
	return Cost{time.Since(began), state.UserTime() + state.SystemTime(), peakBytes(state), strings.TrimSpace(string(output))}, nil
}

// Median runs a program several times and returns the run with the median CPU time.
func Median(runs int, program string, args ...string) (Cost, error) {
	costs := make([]Cost, runs)
	for i := range costs {
		var err error
		if costs[i], err = Command(program, args...); err != nil {
			return Cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b Cost) int { return cmp.Compare(a.CPU, b.CPU) })
	return costs[runs/2], nil
}
