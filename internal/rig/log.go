//go:build unix

package rig

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// Line is one unit of work. Time is by package clock. Token is 0 under a tool that has none.
type Line struct {
	Name  string
	Token int64
	Time  time.Duration
	PID   int
}

func (l Line) String() string {
	return fmt.Sprintf("%s (token %d, process %d) at %v", l.Name, l.Token, l.PID, l.Time)
}

// Log follows the file to which the jobs append. It is not safe for concurrent use.
type Log struct {
	Path string

	lines  []Line
	offset int64
}

// Lines returns all that has been written so far.
func (l *Log) Lines() ([]Line, error) {
	file, err := os.OpenFile(l.Path, os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.NewSectionReader(file, l.offset, 1<<62))
	if err != nil {
		return nil, err
	}
	for row := range strings.Lines(string(text)) {
		if !strings.HasSuffix(row, "\n") {
			break
		}
		var line Line
		if _, err := fmt.Sscanf(row, "%s %d %d %d\n", &line.Name, &line.Token, &line.Time, &line.PID); err != nil {
			return nil, fmt.Errorf("%s: %q: %w", l.Path, row, err)
		}
		l.lines = append(l.lines, line)
		l.offset += int64(len(row))
	}
	return l.lines, nil
}

// Last returns the latest line, or the zero Line if there is none.
func (l *Log) Last() (Line, error) {
	lines, err := l.Lines()
	if len(lines) == 0 {
		return Line{}, err
	}
	return lines[len(lines)-1], nil
}

// Await returns the first line that matches, waiting for it if need be.
func (l *Log) Await(what string, match func(Line) bool) (found Line, err error) {
	next := 0
	timeout := Await(what, func() bool {
		var lines []Line
		for lines, err = l.Lines(); next < len(lines); next++ {
			if found = lines[next]; match(found) {
				return true
			}
		}
		return err != nil
	})
	return found, cmp.Or(err, timeout)
}

// After returns the first line of a term later than the given line's. After the zero
// Line, that is the first leader's first line.
func (l *Log) After(line Line) (Line, error) {
	return l.Await(fmt.Sprintf("a term after token %d", line.Token), func(next Line) bool { return next.Token > line.Token })
}

// Check applies [Check] to all that has been written.
func (l *Log) Check() (terms int, err error) {
	lines, err := l.Lines()
	if err != nil {
		return 0, err
	}
	return Check(lines)
}

// Check counts the terms in a log, and fails if, in the order of time, a token falls or
// two names share one. Terms that interleave make a token fall.
func Check(lines []Line) (terms int, err error) {
	var previous Line
	for _, line := range slices.SortedStableFunc(slices.Values(lines), func(a, b Line) int { return cmp.Compare(a.Time, b.Time) }) {
		switch {
		case line.Token > previous.Token:
			terms++
		case line.Token < previous.Token || line.Name != previous.Name:
			return terms, fmt.Errorf("overlap: %v worked after %v", line, previous)
		}
		previous = line
	}
	return terms, nil
}
