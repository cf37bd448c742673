package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// sampleRows is how many rows are studied to find a table's header and its end columns.
	sampleRows = 1000
	// topRows is how many of them may stand above the links.
	topRows = 20
)

// table is a CSV file or an edge list: a link in each row, under any titles and a header.
type table struct {
	*splitter
	// body holds the first rows that are not known to stand above the links.
	body []row
	// remark is the comment just above the first row, which may be the header.
	remark row
	header row
	ends   [2]int
	// chosen means that the user gave the ends.
	chosen bool
}

func readTable(b *builder, text, columns string) error {
	t := &table{splitter: newSplitter(text)}
	if t.hashtags = t.sample(); t.hashtags {
		t.sample()
	}
	if t.err != nil || len(t.body) == 0 {
		return t.err
	}
	if err := t.layOut(columns); err != nil || len(t.body) == 0 {
		return err
	}
	for r := range t.rows {
		if r.comment || r.line < t.body[0].line || t.isAside(r) {
			continue
		}
		if err := t.check(r); err != nil {
			return atLine(r.line, err)
		}
		b.link(r.cells[t.ends[0]], r.cells[t.ends[1]])
	}
	return cmp.Or(t.err, t.checkNumbers(b.Names), t.checkTyping(b.Names))
}

// sample fills the body, and reports whether the names look like hashtags.
func (t *table) sample() (hashtags bool) {
	t.body, t.remark = nil, row{}
	for r := range t.rows {
		hashtags = hashtags || isHashtag(r.cell(1))
		if r.cells = slices.Clone(r.cells); !r.comment {
			t.body = append(t.body, r)
		} else if len(t.body) == 0 {
			t.remark = r
		}
		if len(t.body) == sampleRows {
			break
		}
	}
	return hashtags
}

// isAside reports whether a row among the links is meant as none: units or a note beside the
// ends, a total, or the header again where files were joined.
func (t *table) isAside(r row) bool {
	from, to := r.cell(t.ends[0]), r.cell(t.ends[1])
	if from == "" || to == "" {
		return from == to || strings.EqualFold(strings.TrimSuffix(from+to, ":"), "total")
	}
	return !t.header.comment && slices.Equal(r.cells, t.header.cells)
}

func (t *table) check(r row) error {
	for _, column := range t.ends {
		if r.cell(column) == "" {
			return fmt.Errorf("a link needs two ends, but %s has nothing in column %d", t.quote(r), column+1)
		}
	}
	if width := len(t.header.cells); t.separator != blanks && width > 0 && len(r.cells) > width && !t.chosen {
		return fmt.Errorf("%s has %d cells, but the header has %d; quote any name with %q in it, or give --columns", t.quote(r), len(r.cells), width, t.separator)
	}
	return nil
}

func (t *table) quote(r row) string { return excerpt(strings.Join(r.cells, t.separator)) }

// layOut finds where the links begin, and which columns hold their ends.
func (t *table) layOut(columns string) error {
	first := t.body[0]
	switch {
	case strings.EqualFold(first.cell(0), "*vertices") || strings.EqualFold(first.cell(0), "*network"):
		return errors.New("the file is in Pajek's format, which is not read; save it as GraphML or GML")
	case t.isMatrix():
		return errors.New("the table is an adjacency matrix, but a list is needed, with one link in each row")
	case strings.HasPrefix(t.text, "%%MatrixMarket") && len(t.body) > 1: // Its first row gives the size.
		t.body = t.body[1:]
	}
	for t.ends = [2]int{0, 1}; t.ends[0] < maxHeadings && len(valuesOf(t.tail(), t.ends[0])) == 0; { // Columns left blank as a margin.
		t.ends = [2]int{t.ends[1], t.ends[1] + 1}
	}
	if columns != "" {
		return t.choose(columns)
	}
	if err := t.findHeader(); err != nil {
		return err
	}
	switch pairs, _ := namedEnds(t.header); {
	case len(pairs) == 1:
		t.ends = pairs[0]
	case len(pairs) > 1:
		return t.ambiguous(pairs[0])
	case len(t.body) > 0:
		return t.checkFirstColumns()
	}
	return nil
}

// choose takes the ends from the user: two headings, or two numbers from 1.
func (t *table) choose(columns string) error {
	wanted := strings.Split(columns, ",")
	if len(wanted) != 2 {
		return fmt.Errorf("--columns takes two names or numbers, as in from,to or 1,3, not %s", excerpt(columns))
	}
	t.chosen = true
	locate := func(header row) bool {
		for side, name := range wanted {
			name = strings.TrimSpace(name)
			if t.ends[side] = plainNumber(name) - 1; t.ends[side] < 0 {
				t.ends[side] = slices.IndexFunc(header.cells, func(cell string) bool { return strings.EqualFold(cell, name) })
			}
		}
		return min(t.ends[0], t.ends[1]) >= 0
	}
	widest := slices.MaxFunc(t.top(), func(a, b row) int { return len(a.cells) - len(b.cells) })
	numbered, at := locate(row{}), slices.IndexFunc(t.top(), locate)
	switch {
	case at < 0 && !locate(t.remark) || max(t.ends[0], t.ends[1]) >= len(widest.cells):
		return errorAt(widest.line, "--columns asks for %s, but the columns are %s", excerpt(columns), listed(widest))
	case t.ends[0] == t.ends[1]:
		return fmt.Errorf("--columns needs two different columns, not %s", excerpt(columns))
	case numbered:
		return t.findHeader()
	case at >= 0:
		t.header, t.body = t.body[at], t.body[at+1:]
	}
	return nil
}

// listed gives a row's cells with their numbers.
func listed(r row) string {
	var texts []string
	for i, cell := range r.cells[:min(len(r.cells), 12)] {
		texts = append(texts, fmt.Sprintf("%d %s", i+1, excerpt(cell)))
	}
	return strings.Join(texts, ", ")
}

func (t *table) ambiguous(likely [2]int) error {
	shown := t.header
	if shown.line == 0 {
		shown = t.body[0]
	}
	return errorAt(shown.line, "it is ambiguous which two columns hold the ends of a link (%s); name or number them, as in --columns %d,%d",
		listed(shown), likely[0]+1, likely[1]+1)
}
