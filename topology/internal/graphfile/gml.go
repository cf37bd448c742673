package graphfile

import (
	"html"
	"slices"
	"strings"
)

// gml reads the first graph of a GML file, which is lists of keys and values.
type gml struct {
	scanner
	roll
	depth int
	// names holds each node's attribute "name": GML's ids are numbers, so that is where
	// igraph, and our own writer, keep a node's real name.
	names  []string
	groups []int32
}

func readGML(b *builder, text string) error {
	g := &gml{scanner: scanner{text: text}, roll: rollByOffset(b, text)}
	found := false
	for g.peek() != 0 {
		if g.key() == "graph" && g.peek() == '[' && !found {
			found = true
			g.list(g.graphEntry)
		} else {
			g.value()
		}
	}
	if !found {
		g.expected("graph [")
	}
	if g.err != nil {
		return g.err
	}
	if err := g.checkEnds(); err != nil {
		return err
	}
	g.adoptNames()
	g.dropFrames(g.groups)
	return nil
}

func (g *gml) word() string {
	start := g.at
	for g.at < len(g.text) && g.text[g.at] > ' ' && g.text[g.at] != '[' && g.text[g.at] != ']' && g.text[g.at] != '"' {
		g.at++
	}
	return g.text[start:g.at]
}

// key returns the next key in lower case.
func (g *gml) key() string {
	if c := g.peek(); c < 'A' || c == '[' || c == ']' {
		g.expected("a key")
	}
	return strings.ToLower(g.word())
}

// value returns the next number or string, or skips a list.
func (g *gml) value() string {
	switch g.peek() {
	case '"':
		return html.UnescapeString(g.through(1, `"`, "string"))
	case '[':
		g.list(func(string) { g.value() })
	case ']', 0:
		g.expected("a value")
	default:
		return g.word()
	}
	return ""
}

// list reads a list, and has entry read the value of each key.
func (g *gml) list(entry func(key string)) {
	if !g.take('[') {
		g.expected("[")
	}
	start := g.at - 1
	if g.depth++; g.depth > maxDepth {
		g.failAt(start, "%w", errTooDeep)
	}
	for g.err == nil && !g.take(']') {
		if g.peek() == 0 {
			g.unclosed(start, "list")
		}
		entry(g.key())
	}
	g.depth--
}

func (g *gml) graphEntry(key string) {
	switch key {
	case "node":
		g.readNode()
	case "edge":
		g.readEdge()
	default:
		g.value()
	}
}

func (g *gml) readEdge() {
	start, source, target := g.at, "", ""
	g.list(func(key string) {
		switch value := g.value(); key {
		case "source":
			source = value
		case "target":
			target = value
		}
	})
	if source == "" || target == "" {
		g.failAt(start, "an edge needs both a source and a target")
	}
	g.join(source, target, start)
}

func (g *gml) readNode() {
	start, id, name, group, a := g.at, "", "", false, newAttributes()
	var pos []string
	g.list(func(key string) {
		if key == "graphics" && g.peek() == '[' { // A drawing's y points down.
			g.list(func(key string) { g.drawn(key, &a) })
			return
		}
		value := g.value()
		switch a.set(key, value); key {
		case "id":
			id = value
		case "name":
			name = value
		case "isgroup":
			group = value == "1"
		case "pos": // NetworkX writes a pair as the same key twice.
			pos = append(pos, value)
		}
	})
	if a.set("pos", strings.Join(pos, " ")); id == "" {
		g.failAt(start, "a node has no id")
	}
	node := g.declare(id)
	if err := g.define(node, &a, start); err != nil && g.err == nil {
		g.err, g.at = err, len(g.text)
	}
	if name != "" {
		g.names = padded(g.names, len(g.Names), "")
		g.names[node] = name
	}
	if group {
		g.groups = append(g.groups, node)
	}
}

func (g *gml) drawn(key string, a *attributes) {
	switch value := g.value(); key {
	case "x":
		a.plane.X = coordinate(value)
	case "y":
		a.plane.Y = -coordinate(value)
	}
}

// adoptNames puts the names in place of the ids, if every node has one of its own.
func (g *gml) adoptNames() {
	if len(g.names) != len(g.Names) || slices.Contains(g.names, "") {
		return
	}
	distinct := newBuilder(len(g.text))
	for node, name := range g.names {
		if int(distinct.node(name)) != node {
			return
		}
	}
	g.Names = g.names
}
