package catalogue_test

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/internal/testenv"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

func TestEveryEntryElectsOverRealLinks(t *testing.T) {
	networks := map[topology.Kind][]string{
		topology.Ring:      {"ring:1", "ring:2", "ring:9"},
		topology.Tree:      {"line:1", "tree:9"},
		topology.Complete:  {"complete:2", "complete:6"},
		topology.Chordal:   {"chordal:8"},
		topology.Hypercube: {"hypercube:3"},
		topology.Torus:     {"torus:3x3"},
		topology.General:   {"ring:1", "ring:2", "random:9,14"},
	}
	for _, entry := range catalogue.All() {
		t.Run(entry.Name, func(t *testing.T) {
			if len(networks[entry.Network]) == 0 {
				t.Fatalf("no network of the kind %s is listed", entry.Network)
			}
			for _, text := range networks[entry.Network] {
				for _, initiators := range []string{"all", "one"} {
					electAsSimulated(t, catalogue.Spec{Algorithm: entry.Name, Topology: text, Initiators: initiators, Seed: 5})
				}
			}
		})
	}
}

func TestEchoElectsOnARealNetwork(t *testing.T) {
	file := filepath.Join(testenv.Topologies(t), "Cogentco.graphml")
	if report := electAsSimulated(t, catalogue.Spec{Algorithm: "echo", Topology: file}); report.Nodes != 197 || len(report.Tree) != 196 {
		t.Errorf("%d nodes and a tree of %d links", report.Nodes, len(report.Tree))
	}
}

// fixedCounts lists the algorithms whose counts do not depend on the schedule when every
// node starts by itself.
var fixedCounts = map[string]bool{
	"lelann": true, "chang-roberts": true, "franklin": true, "peterson": true, "saturation": true, "lamport": true,
}

// electAsSimulated holds a real run to the algorithm's promises, and to the simulator's result.
func electAsSimulated(t *testing.T, spec catalogue.Spec) catalogue.Report {
	t.Helper()
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{ReadFiles: true})
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	got, err := run.Elect(t.Context(), network.Options{})
	if err != nil || got.Leader == nil {
		t.Fatalf("%+v: no leader: %v", spec, err)
	}
	run.Options.Schedule = sim.Unit
	want, err := run.Simulate(t.Context())
	if err != nil {
		t.Fatalf("%+v, simulated: %v", spec, err)
	}
	if len(got.Tree) != len(want.Tree) || !reflect.DeepEqual(got.Inputs, want.Inputs) || (len(got.Stages) == 0) != (len(want.Stages) == 0) {
		t.Errorf("%+v: the by-products differ:\n%+v\n%+v", spec, got, want)
	}
	sameCounts := got.Messages == want.Messages && got.Announcements == want.Announcements && reflect.DeepEqual(got.Stages, want.Stages)
	if fixedCounts[spec.Algorithm] && spec.Initiators == "all" && !sameCounts {
		t.Errorf("%+v: the counts differ:\n%+v\n%+v", spec, got, want)
	}
	return got
}
