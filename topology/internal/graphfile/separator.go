package graphfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// separatorOf picks the separator that splits the most of a table's first lines, if that is
// half of them or more, and otherwise blanks. A comma loses a tie, for it may be a decimal one.
func separatorOf(text string) string {
	lines := firstLines(text)
	best, most := blanks, max(len(lines)-1, 0)/2
	for _, separator := range []string{"\t", ";", "|", ","} {
		splits := 0
		for _, line := range lines {
			if strings.Contains(line, separator) {
				splits++
			}
		}
		if splits > most {
			best, most = separator, splits
		}
	}
	if best == blanks || best == "\t" && len(lines) > 1 && isRegular(lines) {
		return best
	}
	if slices.ContainsFunc(lines[(len(lines)+2)/4:], func(line string) bool { return !patterns().blankSeparated.MatchString(line) }) {
		return best
	}
	return blanks
}

// isRegular reports whether all lines have the same number of tabs, and no two in a row.
func isRegular(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		return strings.Count(line, "\t") != strings.Count(lines[0], "\t") || strings.Contains(line, "\t\t") || !strings.Contains(strings.TrimSpace(line), "\t")
	})
}

var patterns = sync.OnceValue(func() (p struct{ quoted, blankSeparated, grouped *regexp.Regexp }) {
	p.quoted = regexp.MustCompile(`"[^"]*"`)
	// Two plain names between blanks, and then nothing but numbers, a dictionary or a remark.
	// Tabs in such a line may only align the columns, and commas belong to its tail.
	p.blankSeparated = regexp.MustCompile(`^ *(?:\d+\s+\d+(?:\s+-?\d+,\d+)*|[^\s,;|]+\s+[^\s,;|]+)(?:\s+-?[\d.]+)*(?:\s+(?:\{.*\}|#\s.*))?\s*$`)
	p.grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:[,.'’\pZ]\d{3}){1,2}$`)
	return p
})

// firstLines returns the first lines that are no comments, with a letter for anything quoted.
func firstLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if _, comment := uncommented(line); comment || strings.TrimSpace(line) == "" {
			continue
		}
		if lines = append(lines, patterns().quoted.ReplaceAllString(line[:min(len(line), 1<<12)], "q")); len(lines) == 100 {
			break
		}
	}
	return lines
}
