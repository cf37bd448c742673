package graphfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// hazards are the first characters that make a spreadsheet run a cell, or a reader skip its line.
const hazards = "=+-@#%/(`"

// needsGuard reports whether a cell would be taken for anything but its text.
func needsGuard(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	return cell != "" && (strings.IndexByte(hazards, cell[0]) >= 0 || isDashes(cell) || wholeNumber(cell) != cell)
}

// cellFor writes a name as a cell. An apostrophe in front tells a spreadsheet that it is text.
// Any table's separator is quoted, since a spreadsheet may split at a semicolon where the file
// has commas, and so run what follows. So are the brackets by which DOT and GML are known.
func cellFor(name string) string {
	if needsGuard(name) {
		name = "'" + name
	}
	if strings.ContainsAny(name, `,;| "{[`) {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

// nameIn undoes the apostrophe, and gives one spelling to names that differ only in how a
// program wrote a number or an accent.
func nameIn(cell string) string {
	if strings.HasPrefix(cell, "'") && needsGuard(cell) {
		return norm.NFC.String(cell[1:])
	}
	return norm.NFC.String(wholeNumber(cell))
}

// wholeNumber turns 12.0 and 1.2e+01, as pandas and NumPy write them, into 12, and so the
// full-width digits that East Asian keyboards type.
func wholeNumber(cell string) string {
	if cell != "" && cell[0] >= utf8.RuneSelf && strings.Trim(cell, "０１２３４５６７８９") == "" {
		return norm.NFKC.String(cell)
	}
	if cell == "" || !isDigit(cell[0]) || !strings.HasSuffix(cell, ".0") && !strings.Contains(cell, "+") {
		return cell
	}
	if value, err := strconv.ParseFloat(cell, 64); err == nil && value == math.Trunc(value) && value < 1e9 {
		return strconv.Itoa(int(value))
	}
	return cell
}

// isSpreadsheetError reports whether text begins with what a formula leaves when it fails.
func isSpreadsheetError(text string) bool {
	return strings.HasPrefix(text, "#") && slices.ContainsFunc([]string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"},
		func(mark string) bool { return strings.HasPrefix(text, mark) })
}

// isDashes reports whether a cell only marks a gap, or underlines a heading.
func isDashes(cell string) bool {
	return cell != "" && (cell[0] == '-' || cell[0] >= utf8.RuneSelf) && strings.Trim(cell, "-–—") == ""
}
