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

func (v values) numbers() (count int) {
	for value := range v {
		if isNumber(value) {
			count++
		}
	}
	return count
}

func (v values) numeric() bool { return v.numbers() == len(v) }

// mostlyNumeric lets a few values such as n/a pass.
func (v values) mostlyNumeric() bool { return 4*v.numbers() >= 3*len(v) }

// shared counts the values that another column has too.
func (v values) shared(other values) (count int) {
	for value := range v {
		if other[value] {
			count++
		}
	}
	return count
}

// checkFirstColumns makes sure that the ends lie in the first two columns of a table whose
// header does not tell.
func (t *table) checkFirstColumns() error {
	byWidth := func(a, b row) int { return len(a.cells) - len(b.cells) }
	widest, narrowest := slices.MaxFunc(t.body, byWidth), slices.MinFunc(t.body, byWidth)
	first, second, third := t.ends[0], t.ends[1], t.ends[1]+1
	if len(widest.cells) <= third {
		return nil
	}
	if spread := byWidth(widest, narrowest); t.separator == blanks && len(narrowest.cells) > 1 && (spread > 1 || spread > 0 && !isNumber(widest.cell(len(widest.cells)-1))) {
		return errorAt(widest.line, "%s has %d fields, but line %d has %d; write one link in each line and quote names with spaces, or give --columns 1,2 to ignore the other fields",
			t.quote(widest), len(widest.cells), narrowest.line, len(narrowest.cells))
	}
	from, to := valuesOf(t.body, first), valuesOf(t.body, second)
	linked, wordy := from.shared(to) > 0, false
	for column := third; column < min(len(widest.cells), maxHeadings); column++ {
		switch other := valuesOf(t.body, column); {
		case other.mostlyNumeric():
		case other.shared(from) > 0:
			return t.ambiguous([2]int{first, column})
		case other.shared(to) > 0:
			return t.ambiguous([2]int{second, column})
		default:
			wordy = true
		}
	}
	// Numbers in the third column are weights, unless the first only marks or numbers the rows.
	if next := valuesOf(t.body, third); to.numeric() && next.numeric() && next.shared(to) > 0 &&
		(!from.mostlyNumeric() || t.counts(first) && next.shared(to) >= max(10, len(next)/2)) {
		return t.ambiguous([2]int{second, third})
	}
	weighted := anyAmong(words(t.header.cell(third)), weightWords)
	if wordy && !linked || t.header.line > 0 && !weighted && (!linked || from.numeric()) {
		return t.ambiguous(t.ends)
	}
	return nil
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
		labelled = labelled && (i == 0 || r.cell(0) == headings[i] && (r.cell(1) == "" && t.separator != blanks || isNumber(r.cell(1))))
		hollow = hollow && coordinate(r.cell(i)) == 0
	}
	return labelled || hollow
}
