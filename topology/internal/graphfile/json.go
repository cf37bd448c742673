package graphfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// nodeLink reads the JSON that NetworkX writes, by node_link_data, adjacency_data or
// cytoscape_data, and that of D3. The first error stays, and ends every loop.
type nodeLink struct {
	text    string
	decoder *jsontext.Decoder
	err     error
	// Links may come before the nodes, and may give their ends as places in the list of
	// nodes, so ends are numbered apart until the whole file is known.
	nodes, ends roll
	listed      []int32 // the node at each place in the list
	// numberIDs and otherEnds tell whether any id is a number, and any end is not.
	numberIDs, otherEnds bool
	adjacency            []neighbours
	hasLinks             bool
}

// neighbours is one entry of the list "adjacency".
type neighbours struct {
	ids    []string
	offset int
}

func readJSON(b *builder, text string) error {
	text = withoutNaN(text)
	j := &nodeLink{text: text, nodes: rollByOffset(b, text), ends: rollByOffset(newBuilder(len(text)), text)}
	j.decoder = jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if j.decoder.PeekKind() == '[' {
		j.section("links")
	} else {
		j.object(j.section)
	}
	if rest := strings.TrimLeft(text[j.offset():], " \t\n"); rest != "" {
		j.failAt(len(text)-len(rest), "more follows after the end of the JSON")
	}
	switch {
	case j.err != nil:
		return j.err
	case !j.hasLinks && len(j.listed) != 1:
		return errors.New(`the JSON has no list named "links", "edges" or "adjacency"`)
	}
	return j.resolve()
}

