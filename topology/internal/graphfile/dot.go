package graphfile

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxImplied is how many links a DOT file may get by joining sets of nodes, as in
// {a b} -- {c d}, since a few kilobytes of those could ask for billions.
const maxImplied = 1 << 24

// dot reads the first graph of a file in Graphviz's language. Gonum's parser would turn
// away files that Graphviz takes: lists such as a, b -- c, strings joined by +, and any
// label in Latin-1.
type dot struct {
	scanner
	*builder
	// named is a stack of the nodes that the open statements have named, so that the members
	// of a subgraph lie side by side.
	named   []int32
	depth   int
	implied int
}

func readDOT(b *builder, text string) error {
	d := &dot{scanner: scanner{text: text}, builder: b}
	if !d.header() {
		d.expected("graph or digraph")
	}
	if d.peek() != '{' {
		d.id()
	}
	d.block()
	if d.take(';'); d.peek() != 0 && !d.header() {
		d.expected("nothing after the graph's closing }")
	}
	return d.err
}

func (d *dot) header() bool {
	d.keyword("strict")
	return d.keyword("graph") || d.keyword("digraph")
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '.' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// keyword passes a word, in any letter case, if it comes next.
func (d *dot) keyword(word string) bool {
	if d.peek()|0x20 != word[0] {
		return false
	}
	end := d.at + len(word)
	if end > len(d.text) || !strings.EqualFold(d.text[d.at:end], word) || end < len(d.text) && isWordByte(d.text[end]) {
		return false
	}
	d.at = end
	return true
}

func (d *dot) block() {
	if !d.take('{') {
		d.expected("{")
	}
	start := d.at - 1
	if d.depth++; d.depth > maxDepth {
		d.failAt(start, "%w", errTooDeep)
	}
	for d.err == nil && !d.take('}') {
		switch {
		case d.peek() == 0:
			d.unclosed(start, "{")
		case d.take(';'):
		case d.keyword("node") || d.keyword("edge") || d.keyword("graph"):
			d.attributes()
		default:
			d.statement()
		}
		if d.depth == 1 {
			d.named = d.named[:0]
		}
	}
	d.depth--
}

// statement reads a chain of links, or a declaration of nodes, which is a chain of one.
func (d *dot) statement() {
	first := len(d.named)
	listed := d.operand()
	for d.arrow() {
		second, at := d.dropRepeats(first), d.at
		d.operand()
		d.joinAll(d.named[first:second], d.named[second:d.dropRepeats(second)], at)
		first, listed = second, false
	}
	if a := d.attributes(); listed {
		for _, node := range d.named[first:] {
			d.describe(node, &a)
		}
	}
}

// dropRepeats leaves each node once in the stack above this height, and returns the new height.
func (d *dot) dropRepeats(height int) int {
	slices.Sort(d.named[height:])
	d.named = d.named[:height+len(slices.Compact(d.named[height:]))]
	return len(d.named)
}

func (d *dot) arrow() bool {
	if d.peek() != '-' || !strings.HasPrefix(d.text[d.at:], "--") && !strings.HasPrefix(d.text[d.at:], "->") {
		return false
	}
	d.at += 2
	return true
}

func (d *dot) joinAll(from, to []int32, at int) {
	if d.implied += max(len(from)*len(to)-1, 0); d.implied > maxImplied {
		d.failAt(at, "the links between sets of nodes come to more than the limit of %d", maxImplied)
		return
	}
	for _, a := range from {
		for _, b := range to {
			d.Links = append(d.Links, [2]int32{a, b})
		}
	}
}

// operand reads a subgraph, a setting such as rankdir=LR, or a list of nodes, and reports
// whether it was the last.
func (d *dot) operand() bool {
	if d.keyword("subgraph") && d.peek() != '{' {
		d.id()
		if d.peek() != '{' {
			return false
		}
	}
	if d.peek() == '{' {
		d.block()
		return false
	}
	for more := true; more; more = d.take(',') {
		name := d.id()
		if d.take('=') {
			d.id()
			return false
		}
		for d.take(':') { // A port, or a point of the compass.
			d.id()
		}
		d.named = append(d.named, d.node(name))
	}
	return true
}

func (d *dot) attributes() attributes {
	a := newAttributes()
	for d.take('[') {
		for start := d.at - 1; d.err == nil && !d.take(']'); {
			if d.peek() == 0 || d.peek() == '}' {
				d.unclosed(start, "[")
			} else if !d.take(',') && !d.take(';') {
				d.attribute(&a)
			}
		}
	}
	return a
}

var (
	htmlTag      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })
	labelEscapes = strings.NewReplacer(`\\`, `\`, `\n`, " ", `\l`, " ", `\r`, " ", `\N`, "")
)

func (d *dot) attribute(a *attributes) {
	key := strings.ToLower(d.id())
	if !d.take('=') {
		return
	}
	markup := d.peek() == '<'
	value := d.id()
	if key == "label" && markup {
		value = strings.Join(strings.Fields(html.UnescapeString(htmlTag().ReplaceAllString(value, " "))), " ")
	} else if key == "label" && strings.Contains(value, `\`) {
		value = labelEscapes.Replace(value)
	}
	a.set(key, value)
}

// id reads a name: a word, a number, HTML in angle brackets, or strings joined by +.
func (d *dot) id() string {
	switch d.peek() {
	case '<':
		return d.markup()
	case '"':
		parts := append(make([]string, 0, 1), d.quoted())
		for d.take('+') {
			parts = append(parts, d.quoted())
		}
		return strings.Join(parts, "")
	}
	// Graphviz would warn, and split 10.0.0.1 or sw-1 into two nodes. Nobody means that.
	start, text := d.at, d.text
	for d.at < len(text) && (isWordByte(text[d.at]) || text[d.at] == '-' && d.at+1 < len(text) && (isDigit(text[d.at+1]) || text[d.at+1] == '.')) {
		d.at++
	}
	if d.at == start {
		d.expected("a name (in quotes if it has more than letters, digits and _)")
		return ""
	}
	return text[start:d.at]
}

var stringEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

func (d *dot) quoted() string {
	if !d.take('"') {
		d.expected("a string")
	}
	start := d.at
	for escaped := false; d.at < len(d.text); d.at++ {
		switch d.text[d.at] {
		case '\\':
			d.at, escaped = d.at+1, true
		case '"':
			if d.at++; escaped {
				return stringEscapes.Replace(d.text[start : d.at-1])
			}
			return d.text[start : d.at-1]
		}
	}
	d.unclosed(start-1, "string")
	return ""
}

func (d *dot) markup() string {
	start := d.at
	for depth := 0; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; c == '<' {
			depth++
		} else if c == '>' {
			if depth--; depth == 0 {
				d.at++
				return d.text[start+1 : d.at-1]
			}
		}
	}
	d.unclosed(start, "<")
	return ""
}
