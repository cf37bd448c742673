//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/primus-election/primus/catalogue"
	"github.com/primus-election/primus/check"
	"github.com/primus-election/primus/network"
	"github.com/primus-election/primus/topology"
	"github.com/primus-election/primus/viewer"
)

// workload is an algorithm on a generated network, whose small size is nodes.
type workload struct {
	algorithm, generator string
	nodes                int
}

// The Go API and the command line get the same work, so that their rows can be compared.
var (
	simulated = []workload{{"chang-roberts", "ring", 20_000}, {"complete", "complete", 20_000}, {"ghs", "random", 5000}}
	checked   = []workload{{"peterson", "ring", 500}, {"franklin", "ring", 5}}
	elected   = workload{"echo", "random", 10}
	replayed  = workload{"franklin", "ring", 100}
)

const (
	fileNodes     = 10_000
	comparedNodes = 100
)

// elections times the packages that study elections.
func elections(s *site) error {
	ctx := context.Background()
	timeRun := func(feature string, w workload, use func(*catalogue.Run) error) {
		generator := s.network(w.generator, w.nodes)
		s.time(goAPI, feature+" "+w.algorithm, generator, whole(func(seed uint64) error {
			run, err := catalogue.Prepare(ctx, catalogue.Spec{Algorithm: w.algorithm, Topology: generator, Seed: seed}, catalogue.Conditions{})
			if err != nil {
				return err
			}
			return use(run)
		}))
	}
	for _, format := range strings.Split(topology.Formats, ", ") {
		s.time(goAPI, "read "+format, s.count(fileNodes, "nodes"), reading(s.network("random", fileNodes), topology.Format(format)))
	}
	for _, w := range simulated {
		timeRun("simulate", w, func(run *catalogue.Run) error { return only(run.Simulate(ctx)) })
	}
	for _, w := range checked {
		timeRun("check", w, func(run *catalogue.Run) error { return only(run.Check(ctx, check.Options{})) })
	}
	timeRun("elect", elected, func(run *catalogue.Run) error { return only(run.Elect(ctx, network.Options{})) })
	timeRun("write a replay of", replayed, func(run *catalogue.Run) error { return viewer.WriteReplay(ctx, io.Discard, run, nil) })
	ring := s.network("ring", comparedNodes)
	s.time(goAPI, "compare all that fit", ring, whole(func(seed uint64) error {
		return only(catalogue.Compare(ctx, catalogue.Comparison{Spec: catalogue.Spec{Topology: ring, Seed: seed}}))
	}))
	return nil
}

// reading writes a generated network in a format, and times only how it is read back.
func reading(generator string, format topology.Format) trial {
	return func(seed uint64) (time.Duration, error) {
		written, err := topology.Generate(generator, seed)
		if err != nil {
			return 0, err
		}
		var file bytes.Buffer
		if err := written.Write(&file, format); err != nil {
			return 0, err
		}
		return whole(func(uint64) error {
			read, err := topology.Read("network."+string(format), file.Bytes(), topology.Options{})
			if err == nil && read.Links() != written.Links() {
				return fmt.Errorf("%d links were read as %d", written.Links(), read.Links())
			}
			return err
		})(seed)
	}
}

// only drops a result whose error says all that matters here.
func only[T any](_ T, err error) error { return err }
