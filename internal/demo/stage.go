//go:build unix

package demo

import (
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
)

// A talkative job must not bury the story.
const (
	maxLinesPerTerm = 8
	maxLineRunes    = 100
)

// Styles, as parameters of the terminal's SGR sequence.
const (
	bold = "1"
	dim  = "2"
)

// stage prints the story.
type stage struct {
	output   io.Writer
	colour   bool
	began    time.Time
	jobLines int // in this term
	headed   bool
}

func (s *stage) paint(style, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (s *stage) name(m *member) string { return s.paint(m.style, m.name) }

func (s *stage) heading(text string) {
	if s.headed {
		fmt.Fprintln(s.output)
	}
	s.headed = true
	fmt.Fprintln(s.output, s.paint(bold, text))
}

func (s *stage) say(format string, args ...any) {
	elapsed := fmt.Sprintf("%5.2fs", time.Since(s.began).Seconds())
	fmt.Fprintf(s.output, "%s  %s\n", s.paint(dim, elapsed), fmt.Sprintf(format, args...))
}

func (s *stage) aside(format string, args ...any) {
	fmt.Fprintf(s.output, "        %s\n", s.paint(dim, fmt.Sprintf(format, args...)))
}

func (s *stage) jobLine(m *member, line string) {
	switch s.jobLines++; {
	case s.jobLines <= maxLinesPerTerm:
		s.say("  %s | %.*s", s.name(m), maxLineRunes, strings.Map(blankControl, line))
	case s.jobLines == maxLinesPerTerm+1:
		s.say("  %s | ...", s.name(m))
	}
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
