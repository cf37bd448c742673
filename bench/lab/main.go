// Command lab measures how soon the lab shows its first picture, and how many frames a second
// it draws while a large run is scrubbed. It needs chromium on PATH, which renders in software.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/primus-election/primus/bench/internal/visit"
)

// The targets.
const (
	firstPictureMS  = 200
	framesPerSecond = 30
)

type run struct{ algorithm, network, ids string }

func (r run) address() string {
	return fmt.Sprintf("algorithm=%s&topology=%s&ids=%s", r.algorithm, r.network, r.ids)
}

func main() {
	loads := flag.Int("loads", 7, "the `number` of loads behind each median")
	flag.Parse()
	err := visit.Lab(func(open visit.Open) error {
		if err := firstPictures(open, max(*loads, 1)); err != nil {
			return err
		}
		return scrubs(open)
	})
	if err != nil {
		log.Fatal(err)
	}
}

func firstPictures(open visit.Open, loads int) error {
	fmt.Printf("| first picture, in a new tab | median | slowest | within %d ms |\n| --- | ---: | ---: | --- |\n", firstPictureMS)
	for _, r := range []run{
		{"hirschberg-sinclair", "ring:64", "random"},
		{"hypercube", "hypercube:6", "random"},
		{"torus", "torus:8x8", "random"},
		{"ghs", "random:64,128", "random"},
		{"lamport", "complete:64", "random"},
	} {
		times := make([]float64, loads)
		for i := range times {
			tab, err := open(r.address())
			if err != nil {
				return err
			}
			if times[i], err = visit.FirstPicture(tab); err != nil {
				return err
			}
		}
		slices.Sort(times)
		median := times[loads/2]
		fmt.Printf("| %s on %s | %.0f ms | %.0f ms | %s |\n", r.algorithm, r.network, median, times[loads-1], verdict(median <= firstPictureMS))
	}
	return nil
}

func scrubs(open visit.Open) error {
	fmt.Printf("\n| scrubbing 1,000 nodes | messages | first picture | frames a second | slowest frame | at least %d |\n", framesPerSecond)
	fmt.Println("| --- | ---: | ---: | ---: | ---: | --- |")
	for _, r := range []run{
		{"chang-roberts", "ring:1000", sawtooth()},
		{"ghs", "random:1000,25000", "random"},
		{"echo", "random:1000,7500", "random"},
	} {
		tab, err := open(r.address())
		if err != nil {
			return err
		}
		got, err := visit.Scrub(tab)
		if err != nil {
			return err
		}
		fmt.Printf("| %s on %s | %s | %.0f ms | %.0f | %.0f ms | %s |\n",
			r.algorithm, r.network, got.Messages, got.Load, got.Rate, got.Slowest, verdict(got.Rate >= framesPerSecond))
	}
	return nil
}

// sawtooth returns 1,000 IDs in five rising runs, on which Chang-Roberts sends about 100,000 messages.
func sawtooth() string {
	ids := make([]string, 1000)
	for node := range ids {
		ids[node] = fmt.Sprint(node%200*5 + node/200 + 1)
	}
	return strings.Join(ids, ",")
}

func verdict(met bool) string {
	if met {
		return "yes"
	}
	return "NO"
}
