package graphfile

import (
	"math"
	"slices"
)

// values is the set of what a column holds.
type values map[string]bool

func valuesOf(rows []row, column int) values {
	set := values{}
	for _, r := range rows {
		if cell := r.cell(column); cell != "" {
			set[cell] = true
		}
	}
	return set
}

func isNumber(cell string) bool {
	return cell != "" && cell[0] <= '9' && !math.IsNaN(coordinate(cell))
}

func (v values) numeric() bool {
	for value := range v {
		if !isNumber(value) {
			return false
		}
	}
	return true
}

// shared counts the values that another column has too.
func (v values) shared(other values) (count int) {
	for value := range v {
		if other[value] {
			count++
		}
	}
	return count
}

// rivalEnds reports whether the ends may lie elsewhere than in the first two columns of a
// table whose header does not tell, and if so returns the likeliest other pair.
func (t *table) rivalEnds() ([2]int, bool) {
	widths := map[int]bool{}
	width := 0
	for _, r := range t.body {
		widths[len(r.cells)], width = true, max(width, len(r.cells))
	}
	first, second, third := t.ends[0], t.ends[1], t.ends[1]+1
	if width <= third {
		return t.ends, false
	}
	from, to := valuesOf(t.body, first), valuesOf(t.body, second)
	linked, wordy := from.shared(to) > 0, false
	for column := third; column < min(width, maxHeadings); column++ {
		switch other := valuesOf(t.body, column); {
		case other.numeric():
		case other.shared(from) > 0:
			return [2]int{first, column}, true
		case other.shared(to) > 0:
			return [2]int{second, column}, true
		default:
			wordy = true
		}
	}
	if next := valuesOf(t.body, third); to.numeric() && next.numeric() && next.shared(to) > 0 &&
		(!from.numeric() || t.counts(first) && next.shared(to) >= max(10, len(next)/2)) {
		return [2]int{second, third}, true
	}
	// Rows of many widths between blanks are a list of neighbours, or names with spaces.
	ragged := t.separator == blanks && (len(widths) > 2 || len(widths) > 1 && wordy)
	weighted := anyAmong(words(t.header.cell(third)), weightWords)
	return t.ends, ragged || wordy && !linked || t.header.line > 0 && !weighted && (!linked || from.numeric())
}

// counts reports whether a column numbers the rows.
func (t *table) counts(column int) bool {
	start := plainNumber(t.body[0].cell(column))
	for i, r := range t.body {
		if plainNumber(r.cell(column)) != start+i {
			return false
		}
	}
	return true
}

// isMatrix reports whether the table has a row and a column for each node: its first row
// repeats its first column, or it is a square of numbers with zeros on the diagonal.
func (t *table) isMatrix() bool {
	size, headings := len(t.body), t.body[0].cells
	if width := len(headings); width < 3 || size < sampleRows && size != width && size != width+1 || size == sampleRows && width < size {
		return false
	}
	if size == len(headings)+1 { // The corner is missing.
		headings = slices.Concat([]string{""}, headings)
	}
	labelled, hollow := true, true
	for i, r := range t.body {
		labelled = labelled && (i == 0 || r.cell(0) == headings[i] && (len(r.cells) < 3 || isNumber(r.cell(len(r.cells)-1))) && (r.cell(1) == "" || isNumber(r.cell(1))))
		hollow = hollow && coordinate(r.cell(i)) == 0
	}
	return labelled || hollow
}
