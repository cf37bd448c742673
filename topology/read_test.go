package topology_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/topology"
)

// shape writes a network as its sorted links by name, and its nodes without links.
func shape(n *topology.Network) string {
	var parts []string
	for link := range n.EachLink {
		a, b := n.NodeName(int(link[0])), n.NodeName(int(link[1]))
		parts = append(parts, min(a, b)+"~"+max(a, b))
	}
	for node := range n.Nodes() {
		if n.Degree(node) == 0 {
			parts = append(parts, n.NodeName(node))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// details writes the labels and positions of the nodes that have any.
func details(n *topology.Network) string {
	var parts []string
	for node := range n.Nodes() {
		text := ""
		if n.Labels != nil && n.Labels[node] != "" {
			text = "=" + n.Labels[node]
		}
		if n.Positions != nil && n.Positions[node].Known() {
			text += fmt.Sprintf("@%g,%g", n.Positions[node].X+0, n.Positions[node].Y+0)
		}
		if text != "" {
			parts = append(parts, n.NodeName(node)+text)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// sample is a case of testdata/*.txt: a file, and either its network or its error.
type sample struct {
	title, name, text string
	// fields holds columns, links, details and error.
	fields map[string]string
}

// samples reads the cases. Each begins with "=== FILE-NAME title", and has lines "KEY: value"
// before a line "---" and the file.
func samples(t testing.TB, pattern string) []sample {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern+".txt"))
	var all []sample
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split(string(data), "=== ")[1:] {
			head, body, _ := strings.Cut(text, "\n---\n")
			lines := strings.Split(head, "\n")
			s := sample{text: strings.ReplaceAll(body, "⇥", "\t"), fields: map[string]string{}}
			s.name, s.title, _ = strings.Cut(lines[0], " ")
			for _, line := range lines[1:] {
				key, value, _ := strings.Cut(line, ": ")
				s.fields[key] = value
			}
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		t.Fatalf("no samples in %s", pattern)
	}
	return all
}

func packed(text string) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

// spellings returns the same text as other programs save it.
func spellings(text string) map[string][]byte {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string][]byte{
		"plain": []byte(text), "no last newline": []byte(strings.TrimSuffix(text, "\n")),
		"CRLF and a mark": []byte("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")), "CR": []byte(strings.ReplaceAll(text, "\n", "\r")),
		"UTF-16": []byte(wide), "gzip": packed(text),
	}
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t, "*") {
		for spelling, data := range spellings(s.text) {
			n, err := topology.Read(s.name, data, topology.Options{Columns: s.fields["columns"]})
			var got, want string
			if wantErr := s.fields["error"]; err != nil {
				got, want = "error: "+err.Error(), "error: "+wantErr
				if wantErr != "" && strings.HasPrefix(err.Error(), s.name+": "+wantErr) {
					continue
				}
			} else {
				got, want = shape(n)+" | "+details(n), s.fields["links"]+" | "+s.fields["details"]
			}
			if got != want {
				t.Errorf("%s %s (%s):\n got %s\nwant %v", s.name, s.title, spelling, got, s.fields)
				break
			}
		}
	}
}

func TestOtherEncodings(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.graphml", "<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='Z\xfcrich'/></graph></graphml>", "Zürich | "},
		{"a.gml", "graph [ node [ id 1 label \"Z\xfcrich\" ] ]", "1 | 1=Z\uFFFDrich"},
		{"a.csv", "from,to\nBern,Genf\nBern,Z\xfcrich\n", `a.csv: line 3: the name "Z\xfcrich" is not UTF-8; save the file in that encoding`},
		{"a.xlsx", "PK\x03\x04\x00\x00", "a.xlsx: the file is not text in UTF-8; save a workbook as CSV, and unpack an archive"},
	} {
		n, err := topology.Read(c.name, []byte(c.text), topology.Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = shape(n) + " | " + details(n)
		}
		if got != c.want {
			t.Errorf("%s gives %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	var crowd strings.Builder
	for node := range 5000 {
		fmt.Fprint(&crowd, node, " ")
	}
	large := strings.Repeat("a b\n", 1<<20)
	for _, c := range []struct{ name, text, want string }{
		{"a.txt", large, "limit of 2.0 MiB"},
		{"a.txt.gz", string(packed(large)), "limit of 2.0 MiB"},
		{"a.txt", strings.Repeat("a ", 600_000), "line 1: the line is longer"},
		{"a.gml", "graph [" + strings.Repeat(" a [", 100_000), "deeper than the limit of 200"},
		{"a.dot", "graph " + strings.Repeat("{", 100_000), "deeper than the limit of 200"},
		{"a.graphml", "<graphml>" + strings.Repeat("<a>", 100_000), "deeper than the limit of 200"},
		{"a.json", strings.Repeat(`{"elements":`, 50_000), "deeper than the limit of 200"},
		{"a.json", `{"graph":` + strings.Repeat("[", 100_000), "exceeded max depth"},
		{"a.dot", "graph { {" + crowd.String() + "} -- {" + crowd.String() + "} }", "limit of 16777216"},
	} {
		if _, err := topology.Read(c.name, []byte(c.text), topology.Options{MaxBytes: 2 << 20}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives the error %v, want %q", c.name, err, c.want)
		}
	}
}

func TestRealFiles(t *testing.T) {
	dir := testenv.Topologies(t)
	expected, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		n, err := topology.Load(filepath.Join(dir, fields[0]), topology.Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		if got, want := fmt.Sprint(n.Nodes(), n.Links(), len(n.Components())), strings.Join(fields[1:4], " "); got != want {
			t.Errorf("%s has the nodes, links and components %s, want %s", fields[0], got, want)
		}
		for _, format := range formats {
			if err := roundTrip(t, n, format); err != nil {
				t.Errorf("%s: %v", fields[0], err)
			}
		}
	}
}

// fuzz holds a reader to no panic, and whatever it reads to a round trip.
func fuzz(f *testing.F, pattern, name string) {
	for _, s := range samples(f, pattern) {
		f.Add([]byte(s.text), s.fields["columns"])
	}
	f.Fuzz(func(t *testing.T, data []byte, columns string) {
		n, err := topology.Read(name, data, topology.Options{Columns: columns, MaxBytes: 1 << 16})
		if err != nil || n.Links() > 1000 {
			return
		}
		for _, format := range formats {
			if err := roundTrip(t, n, format); err != nil && !strings.Contains(err.Error(), "cannot hold") {
				t.Fatal(err)
			}
		}
	})
}

func FuzzGraphML(f *testing.F) { fuzz(f, "graphml", "a.graphml") }
func FuzzGML(f *testing.F)     { fuzz(f, "gml", "a.gml") }
func FuzzDOT(f *testing.F)     { fuzz(f, "dot", "a.dot") }
func FuzzJSON(f *testing.F)    { fuzz(f, "json", "a.json") }
func FuzzTable(f *testing.F)   { fuzz(f, "table", "a.csv") }
