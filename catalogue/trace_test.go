package catalogue_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/sim"
)

func replay(t testing.TB, file []byte) (report catalogue.Report, story []string, err error) {
	trace, err := catalogue.ReadTrace(bytes.NewReader(file))
	if err != nil {
		return report, nil, err
	}
	run, err := trace.Prepare(t.Context(), 16<<20)
	if err != nil {
		return report, nil, err
	}
	report, err = run.Replay(t.Context(), trace, func(line string) { story = append(story, line) })
	return report, story, err
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func sampleTrace(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/trace-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestASavedTraceRepeatsItsRun(t *testing.T) {
	networks := []string{
		"ring:5", "tree:6", "complete:4", "chordal:6", "hypercube:3", "torus:3x3", "random:6,9",
		"a c\nb d\nc b\nd a\n", "a b\na c\na d\nb c\nb d\nc d\n", "a b\nb c\nc a\nc d\nx y\n",
	}
	for _, entry := range catalogue.All() {
		repeated := 0
		for i, network := range networks {
			spec := catalogue.Spec{
				Algorithm: entry.Name, Topology: network, Winner: "max", Initiators: "random",
				Unoriented: !entry.Oriented && i%2 == 0, LargestComponent: true, Seed: uint64(i),
			}
			conditions := catalogue.Conditions{Memory: 1 << 30}
			if strings.Contains(network, "\n") {
				conditions.Network = readNetwork(t, network)
			}
			if !entry.FIFO {
				spec.Schedule = sim.Unordered
			}
			run, err := catalogue.Prepare(t.Context(), spec, conditions)
			if err != nil {
				continue
			}
			want, _ := run.Simulate(t.Context())
			trace, err := run.Record(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			got, story, err := replay(t, marshal(t, trace))
			if diff := cmp.Diff(want, got); err != nil || diff != "" || len(story) != len(trace.Steps) {
				t.Errorf("%+v: %d lines for %d steps: %v %s", spec, len(story), len(trace.Steps), err, diff)
			}
			repeated++
		}
		if repeated == 0 {
			t.Errorf("%s fits none of the networks", entry.Name)
		}
	}
}

func TestATraceOfVersion1Opens(t *testing.T) {
	report, story, err := replay(t, sampleTrace(t))
	if err != nil {
		t.Fatal(err)
	}
	want := `1. node "oslo" (ID 0) starts and sends Wave(id 0) to node "rome"`
	if report.LeaderName != "rome" || report.Messages != 3 || story[0] != want {
		t.Errorf("got %+v after %q", report, story)
	}
}

func TestAViolationIsRepeated(t *testing.T) {
	spec := catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:4", IDs: "1,2,1,2"}
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Waive: true})
	if err != nil {
		t.Fatal(err)
	}
	trace, err := run.Record(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	endless := run.Trace(trace.Steps[:2])
	endless.Violation = election.Violate(election.EndlessRun, "for ever")
	for _, c := range []struct {
		file any
		want election.Property
	}{
		{trace, election.TwoLeaders},
		{map[string]any{"ok": false, "violation": "in words", "trace": trace}, election.TwoLeaders},
		{endless, election.EndlessRun},
	} {
		if report, _, err := replay(t, marshal(t, c.file)); err == nil || report.Violation == nil || report.Violation.Property != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestDamagedTraces(t *testing.T) {
	sample := string(sampleTrace(t))
	for text, want := range map[string]string{
		"":                          "no complete trace",
		sample[:len(sample)/2]:      "no complete trace",
		`{"ok":true,"trace":null}`:  "holds no trace",
		`{"version":2,"steps":"?"}`: "version 2",
		`{"version":1,"run":{"topology":"testdata/oracle.json"}}`:                  "no such generator",
		`{"version":1,"run":{"topology":"ring:100000000"},"ids":[1]}`:              "1 IDs for 100000000 nodes",
		`{"version":1,"run":{"topology":"ring:1"},"ids":[1],"steps":[{"node":1}]}`: "step 1: ring:1 has no node 1",
		`{"version":1,"run":{"topology":"ring:1"},"ids":[1],"initiators":[5]}`:     "initiator 5 is no node",
		`{"version":1,"network":{"links":[[0,1]],"names":["a"]},"ids":[1,2]}`:      "2 IDs, but 1 names",
		`{"version":1,"network":{"kind":"ring","links":[[0,1]]},"ids":[1,2,3]}`:    "--largest-component",
	} {
		if _, _, err := replay(t, []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestARunTooLongToRecordIsRefused(t *testing.T) {
	spec := catalogue.Spec{Algorithm: "chang-roberts", Topology: "ring:100000", IDs: "worst"}
	run, err := catalogue.Prepare(t.Context(), spec, catalogue.Conditions{Memory: 128 << 20})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := run.Record(t.Context()); err == nil || !strings.Contains(err.Error(), "262144 that a trace can hold") {
		t.Errorf("got %v", err)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(sampleTrace(f))
	f.Add([]byte(`{"trace":{"version":1,"run":{"algorithm":"itai-rodeh","topology":"ring:1","unoriented":true,"schedule":"unordered"},` +
		`"ids":[7],"steps":[{"node":0,"port":-1,"draws":[1]},{"node":0,"port":1,"overtakes":0}]}}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if report, _, err := replay(t, file); err == nil && report.Nodes < 1 {
			t.Errorf("a trace without nodes is taken: %+v", report)
		}
	})
}
