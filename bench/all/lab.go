//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/primus-election/primus/bench/internal/visit"
	"github.com/primus-election/primus/viewer"
)

var drawn = []workload{replayed, {"ghs", "random", 100}}

// labServer times the requests that the lab's page makes.
func labServer(s *site) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	lab, err := viewer.Listen(0)
	if err != nil {
		return err
	}
	go lab.Serve(ctx) //nolint:errcheck // If it fails, so do the requests.
	timeRequest := func(path string, w workload) {
		generator := s.network(w.generator, w.nodes)
		s.time(overHTTP, "lab, `POST /"+path+"` "+w.algorithm, generator, whole(func(seed uint64) error {
			return ask(lab.URL()+path, map[string]any{"algorithm": w.algorithm, "topology": generator, "seed": fmt.Sprint(seed)})
		}))
	}
	s.time(overHTTP, "lab, `GET /`", "", whole(func(uint64) error { return get(lab.URL()) }))
	for _, w := range drawn {
		timeRequest("run", w)
	}
	timeRequest("replay", replayed)
	timeRequest("check", workload{"peterson", "ring", 100})
	s.time(overHTTP, "lab, `POST /leadership`", s.count(2, "faults"), whole(func(seed uint64) error {
		return ask(lab.URL()+"leadership", map[string]any{"members": 5, "seed": fmt.Sprint(seed), "faults": crashes(s.scale)})
	}))
	return nil
}

// crashes returns the faults of a member that crashes and restarts every twenty seconds.
func crashes(times int) (faults []map[string]any) {
	for i := range 2 * times {
		faults = append(faults, map[string]any{"at": 10_000 * (i + 1), "kind": []string{"crash", "restart"}[i%2], "members": []string{"A"}})
	}
	return faults
}

// labPage times the page itself, in a new tab for each run.
func labPage(s *site) error {
	return visit.Lab(func(open visit.Open) error {
		timePage := func(feature string, w workload, look func(tab context.Context) (ms float64, err error)) {
			generator := s.network(w.generator, w.nodes)
			s.time(inBrowser, "lab, "+feature+" of "+w.algorithm, generator, func(seed uint64) (time.Duration, error) {
				tab, err := open(fmt.Sprintf("algorithm=%s&topology=%s&seed=%d", w.algorithm, generator, seed))
				if err != nil {
					return 0, err
				}
				return milliseconds(look(tab))
			})
		}
		for _, w := range drawn {
			timePage("first picture", w, visit.FirstPicture)
		}
		timePage("a frame in scrubbing", drawn[1], func(tab context.Context) (float64, error) {
			scrubbing, err := visit.Scrub(tab)
			return 1000 / scrubbing.Rate, err
		})
		return nil
	})
}

func milliseconds(ms float64, err error) (time.Duration, error) {
	return time.Duration(ms * float64(time.Millisecond)), err
}
