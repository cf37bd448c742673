package graphfile

import "strings"

// scanner is a place in the text of a GML or DOT file. The first error stays, and moves the
// place to the end, so that a parser need look for it only once.
type scanner struct {
	text string
	at   int
	err  error
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = errorAt(lineOf(s.text, offset), format, args...)
	}
	s.at = len(s.text)
}

// peek skips space and comments, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c <= ' ':
			s.at++
		case c == '#' || c == '/' && strings.HasPrefix(s.text[s.at:], "//"):
			comment, _, _ := strings.Cut(s.text[s.at:], "\n")
			s.at += len(comment)
		case c == '/' && strings.HasPrefix(s.text[s.at:], "/*"):
			s.through(2, "*/", "comment")
		default:
			return c
		}
	}
	return 0
}

// take passes the next byte if it is c.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// through returns what lies between an opening of this length and its closing, and passes all three.
func (s *scanner) through(opening int, closing, what string) string {
	inner, _, closed := strings.Cut(s.text[s.at+opening:], closing)
	if !closed {
		s.unclosed(s.at, what)
		return ""
	}
	s.at += opening + len(inner) + len(closing)
	return inner
}

func (s *scanner) unclosed(offset int, what string) {
	s.failAt(offset, "the %s that begins here is never closed", what)
}

// expected fails with what the text has in place of what it should have.
func (s *scanner) expected(what string) {
	if s.peek() == 0 {
		s.failAt(len(strings.TrimRight(s.text, " \t\n")), "the file ends where %s should follow", what)
		return
	}
	rest, _, _ := strings.Cut(s.text[s.at:], "\n")
	s.failAt(s.at, "expected %s, but found %s", what, excerpt(rest))
}