// withoutNaN turns NaN and Infinity, which Python writes although JSON has neither, into null.
func withoutNaN(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`).ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return "null"
	})
}

func (j *nodeLink) offset() int { return int(j.decoder.InputOffset()) }

func (j *nodeLink) failAt(offset int, format string, args ...any) {
	if j.err == nil {
		j.err = errorAt(lineOf(j.text, offset), format, args...)
	}
}

func (j *nodeLink) check(err error) {
	if err == nil {
		return
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		j.failAt(int(syntax.ByteOffset), "%w", syntax.Err)
	}
	j.failAt(len(strings.TrimRight(j.text, " \t\n")), "the JSON ends too early")
}

// within reads an object or a list, and calls item while something is left in it.
func (j *nodeLink) within(opening, closing jsontext.Kind, what string, item func()) {
	token, err := j.decoder.ReadToken()
	if j.check(err); token.Kind() != opening {
		j.failAt(j.offset(), "expected %s", what)
	} else if j.decoder.StackDepth() > maxDepth {
		j.failAt(j.offset(), "%w", errTooDeep)
	}
	for j.err == nil && j.decoder.PeekKind() != closing {
		item()
	}
	_, err = j.decoder.ReadToken()
	j.check(err)
}

func (j *nodeLink) list(item func()) { j.within('[', ']', "a list", item) }

// object has member read the value of each key, which it is given in lower case.
func (j *nodeLink) object(member func(key string)) {
	j.within('{', '}', "an object", func() {
		key, _ := j.value()
		member(strings.ToLower(key))
	})
}

// value reads any value as text, with null as none. A list stays JSON, for NetworkX writes
// the nodes of a grid as pairs.
func (j *nodeLink) value() (text string, number bool) {
	value, err := j.decoder.ReadValue()
	if j.check(err); err != nil {
		return "", false
	}
	switch text = j.text[j.offset()-len(value) : j.offset()]; value.Kind() {
	case 'n':
		return "", false
	case '0':
		return strings.TrimSuffix(text, ".0"), true
	case '"':
		if !strings.Contains(text, `\`) {
			return text[1 : len(text)-1], false
		}
		unquoted, _ := jsontext.AppendUnquote(nil, text) // It fails only by replacing bad UTF-8.
		return string(unquoted), false
	case '[':
		return strings.Join(strings.Fields(text), ""), false
	}
	return text, false
}

func (j *nodeLink) section(key string) {
	switch kind := j.decoder.PeekKind(); {
	case key == "elements" && kind == '{':
		j.object(j.section)
	case key == "nodes" && kind != '0':
		j.list(j.readNode)
	case (key == "links" || key == "edges") && kind != '0':
		j.hasLinks = true
		j.list(j.readLink)
	case key == "adjacency":
		j.hasLinks = true
		j.list(j.readNeighbours)
	default:
		j.check(j.decoder.SkipValue())
	}
}

// fields is object, but looks through the wrapper "data" of Cytoscape.
func (j *nodeLink) fields(member func(key string)) {
	j.object(func(key string) {
		if key == "data" && j.decoder.PeekKind() == '{' {
			j.object(func(key string) { member("data." + key) })
		} else {
			member(key)
		}
	})
}

// identity reads a node, which is its id or an object with attributes.
func (j *nodeLink) identity(a *attributes) (id string, number bool) {
	if j.decoder.PeekKind() != '{' {
		return j.value()
	}
	name := ""
	j.fields(func(key string) {
		value, isNumber := j.value()
		if a.set(strings.TrimPrefix(key, "data."), value); key == "id" || key == "data.id" && id == "" {
			id, number = value, isNumber
		} else if key == "name" {
			name = value
		}
	})
	if id == "" {
		return name, false
	}
	return id, number
}

func (j *nodeLink) readNode() {
	a := newAttributes()
	id, number := j.identity(&a)
	if j.numberIDs = j.numberIDs || number; id == "" {
		id = strconv.Itoa(len(j.listed))
	}
	node := j.nodes.declare(id)
	j.listed = append(j.listed, node)
	if err := j.nodes.define(node, &a, j.offset()); j.err == nil {
		j.err = err
	}
}

func (j *nodeLink) end() string {
	a := newAttributes()
	id, number := j.identity(&a)
	j.otherEnds = j.otherEnds || !number
	return id
}

func (j *nodeLink) readLink() {
	var ends [2]string
	if j.decoder.PeekKind() == '[' {
		place := 0
		j.list(func() {
			if place++; place <= len(ends) {
				ends[place-1] = j.end()
			} else {
				j.value()
			}
		})
	} else {
		j.fields(func(key string) {
			if side, rank := endKey(key); rank == 1 || rank == 2 && ends[side] == "" {
				ends[side] = j.end()
			} else {
				j.value()
			}
		})
	}
	if ends[0] == "" || ends[1] == "" {
		j.failAt(j.offset(), "a link needs both a source and a target")
	}
	j.ends.join(ends[0], ends[1], j.offset())
}

// endKey says which end a key gives, with rank 1 for NetworkX's own keys, 2 for those of
// other programs, and 0 for none.
func endKey(key string) (side, rank int) {
	i := slices.Index([]string{"source", "target", "from", "to", "src", "dst", "data.source", "data.target"}, key)
	if i < 0 {
		return 0, 0
	}
	return i % 2, min(i/2+1, 2)
}

func (j *nodeLink) readNeighbours() {
	var ids []string
	j.list(func() { ids = append(ids, j.end()) })
	j.adjacency = append(j.adjacency, neighbours{ids, j.offset()})
}

// resolve turns the ends into nodes.
func (j *nodeLink) resolve() error {
	if len(j.adjacency) > len(j.listed) {
		return errors.New(`the list "adjacency" is longer than the list "nodes"`)
	}
	for place, row := range j.adjacency {
		for _, neighbour := range row.ids {
			j.otherEnds = true
			j.ends.join(j.nodes.Names[j.listed[place]], neighbour, row.offset)
		}
	}
	known := int32(len(j.nodes.Names))
	nodes := make([]int32, len(j.ends.Names))
	for end, name := range j.ends.Names {
		nodes[end] = j.nodes.node(name)
	}
	if stranger := slices.Index(nodes, known); stranger >= 0 && known > 0 {
		if !j.endsArePlaces() {
			return j.ends.dangling(stranger)
		}
		j.nodes.Names = j.nodes.Names[:known]
		for end, name := range j.ends.Names {
			nodes[end] = j.listed[plainNumber(name)]
		}
	}
	for i, link := range j.ends.Links {
		j.ends.Links[i] = [2]int32{nodes[link[0]], nodes[link[1]]}
	}
	j.nodes.Links = j.ends.Links
	return nil
}

// endsArePlaces reports whether the ends are places in the list of nodes, as D3 and NetworkX 1
// have them. Where the ids are numbers too, a slip could pass for that, so every place must
// be in use.
func (j *nodeLink) endsArePlaces() bool {
	outside := func(name string) bool { return plainNumber(name) < 0 || plainNumber(name) >= len(j.listed) }
	return !j.otherEnds && !slices.ContainsFunc(j.ends.Names, outside) && (!j.numberIDs || len(j.ends.Names) == len(j.listed))
}
