package graphfile

import (
	"slices"
	"strings"
	"unicode"
)

// opposites are the words that tell the two ends of a link apart in a header. The first
// strongOpposites are hardly ever anything else; the rest may be dates, or nodes' own names.
var opposites = [][2]string{
	{"source", "target"}, {"source", "destination"}, {"source", "dest"}, {"src", "dst"}, {"src", "dest"}, {"src", "tgt"}, {"src", "trg"},
	{"from", "to"}, {"origin", "destination"}, {"origin", "dest"}, {"u", "v"}, {"parent", "child"}, {"local", "remote"},

	{"start", "end"}, {"head", "tail"}, {"left", "right"}, {"source", "sink"}, {"init", "term"}, {"first", "second"},
	{"a", "b"}, {"a", "z"}, {"i", "j"}, {"1", "2"}, {"0", "1"},
}

const strongOpposites = 13

// Words by which a header says what a column holds.
var (
	nodeWords = []string{
		"node", "nodeid", "vertex", "id", "name", "device", "host", "hostname", "switch", "router", "station", "airport", "city",
		"site", "endpoint", "side", "neighbor", "neighbour", "peer",
	}
	otherWords  = []string{"port", "interface", "intf", "iface", "if", "int", "time", "date", "year", "lat", "lon", "latitude", "longitude", "x", "y", "type"}
	weightWords = []string{"weight", "w", "cost", "value", "count", "length", "distance", "dist", "delay", "latency", "capacity", "bandwidth", "bw"}
)

// words splits a heading such as "StartDevice", "src_id" or "node 1", in lower case.
func words(heading string) []string {
	var spaced []rune
	previous := ' '
	for _, r := range heading[:min(len(heading), 100)] {
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) {
			spaced = append(spaced, ' ')
		}
		spaced, previous = append(spaced, unicode.ToLower(r)), r
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func allAmong(words, known []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}

func anyAmong(words, known []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(known, word) })
}

// speaksOfEnds reports whether a cell has only words that headers use for a link's end.
func speaksOfEnds(cell string) bool {
	parts := words(cell)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(word string) bool {
		isSide := func(pair [2]string) bool { return len(word) > 1 && (word == pair[0] || word == pair[1]) }
		return !slices.Contains(nodeWords, word) && !slices.ContainsFunc(opposites, isSide)
	})
}

// How surely two headings name the ends of a link.
const (
	unrelated = iota
	possibly  // start and end, or price1 and price2
	probably  // from_bus and to_bus, or node1 and node2
	surely    // source and target, or FromNodeId and ToNodeId
)

// pairing rates two headings as those of a link's first and second end. They must be the same
// but for one pair of opposites.
func pairing(a, b []string) int {
	if len(a) != len(b) {
		return unrelated
	}
	var shared []string
	kind := -1
	for i := range a {
		if a[i] == b[i] {
			shared = append(shared, a[i])
			continue
		}
		found := slices.Index(opposites, [2]string{a[i], b[i]})
		if found < 0 || kind >= 0 {
			return unrelated
		}
		kind = found
	}
	switch strong := kind < strongOpposites; {
	case kind < 0 || anyAmong(shared, otherWords) || len(shared) == 0 && isDigit(a[0][0]):
		return unrelated
	case strong && allAmong(shared, nodeWords):
		return surely
	case strong || len(shared) > 0 && allAmong(shared, nodeWords):
		return probably
	}
	return possibly
}

// maxHeadings is how many columns of a header are searched for the ends.
const maxHeadings = 200

// namedEnds returns the pairs of columns that a header names most surely as ends, and how surely.
func namedEnds(header row) (pairs [][2]int, sureness int) {
	var headings [][]string
	for _, cell := range header.cells[:min(len(header.cells), maxHeadings)] {
		headings = append(headings, splitKnown(words(cell)))
	}
	for i := range headings {
		for j := range headings {
			if rating := pairing(headings[i], headings[j]); rating > sureness {
				pairs, sureness = [][2]int{{i, j}}, rating
			} else if rating == sureness && rating != unrelated {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs, sureness
}

// splitKnown parts a word that is an opposite and a known word run together, as in STARTDEVICE.
func splitKnown(words []string) []string {
	if len(words) != 1 {
		return words
	}
	for _, pair := range opposites {
		for _, side := range pair {
			for _, rest := range []string{strings.TrimPrefix(words[0], side), strings.TrimSuffix(words[0], side)} {
				if rest != words[0] && slices.Contains(nodeWords, rest) {
					return []string{side, rest}
				}
			}
		}
	}
	return words
}
