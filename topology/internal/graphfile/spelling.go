package graphfile

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A table declares no nodes, so a second spelling of a name would silently make one more.

// checkNumbers refuses a number that appears both with and without thousands separators, as
// when a spreadsheet formats only one column.
func (t *table) checkNumbers(names []string) error {
	grouped := map[string]string{}
	for _, name := range names {
		if plain := ungrouped(name); plain != "" {
			grouped[plain] = name
		}
	}
	for _, plain := range names {
		if name, both := grouped[plain]; both {
			return t.twins(name, plain, "save the numbers without thousands separators")
		}
	}
	return nil
}

// ungrouped returns a number such as 1,004 or 1 004 without its thousands separators, or
// else the empty text.
func ungrouped(name string) string {
	if len(name) < 5 || !isDigit(name[0]) || plainNumber(name) >= 0 || !patterns().grouped.MatchString(name) {
		return ""
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), "")
}

// shortestWord is the length from which letter case is more likely a slip than a distinction.
const shortestWord = 3

// checkTyping refuses names that differ only in letter case, width or a last full stop, in a
// table that is short enough to have been typed. Programs write longer ones, and mean it.
func (t *table) checkTyping(names []string) error {
	if t.chosen || len(names) > sampleRows {
		return nil
	}
	seen := map[string]string{}
	for _, name := range names {
		word := strings.ToLower(strings.TrimSuffix(norm.NFKC.String(name), "."))
		if earlier, both := seen[word]; both && len(word) >= shortestWord {
			return t.twins(name, earlier, fmt.Sprintf("spell them alike if one, or give --columns %d,%d if two", t.ends[0]+1, t.ends[1]+1))
		}
		seen[word] = name
	}
	return nil
}

func (t *table) twins(name, other, fix string) error {
	line := 0
	for r := range t.rows {
		if line = r.line; !r.comment && (r.cell(t.ends[0]) == name || r.cell(t.ends[1]) == name) {
			break
		}
	}
	return errorAt(line, "%s and %s may be one node or two; %s", excerpt(name), excerpt(other), fix)
}
