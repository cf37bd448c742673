package catalogue_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readNetwork(t testing.TB, links string) *topology.Network {
	t.Helper()
	network, err := topology.Read("links.txt", []byte(links), topology.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		spec     catalogue.Spec
		want     string
		waivable bool
	}{
		{catalogue.Spec{Algorithm: "franklin", Topology: "star:5"}, "only on rings, and star:5 is not one; saturation fits", true},
		{catalogue.Spec{Algorithm: "alternate", Topology: "ring:64", Unoriented: true}, "not oriented as one; franklin", true},
		{catalogue.Spec{Algorithm: "lamport", Topology: "complete:4", Schedule: sim.Unordered}, "needs FIFO links", true},
		{catalogue.Spec{Algorithm: "echo", Topology: "ring:4", IDs: "1,2,1,3"}, "1 is repeated; only itai-rodeh and least-rotation", true},
		{catalogue.Spec{Topology: "star:3", IDs: "1,1,2"}, "no algorithm fits star:3", false},
		{catalogue.Spec{Algorithm: "bully", Topology: "ring:4"}, `no algorithm "bully"`, false},
		{catalogue.Spec{}, "no network is given", false},
		{catalogue.Spec{Topology: "ring:4", Winner: "largest"}, "neither min nor max", false},
		{catalogue.Spec{Topology: "ring:4", IDs: "sorted"}, "none of random, ascending", false},
		{catalogue.Spec{Topology: "ring:4", IDs: "1,2,3"}, "3 IDs for 4 nodes", false},
		{catalogue.Spec{Topology: "ring:4", Initiators: "0,4"}, `initiator "4" is no node`, false},
		{catalogue.Spec{Topology: "ring:99999999999"}, "from 1 to 134217728 nodes", false},
		{catalogue.Spec{Algorithm: "lelann", Topology: "ring:100000"}, "the limit is 1.0 GiB", false},
		{catalogue.Spec{Algorithm: "lamport", Topology: "complete:100000"}, "the limit is 1.0 GiB", false},
		{catalogue.Spec{Algorithm: "multi-flooding", Topology: "complete:100000000"}, "the limit is 1.0 GiB", false},
		{catalogue.Spec{Topology: "random:100000000,200000000"}, "the limit is 1.0 GiB", false},
	} {
		_, err := catalogue.Prepare(t.Context(), c.spec, catalogue.Conditions{Memory: 1 << 30})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.spec, err, c.want)
		}
		if _, err := catalogue.Prepare(t.Context(), c.spec, catalogue.Conditions{Memory: 1 << 30, Waive: true}); (err == nil) != c.waivable {
			t.Errorf("%+v with its assumptions waived: got %v", c.spec, err)
		}
	}
}

func TestFilesAreReadOnlyWhereAllowed(t *testing.T) {
	for _, spec := range []catalogue.Spec{
		{Topology: writeFile(t, "links.txt", "a b\nb c\n")},
		{Topology: "ring:3", IDs: "@" + writeFile(t, "ids.txt", "3\n1\n2\n")},
	} {
		for _, allowed := range []bool{false, true} {
			if _, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{ReadFiles: allowed}); (err == nil) != allowed {
				t.Errorf("%+v, files allowed: %v: got %v", spec, allowed, err)
			}
		}
	}
}

func TestAuto(t *testing.T) {
	for _, c := range []struct {
		spec        catalogue.Spec
		links, want string
	}{
		{spec: catalogue.Spec{Topology: "ring:64"}, want: "alternate"},
		{spec: catalogue.Spec{Topology: "ring:1024"}, want: "higham-przytycka"},
		{spec: catalogue.Spec{Topology: "ring:1024", Winner: "max"}, want: "alternate"},
		{spec: catalogue.Spec{Topology: "ring:1024", Schedule: sim.Unordered}, want: "alternate"},
		{spec: catalogue.Spec{Topology: "ring:64", Unoriented: true, Schedule: sim.Unordered}, want: "franklin"},
		{spec: catalogue.Spec{Topology: "ring:4", IDs: "1 2 1 2"}, want: "itai-rodeh"},
		{spec: catalogue.Spec{Topology: "star:9"}, want: "saturation"},
		{spec: catalogue.Spec{Topology: "complete:100000"}, want: "complete"},
		{spec: catalogue.Spec{Topology: "complete:64", Unoriented: true}, want: "complete-unoriented"},
		{spec: catalogue.Spec{Topology: "chordal:64"}, want: "chordal"},
		{spec: catalogue.Spec{Topology: "hypercube:6"}, want: "hypercube"},
		{spec: catalogue.Spec{Topology: "hypercube:6", Unoriented: true}, want: "hypercube-unoriented"},
		{spec: catalogue.Spec{Topology: "torus:8x8"}, want: "torus"},
		{spec: catalogue.Spec{Topology: "torus:8x8", Unoriented: true}, want: "torus-unoriented"},
		{spec: catalogue.Spec{Topology: "random:1000,8000"}, want: "ghs"},
		{links: "a c\nb d\nc b\nd a\n", want: "chang-roberts"},
		{links: "a b\na c\nc d\n", want: "saturation"},
		{links: "a b\na c\na d\nb c\nb d\nc d\n", want: "complete"},
	} {
		var conditions catalogue.Conditions
		if c.links != "" {
			conditions.Network = readNetwork(t, c.links)
		}
		if run, err := catalogue.Prepare(t.Context(), c.spec, conditions); err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if run.Spec.Algorithm != c.want {
			t.Errorf("%+v: got %s", c, run.Spec.Algorithm)
		}
	}
}

