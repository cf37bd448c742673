package graphfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// graphML reads the first graph of a GraphML file, with the graphs nested in its nodes.
type graphML struct {
	roll
	decoder *xml.Decoder
	keys    map[string]string // the attribute that each key id stands for
	open    []string          // the elements that have begun and not ended
	nodes   []graphMLNode     // the nodes among them
	key     string            // the attribute whose text is being read, if any
	text    []byte
	groups  []int32
	graphs  int
}

type graphMLNode struct {
	number int32
	attributes
}

func readGraphML(b *builder, text string) error {
	g := &graphML{roll: roll{builder: b, line: func(line int) int { return line }}, keys: map[string]string{}}
	g.decoder = xml.NewDecoder(strings.NewReader(strings.TrimRight(text, " \t\n")))
	g.decoder.Entity = xml.HTMLEntity
	g.decoder.CharsetReader = declaredCharset
	for {
		token, err := g.decoder.RawToken()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errorAt(syntax.Line, "%s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			return g.finish()
		} else if err != nil {
			return atLine(g.here(), err)
		}
		if err := g.take(token); err != nil {
			return err
		}
	}
}

func declaredCharset(label string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // Its byte-order mark has been acted on.
		return r, nil
	}
	charset, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	return charset.NewDecoder().Reader(r), nil
}

func (g *graphML) here() int {
	line, _ := g.decoder.InputPos()
	return line
}

func (g *graphML) take(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		g.open = append(g.open, t.Name.Local)
		return g.begin(t)
	case xml.EndElement:
		if len(g.open) == 0 {
			return errorAt(g.here(), "</%s> closes nothing", t.Name.Local)
		} else if open := g.open[len(g.open)-1]; open != t.Name.Local {
			return errorAt(g.here(), "<%s> is closed by </%s>", open, t.Name.Local)
		}
		err := g.end(t.Name.Local)
		g.open = g.open[:len(g.open)-1]
		return err
	case xml.CharData:
		if g.key != "" {
			g.text = append(g.text, t...)
		}
	}
	return nil
}

// inside reports whether the innermost open element is a child of parent, in the first graph.
func (g *graphML) inside(parent string) bool {
	return len(g.open) > 1 && g.open[len(g.open)-2] == parent && g.graphs <= 1
}

func (g *graphML) begin(e xml.StartElement) error {
	switch name := e.Name.Local; {
	case len(g.open) > maxDepth:
		return atLine(g.here(), errTooDeep)
	case len(g.open) == 1 && name != "graphml" && name != "graph":
		return errorAt(g.here(), "the file is XML, but begins with <%s> where GraphML has <graphml>", name)
	case name == "key":
		g.keys[attr(e, "id")] = strings.ToLower(cmp.Or(attr(e, "attr.name"), attr(e, "id")))
	case name == "graph" && g.inside("graphml"):
		g.graphs++
	case name == "node" && g.inside("graph"):
		return g.beginNode(attr(e, "id"))
	case name == "edge" && g.inside("graph"):
		source, target := attr(e, "source"), attr(e, "target")
		if source == "" || target == "" {
			return errorAt(g.here(), "an <edge> needs both a source and a target")
		}
		g.join(source, target, g.here())
	case name == "hyperedge" && g.inside("graph"):
		return errorAt(g.here(), "a <hyperedge> is no link between two nodes; write it as edges")
	case len(g.nodes) > 0:
		g.beginDetail(e, &g.nodes[len(g.nodes)-1])
	}
	return nil
}

func (g *graphML) beginNode(id string) error {
	if id == "" {
		return errorAt(g.here(), "a <node> has no id")
	}
	g.nodes = append(g.nodes, graphMLNode{g.declare(id), newAttributes()})
	return nil
}

// beginDetail handles an element within a node: plain data, or the graphics of yEd.
func (g *graphML) beginDetail(e xml.StartElement, node *graphMLNode) {
	switch e.Name.Local {
	case "data":
		if key := attr(e, "key"); g.inside("node") {
			g.key, g.text = cmp.Or(g.keys[key], strings.ToLower(key)), g.text[:0]
		}
	case "NodeLabel", "Label.Text":
		g.key, g.text = "name", g.text[:0] // The first of several is the one that counts.
	case "Geometry", "RectD":
		size := func(side string) float64 { return coordinate(cmp.Or(attr(e, side), "0")) }
		node.plane = Point{size("x") + size("width")/2, -size("y") - size("height")/2}
	}
}

func (g *graphML) end(name string) (err error) {
	last := len(g.nodes) - 1
	switch {
	case last < 0:
	case name == "node" && g.inside("graph"):
		err = g.define(g.nodes[last].number, &g.nodes[last].attributes, g.here())
		if g.nodes = g.nodes[:last]; last > 0 {
			g.groups = append(g.groups, g.nodes[last-1].number)
		}
	case g.key != "":
		g.nodes[last].set(g.key, strings.TrimSpace(string(g.text)))
	}
	g.key = ""
	return err
}

func (g *graphML) finish() error {
	if len(g.open) > 0 {
		return errorAt(g.here(), "the file ends inside <%s>", g.open[len(g.open)-1])
	}
	if err := g.checkEnds(); err != nil {
		return err
	}
	g.dropFrames(g.groups)
	return nil
}

func attr(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if strings.EqualFold(a.Name.Local, name) {
			return a.Value
		}
	}
	return ""
}
