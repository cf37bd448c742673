package graphfile

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"
)

// row is one line of a table, or several if a quoted cell spans them.
type row struct {
	line int
	// cells has no space round a cell, and no empty cells at its end.
	cells   []string
	comment bool
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// blanks is the separator of a table whose cells have any run of spaces and tabs between them.
const blanks = " "

const maxLine = 1 << 20

// splitter cuts the text of a CSV file or an edge list into rows.
type splitter struct {
	text      string
	separator string
	// hashtags means that names begin with #, so that a comment needs a space after it.
	hashtags bool
	buffer   *bufio.Reader
	err      error
}

func newSplitter(text string) *splitter {
	s := &splitter{text: text, separator: separatorOf(text), buffer: bufio.NewReaderSize(nil, 4096)}
	if s.separator == blanks {
		s.text = strings.ReplaceAll(text, "\t", " ")
	}
	return s
}

// uncommented strips the mark from a line that is a comment.
func uncommented(line string) (string, bool) {
	switch rest := strings.TrimLeft(line, " \t"); {
	case rest == "" || isSpreadsheetError(rest):
	case rest[0] == '#' || rest[0] == '%' || strings.HasPrefix(rest, "//"):
		return strings.TrimLeft(rest, "#%/"), true
	case strings.HasPrefix(rest, "```"): // The fence of a table pasted from Markdown.
		return "", true
	}
	return line, false
}

func isHashtag(text string) bool {
	return len(text) > 1 && text[0] == '#' && text[1] > ' ' && text[1] != '#'
}

// rows yields the rows that have anything in them. Each reuses the cells of the one before.
func (s *splitter) rows(yield func(row) bool) {
	var r row
	for rest, number := s.text, 1; rest != "" && s.err == nil; {
		line, _, _ := strings.Cut(rest, "\n")
		length := min(len(line)+1, len(rest))
		if r.line = number; length > maxLine {
			s.err = errorAt(number, "the line is longer than a table's limit of 1 MiB")
			return
		}
		if r.comment = false; !s.hashtags || !isHashtag(line) {
			line, r.comment = uncommented(line)
		}
		if !r.comment && strings.Contains(line, `"`) {
			r.cells, length = s.splitQuoted(rest, number)
			number += strings.Count(rest[:length], "\n")
		} else {
			r.cells = s.split(line, r.cells[:0])
			number++
		}
		rest = rest[length:]
		if r.cells = s.tidy(r.cells); len(r.cells) > 0 && !yield(r) {
			return
		}
	}
}

func (s *splitter) split(line string, cells []string) []string {
	if strings.HasPrefix(line, "(") && strings.Count(line, "(") == 1 { // A pair, as Python prints it.
		if inner, closed := strings.CutSuffix(strings.TrimRight(line[1:], ", "), ")"); closed {
			line = inner
		}
	}
	for more := true; more; {
		var cell string
		if cell, line, more = strings.Cut(line, s.separator); cell != "" || s.separator != blanks {
			cells = append(cells, cell)
		}
	}
	return cells
}

// splitQuoted reads the row at the start of text, and returns its length. A stray quote
// within a line is let pass; one that would swallow the lines below is not.
func (s *splitter) splitQuoted(text string, line int) ([]string, int) {
	cells, length, err := s.record(text, false)
	if err == nil {
		return cells, length
	}
	first, _, _ := strings.Cut(text, "\n")
	if cells, _, err = s.record(first+"\n", true); err != nil || strings.Contains(cells[len(cells)-1], "\n") {
		s.err = errorAt(line, "a quote is opened and never closed in %s", excerpt(first))
		return nil, len(text)
	}
	return cells, min(len(first)+1, len(text))
}

func (s *splitter) record(text string, lazy bool) ([]string, int, error) {
	s.buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(s.buffer)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = rune(s.separator[0]), lazy, s.separator != "\t"
	cells, err := reader.Read()
	return cells, int(reader.InputOffset()), err
}

// tidy trims cells, and drops what is no column: an arrow between the ends, NetworkX's
// dictionary of attributes, a remark after them, and empty cells at the end. A failed
// formula or a dash leaves its cell empty.
func (s *splitter) tidy(cells []string) []string {
	if s.separator == blanks && len(cells) > 2 && slices.Contains(arrows, cells[1]) {
		cells = slices.Delete(cells, 1, 2)
	}
	length := 0
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		if s.endsRow(i, cell) {
			break
		}
		if isSpreadsheetError(cell) || isDashes(cell) {
			cell = ""
		}
		if cells[i] = nameIn(cell); cell != "" {
			length = i + 1
		}
	}
	return cells[:length]
}

func (s *splitter) endsRow(column int, cell string) bool {
	if s.separator == blanks {
		return cell == "#" || column >= 2 && (strings.HasPrefix(cell, "{") || strings.HasPrefix(cell, "#"))
	}
	return column >= 2 && (cell == "{}" || strings.HasPrefix(cell, "{'"))
}

var arrows = []string{"-", "--", "->", "<->", "-->", "=>", "→", "↔", "–"}