func TestOrdersWhenTheLargestWins(t *testing.T) {
	for ids, want := range map[string]int64{"ascending": 19, "best": 19, "descending": 55, "worst": 55} {
		got := simulate(t, catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:10", IDs: ids, Winner: "MAX"})
		if got.Messages != want || got.Announcements != 10 || *got.Leader != 10 {
			t.Errorf("%s: got %+v, want ID 10 after %d+10 messages", ids, got, want)
		}
	}
}

func TestIDFilesAsPeopleSaveThem(t *testing.T) {
	read := func(text string) (*catalogue.Run, error) {
		spec := catalogue.Spec{Topology: "ring:3", IDs: "@" + writeFile(t, "ids.csv", text)}
		return catalogue.Prepare(t.Context(), spec, catalogue.Conditions{ReadFiles: true})
	}
	for _, text := range []string{
		"30,-1,0", "30; -1; 0;\n", "30\t-1\t0", "[30, -1, 0]", "30\r\n-1\r\n\r\n0\r\n", "30\r-1\r0", "\ufeffid\n30\n-1\n0\n",
		"IDs of 3 March\n\n\"ID\"\n\"30\"\n\"-1\"\n\"0\"\n", "# three\n30.0 # first\n-1.00\n+0\n", "\xff\xfe3\x000\x00 \x00-\x001\x00 \x000\x00",
	} {
		if run, err := read(text); err != nil || !slices.Equal(run.Setup.IDs, []protocol.ID{30, -1, 0}) {
			t.Errorf("%q: got %+v, %v", text, run, err)
		}
	}
	for text, want := range map[string]string{
		"":                          "0 IDs for 3 nodes",
		"1\n2\nthree\n":             `line 3: "three" is no whole number`,
		"1,a\n2,b\n3,c\n":           "without other columns",
		"1,2,x":                     `"x" is no whole number`,
		"1.5\n2\n3\n":               `line 1: "1.5" is no whole number`,
		"1\n2\n3.000\n":             `"3.000" is no whole number`,
		"1\n2\n3,000\n":             "4 IDs for 3 nodes",
		"1 2 9007199254740992":      "within ±9007199254740991",
		strings.Repeat("1 ", 1<<20): "longer than the limit",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzIDList(f *testing.F) {
	for _, text := range []string{"3,1,2", "id\r\n1.0\r\n-2\r\n3 # last", "[1, 1, 1]", "@ids", "worst"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec := catalogue.Spec{Algorithm: "least-rotation", Topology: "ring:3", IDs: text}
		run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Memory: 1 << 20})
		if err != nil {
			return
		}
		spec.IDs = fmt.Sprint(run.Setup.IDs)
		if again := prepare(t, spec).Setup.IDs; len(again) != 3 || !slices.Equal(again, run.Setup.IDs) {
			t.Errorf("%v reads back as %v", run.Setup.IDs, again)
		}
	})
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		algorithm, network string
		node               int
		messages           int64
		want               election.Property
	}{
		{"chang-roberts", "ring:9", 0, 45, ""},
		{"chang-roberts", "ring:9", 0, 46, election.OverBound},
		{"chang-roberts", "ring:9", 1, 45, election.WrongWinner},
		{"lamport", "complete:9", 1, 0, ""},
		{"lamport", "complete:9", 2, 0, election.WrongWinner},
		{"torus", "torus:3x3", 2, 0, ""},
		{"torus", "torus:3x3", 0, 0, election.WrongWinner},
		{"franklin-overtake", "ring:9", 5, 0, ""},
	} {
		run := prepare(t, catalogue.Spec{Algorithm: c.algorithm, Topology: c.network, IDs: "ascending", Initiators: "1, 2"})
		var got election.Property
		if v := run.Report(election.Result{LeaderNode: c.node, Leader: run.Setup.ID(c.node), Messages: c.messages}, nil).Violation; v != nil {
			got = v.Property
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
