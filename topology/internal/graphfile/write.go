package graphfile

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"
)

// Source is a network to write. Labels and Positions may be nil.
type Source struct {
	Nodes     int
	Name      func(node int) string
	Labels    []string
	Positions []Point
	Links     iter.Seq[[2]int32]
	// Lone reports whether a node has no link to another.
	Lone func(node int) bool
}

func (s *Source) label(node int) string {
	if s.Labels == nil {
		return ""
	}
	// No format but JSON has a way to write most control characters.
	return strings.Map(func(r rune) rune {
		if unwritable(r) {
			return ' '
		}
		return r
	}, s.Labels[node])
}

func (s *Source) position(node int) (x, y string, known bool) {
	if s.Positions == nil || !s.Positions[node].Known() {
		return "", "", false
	}
	p := s.Positions[node]
	return strconv.FormatFloat(p.X, 'f', -1, 64), strconv.FormatFloat(p.Y, 'f', -1, 64), true
}

func unwritable(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF
}

// Write writes a network so that [Read] gives the same names and links, and except in a
// table the same labels and positions. It writes nothing if the format cannot hold a name.
func Write(w io.Writer, format Format, s *Source) error {
	for node := range s.Nodes {
		if name := s.Name(node); !holds(format, name) {
			return fmt.Errorf("%s cannot hold the name %s; json can hold any that is not empty", format, excerpt(name))
		}
	}
	out := bufio.NewWriter(w) // It keeps the first error for Flush.
	switch format {
	case GraphML:
		writeGraphML(out, s)
	case GML:
		writeGML(out, s)
	case DOT:
		writeDOT(out, s)
	case JSON:
		writeJSON(out, s)
	case CSV:
		writeTable(out, s, "source,target\n", ',')
	case EdgeList:
		writeTable(out, s, "# source target\n", ' ')
	default:
		return fmt.Errorf("there is no format %q", format)
	}
	return out.Flush()
}

func holds(format Format, name string) bool {
	switch {
	case name == "" || format == JSON:
		return name != ""
	case strings.ContainsFunc(name, unwritable):
		return false
	case format == DOT && strings.Contains(name, `\`): // A lone backslash would escape what follows it.
		return !regexp.MustCompile(`(^|[^\\])(\\\\)*\\("|\n|$)`).MatchString(name)
	case format == CSV || format == EdgeList:
		return name == strings.TrimSpace(name) && norm.NFC.IsNormalString(name) && !strings.ContainsAny(name, "\t\n")
	}
	return true
}

func writeGraphML(out *bufio.Writer, s *Source) {
	escaped := func(text string) string {
		var b strings.Builder
		_ = xml.EscapeText(&b, []byte(text)) // A Builder never fails.
		return b.String()
	}
	fmt.Fprint(out, xml.Header, `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="x" for="node" attr.name="x" attr.type="double"/>
  <key id="y" for="node" attr.name="y" attr.type="double"/>
  <graph edgedefault="undirected">
`)
	for node := range s.Nodes {
		fmt.Fprintf(out, `    <node id="%s">`, escaped(s.Name(node)))
		if label := s.label(node); label != "" {
			fmt.Fprintf(out, `<data key="label">%s</data>`, escaped(label))
		}
		if x, y, known := s.position(node); known {
			fmt.Fprintf(out, `<data key="x">%s</data><data key="y">%s</data>`, x, y)
		}
		fmt.Fprint(out, "</node>\n")
	}
	for link := range s.Links {
		fmt.Fprintf(out, "    <edge source=\"%s\" target=\"%s\"/>\n", escaped(s.Name(int(link[0]))), escaped(s.Name(int(link[1]))))
	}
	fmt.Fprint(out, "  </graph>\n</graphml>\n")
}

// gmlString quotes text in ASCII, which is all that NetworkX reads.
func gmlString(text string) string {
	quoted := []byte{'"'}
	for _, r := range text {
		if r < ' ' || r > '~' || r == '"' || r == '&' {
			quoted = fmt.Appendf(quoted, "&#%d;", r)
		} else {
			quoted = append(quoted, byte(r))
		}
	}
	return string(append(quoted, '"'))
}

func writeGML(out *bufio.Writer, s *Source) {
	fmt.Fprint(out, "graph [\n")
	for node := range s.Nodes {
		name := gmlString(s.Name(node))
		label := name
		if text := s.label(node); text != "" {
			label = gmlString(text)
		}
		fmt.Fprintf(out, "  node [ id %d name %s label %s", node, name, label)
		if x, y, known := s.position(node); known {
			fmt.Fprintf(out, " x %s y %s", x, y)
		}
		fmt.Fprint(out, " ]\n")
	}
	for link := range s.Links {
		fmt.Fprintf(out, "  edge [ source %d target %d ]\n", link[0], link[1])
	}
	fmt.Fprint(out, "]\n")
}

func writeDOT(out *bufio.Writer, s *Source) {
	quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"` }
	fmt.Fprint(out, "graph {\n")
	for node := range s.Nodes {
		fmt.Fprint(out, "  ", quoted(s.Name(node)))
		if label := s.label(node); label != "" {
			fmt.Fprintf(out, " [label=%s]", quoted(strings.ReplaceAll(label, `\`, `\\`)))
		}
		if x, y, known := s.position(node); known {
			fmt.Fprintf(out, ` [pos="%s,%s"]`, x, y)
		}
		fmt.Fprint(out, ";\n")
	}
	for link := range s.Links {
		fmt.Fprintf(out, "  %s -- %s;\n", quoted(s.Name(int(link[0]))), quoted(s.Name(int(link[1]))))
	}
	fmt.Fprint(out, "}\n")
}

func writeJSON(out *bufio.Writer, s *Source) {
	quoted := func(text string) []byte {
		b, _ := jsontext.AppendQuote(nil, text) // It fails only by replacing bad UTF-8.
		return b
	}
	fmt.Fprint(out, `{"directed": false, "multigraph": false, "graph": {}, "nodes": [`)
	comma := ""
	for node := range s.Nodes {
		fmt.Fprintf(out, "%s\n  {\"id\": %s", comma, quoted(s.Name(node)))
		if label := s.label(node); label != "" {
			fmt.Fprintf(out, `, "label": %s`, quoted(label))
		}
		if x, y, known := s.position(node); known {
			fmt.Fprintf(out, `, "pos": [%s, %s]`, x, y)
		}
		fmt.Fprint(out, "}")
		comma = ","
	}
	fmt.Fprint(out, "\n], \"edges\": [")
	comma = ""
	for link := range s.Links {
		fmt.Fprintf(out, "%s\n  {\"source\": %s, \"target\": %s}", comma, quoted(s.Name(int(link[0]))), quoted(s.Name(int(link[1]))))
		comma = ","
	}
	fmt.Fprint(out, "\n]}\n")
}

// writeTable gives a node without links a link to itself, which keeps it in the file.
func writeTable(out *bufio.Writer, s *Source, header string, separator rune) {
	fmt.Fprint(out, header)
	write := func(from, to int) {
		a, b := s.Name(from), s.Name(to)
		if a == "source" && b == "target" { // It would pass for the header again.
			a, b = b, a
		}
		fmt.Fprint(out, cellFor(a), string(separator), cellFor(b), "\n")
	}
	for link := range s.Links {
		write(int(link[0]), int(link[1]))
	}
	for node := range s.Nodes {
		if s.Lone(node) {
			write(node, node)
		}
	}
}
