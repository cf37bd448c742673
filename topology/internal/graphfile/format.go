package graphfile

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Format is a file format, named by its usual extension.
type Format string

// The formats.
const (
	GraphML  Format = "graphml"
	GML      Format = "gml"
	DOT      Format = "dot"
	JSON     Format = "json"
	CSV      Format = "csv"
	EdgeList Format = "edgelist"
)

// Named returns the format with this name or extension, or "" if there is none.
func Named(name string) Format {
	switch name = strings.ToLower(strings.TrimPrefix(name, ".")); Format(name) {
	case GraphML, GML, DOT, JSON, CSV, EdgeList:
		return Format(name)
	case "xml":
		return GraphML
	case "gv":
		return DOT
	case "txt", "edges":
		return EdgeList
	}
	return ""
}

// opening matches the start of a file, with one group for each of openingFormats.
var opening = sync.OnceValue(func() *regexp.Regexp {
	const gap = `(?:\s|(?:#|//)[^\n]*\n|/\*(?s:.*?)\*/)*`
	return regexp.MustCompile(`(?i)^\s*(?:` +
		`(<[?!]|<(?:\w+:)?graphml)|` +
		`(\{\s*["}]|\[\s*[{\[])|` + gap +
		`((?:strict\s+)?(?:di)?graph\b` + gap + `(?:"[^"]*"|[^\s{\[",;]*)` + gap + `\{)|` + gap +
		`((?:\w+[ \t]+(?:"[^"]*"|[\d.]+)` + gap + `)*graph\s*\[))`)
})

var openingFormats = [...]Format{GraphML, JSON, DOT, GML}

// detect trusts the contents before the extension, for .gml files that hold GraphML and
// .txt files that hold anything are common. A broken file goes to its extension's reader,
// which can say what is wrong.
func detect(name, text string) Format {
	if groups := opening().FindStringSubmatch(text[:min(len(text), 1<<14)]); groups != nil {
		for i, format := range openingFormats {
			if groups[i+1] != "" {
				return format
			}
		}
	}
	if format := Named(filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))); format != "" {
		return format
	}
	return EdgeList
}
