// Package graphfile reads and writes the file formats in which people keep networks. It
// takes from a file the nodes, their labels and positions, and the links, and skips the rest.
package graphfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxDepth is how deeply the lists, elements or subgraphs of a file may nest.
const maxDepth = 200

var errTooDeep = fmt.Errorf("the nesting is deeper than the limit of %d", maxDepth)

// Point is a place in a drawing, with Y pointing up.
type Point struct{ X, Y float64 }

// Known reports whether both coordinates are there.
func (p Point) Known() bool { return !math.IsNaN(p.X) && !math.IsNaN(p.Y) }

func nowhere() Point { return Point{math.NaN(), math.NaN()} }

// Graph is what a file holds. Labels and Positions are nil, or as long as Names.
type Graph struct {
	Names, Labels []string
	Positions     []Point
	// Links is as in the file, with any loops and repeats.
	Links [][2]int32
}

// atLine says where in the file an error lies.
func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

func errorAt(line int, format string, args ...any) error {
	return atLine(line, fmt.Errorf(format, args...))
}

// lineOf returns the number of the line in which an offset lies.
func lineOf(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// excerpt quotes a user's text for an error, cut short if it is long.
func excerpt(text string) string {
	if len(text) > 60 {
		text = strings.ToValidUTF8(text[:57], "") + "..."
	}
	return strconv.Quote(text)
}

// builder numbers a file's nodes in the order in which they first appear.
type builder struct {
	Graph
	numbers map[string]int32
	// small is a shortcut past numbers for the usual names, whole numbers. It holds the
	// node's number plus one.
	small []int32
}

// newBuilder returns a builder for a file of this many bytes.
func newBuilder(size int) *builder {
	return &builder{numbers: map[string]int32{}, small: make([]int32, min(size/4, 1<<24))}
}

// node returns the number of the node with this name, adding it if it is new.
func (b *builder) node(name string) int32 {
	next := int32(len(b.Names))
	if i := plainNumber(name); i >= 0 && i < len(b.small) {
		if b.small[i] > 0 {
			return b.small[i] - 1
		}
		b.small[i] = next + 1
	} else if number, ok := b.numbers[name]; ok {
		return number
	} else {
		b.numbers[name] = next
	}
	b.Names = append(b.Names, name)
	return next
}

// plainNumber returns the value of up to nine digits without a leading zero, or else -1.
func plainNumber(text string) int {
	if text == "" || len(text) > 9 || text[0] == '0' && len(text) > 1 {
		return -1
	}
	value := 0
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return -1
		}
		value = value*10 + int(text[i]-'0')
	}
	return value
}

func (b *builder) link(from, to string) {
	b.Links = append(b.Links, [2]int32{b.node(from), b.node(to)})
}

// describe records what a node's attributes say of it.
func (b *builder) describe(node int32, a *attributes) {
	if label := a.text(); label != "" {
		b.Labels = padded(b.Labels, len(b.Names), "")
		b.Labels[node] = label
	}
	if p := a.position(); p.Known() {
		b.Positions = padded(b.Positions, len(b.Names), nowhere())
		b.Positions[node] = p
	}
}

func padded[T any](values []T, length int, filler T) []T {
	for len(values) < length {
		values = append(values, filler)
	}
	return values
}

// finish completes the graph that was read from text.
func (b *builder) finish(text string) (*Graph, error) {
	if len(b.Names) == 0 {
		return nil, errNoNodes
	}
	for _, name := range b.Names {
		if !utf8.ValidString(name) {
			return nil, errorAt(lineOf(text, strings.Index(text, name)), "the name %q is not UTF-8; save the file in that encoding", name)
		}
	}
	b.dropIdleLabels()
	if b.Positions != nil {
		b.Positions = padded(b.Positions, len(b.Names), nowhere())
	}
	g := b.Graph
	g.Names, g.Labels = detached(g.Names), detached(g.Labels)
	return &g, nil
}

// dropIdleLabels forgets the labels that only repeat a name.
func (b *builder) dropIdleLabels() {
	left := false
	for node, label := range b.Labels {
		if label == strings.TrimSpace(b.Names[node]) {
			b.Labels[node] = ""
		}
		left = left || b.Labels[node] != ""
	}
	if left {
		b.Labels = padded(b.Labels, len(b.Names), "")
	} else {
		b.Labels = nil
	}
}

// detached moves strings to memory of their own, so that they do not keep a file's text alive.
func detached(texts []string) []string {
	all := strings.Join(texts, "")
	for i, text := range texts {
		texts[i], all = all[:len(text)], all[len(text):]
	}
	return texts
}
