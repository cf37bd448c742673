package graphfile

import (
	"slices"
	"strings"
)

func (t *table) top() []row { return t.body[:min(len(t.body), topRows)] }

// tail returns the rows of the sample that are surest to be links.
func (t *table) tail() []row { return t.body[min(len(t.body)/2, topRows):] }

// findHeader takes the header, and any titles and counts, off the top of the body.
func (t *table) findHeader() error {
	if t.takeSureHeader() {
		return nil
	}
	for range topRows {
		if len(t.body) < 2 {
			break
		}
		first := t.body[0]
		above, err := t.standsAbove(first)
		if !above {
			return err
		}
		if t.body = t.body[1:]; !t.linesUp(first) {
			continue
		}
		if _, sureness := namedEnds(first); sureness != unrelated {
			t.header = first
			break
		}
		if len(first.cells) >= len(t.body[len(t.body)-1].cells) && !isNumber(first.cell(t.ends[0])) {
			t.header = first
		}
	}
	return nil
}

// linesUp reports whether a row's cells can be headings. Those of "Links from A to B" over
// two columns are only words.
func (t *table) linesUp(r row) bool {
	return t.separator != blanks || len(r.cells) <= len(t.body[len(t.body)-1].cells)
}

// takeSureHeader looks for a header beyond doubt, in a comment or with only titles above it.
func (t *table) takeSureHeader() bool {
	// Between blanks, the words of a comment need not line up with the columns.
	if pairs, sureness := namedEnds(t.remark); sureness == surely && len(t.remark.cells) == len(t.body[0].cells) &&
		(t.separator != blanks || pairs[0] == [2]int{0, 1}) {
		t.header = t.remark
		return true
	}
	for i, r := range t.top() {
		pairs, sureness := namedEnds(r)
		// A link between the nodes u and v has ends that recur.
		if sureness == surely && t.linesUp(r) && (i == 0 && t.separator != blanks && len(r.cells[pairs[0][0]]) > 1 || !t.recurs(r, pairs[0][:]...)) {
			t.header, t.body = r, t.body[i+1:]
			return true
		}
		if !isNumber(r.cell(t.ends[0])) && t.recurs(r, t.ends[0]) {
			break
		}
	}
	return false
}

// recurs reports whether a row's cell in any of these columns comes again in one of them,
// in a row that is no mere copy.
func (t *table) recurs(r row, columns ...int) bool {
	for other := range t.rows {
		if other.comment || other.line <= r.line || slices.Equal(other.cells, r.cells) {
			continue
		}
		for _, column := range columns {
			cell := r.cell(column)
			if cell != "" && (other.cell(columns[0]) == cell || other.cell(columns[len(columns)-1]) == cell || other.cell(t.ends[1]) == cell) {
				return true
			}
		}
	}
	return false
}

// standsAbove reports whether the first row is a title, a count or a header. A link's ends
// mostly recur, and look like the others'; where nothing tells, the user has to.
func (t *table) standsAbove(r row) (bool, error) {
	from, to := r.cell(t.ends[0]), r.cell(t.ends[1])
	switch {
	case (from == "" || to == "") && (isNumber(from) || !t.recurs(r, t.ends[:]...)) || strings.HasSuffix(from, ":") && !strings.HasSuffix(from, "::"):
		return true, nil
	case isNumber(from) && isNumber(to):
		return t.isCount(r)
	case t.recurs(r, t.ends[:]...):
		return false, nil
	case t.headsNumbers(r):
		return true, nil
	case t.alike(r):
		return false, nil
	}
	_, sureness := namedEnds(r)
	switch {
	case sureness != unrelated || speaksOfEnds(from) && speaksOfEnds(to) || t.isOddlyWide(r):
		return true, nil
	case t.separator == blanks || t.header.line > 0 || t.chosen && len(r.cells) == 2:
		return false, nil
	case t.chosen:
		return !slices.ContainsFunc(t.body[1:], func(other row) bool { return sharesCell(r, other) }), nil
	}
	if err := t.checkFirstColumns(); err != nil { // Naming the columns settles both doubts.
		return false, err
	}
	return false, errorAt(r.line, "%s may be a header or a link; give --columns with its two names if it is a header, or --columns 1,2 if it is a link", t.quote(r))
}

func sharesCell(a, b row) bool {
	for column, cell := range a.cells {
		if cell != "" && cell == b.cell(column) {
			return true
		}
	}
	return false
}

// headsNumbers reports whether a row has a word over a column of numbers.
func (t *table) headsNumbers(r row) bool {
	for column, cell := range r.cells[:min(len(r.cells), maxHeadings)] {
		if values := valuesOf(t.tail(), column); cell != "" && !isNumber(cell) && len(values) > 0 && values.numeric() {
			return true
		}
	}
	return false
}

// isOddlyWide reports whether a row between blanks has more words than any link below it.
func (t *table) isOddlyWide(r row) bool {
	return t.separator == blanks && !isNumber(r.cell(2)) && !slices.ContainsFunc(t.tail(), func(other row) bool { return len(other.cells) >= len(r.cells) })
}

// alike reports whether a row's first end is named in the way that another row's is, as
// with a and c, r1 and r7, or pc1 and sw2.
func (t *table) alike(r row) bool {
	split := func(r row) (stem string, numbered bool) {
		cell := r.cell(t.ends[0])
		stem = strings.TrimRight(cell, "0123456789")
		return strings.ToLower(stem), stem != cell
	}
	stem, numbered := split(r)
	return slices.ContainsFunc(t.tail(), func(other row) bool {
		otherStem, otherNumbered := split(other)
		return numbered == otherNumbered && !slices.Equal(other.cells, r.cells) &&
			(stem == otherStem || len(stem) == 1 && len(otherStem) == 1 || numbered && !allAmong(words(stem), nodeWords))
	})
}

// isCount reports whether a first row of two numbers counts the nodes and links below it, as
// in programming contests. In a small file that may be chance.
func (t *table) isCount(r row) (bool, error) {
	nodes, links := plainNumber(r.cell(0)), plainNumber(r.cell(1))
	if len(r.cells) != 2 || t.chosen && len(t.body[1].cells) == 2 || links < len(t.body)-1 || links > len(t.text) {
		return false, nil
	}
	rows, highest := 0, 0
	for other := range t.rows {
		if !other.comment && other.line > r.line {
			rows, highest = rows+1, max(highest, plainNumber(other.cell(0)), plainNumber(other.cell(1)))
		}
	}
	if rows != links || nodes != highest && nodes != highest+1 {
		return false, nil
	}
	if links < 10 && len(t.body[1].cells) == 2 {
		return false, errorAt(r.line, "%s may be a link, or the number of nodes and links; put # before it if it counts, or give --columns 1,2 if it is a link", t.quote(r))
	}
	return true, nil
}
