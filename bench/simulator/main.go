// Command simulator times Chang-Roberts on package sim, on the bare scheduler of ns-3, and
// in a loop written for this one election, all on the same IDs. It needs g++ and Debian's
// libns3-dev.
package main

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/primus-election/primus/bench/internal/measure"
)

//go:embed testdata/ns3.cc
var ns3Source []byte

type race struct {
	order  string
	nodes  int
	target float64 // times ns-3, which sits the race out if this is 0
}

func main() {
	runs := flag.Int("runs", 5, "runs of each contestant, taken in turn; the median counts")
	flag.Parse()
	var err error
	switch args := flag.Args(); {
	case len(args) == 3 && args[0] == "ids":
		err = writeIDs(args[1], args[2])
	case len(args) == 3:
		err = contest(args[0], args[1], args[2])
	default:
		err = report(*runs)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func report(runs int) error {
	dir, err := os.MkdirTemp("", "primus-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	source, ns3, ids := filepath.Join(dir, "ns3.cc"), filepath.Join(dir, "ns3"), filepath.Join(dir, "ids")
	if err := os.WriteFile(source, ns3Source, 0o600); err != nil {
		return err
	}
	if _, err := measure.Command("g++", "-O2", "-std=c++17", "-o", ns3, source, "-lns3-core"); err != nil {
		return err
	}
	fmt.Println("| ring | delays | messages | Primus, M/s | ns-3, M/s | ratio | target | plain loop, M/s | Primus, bytes a node |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, r := range []race{{"worst", 2000, 10}, {"random", 1e6, 5}, {"random", 1e7, 0}} {
		// A child's peak memory starts at its parent's, so this process stays small.
		if _, err := measure.Command(os.Args[0], "ids", ids, fmt.Sprint(r.order, " ", r.nodes)); err != nil {
			return err
		}
		for _, delays := range []string{"unit", "random"} {
			contestants := [][]string{{os.Args[0], "primus", ids, delays}, {os.Args[0], "loop", ids, delays}, {ns3, ids, delays}}
			if r.target == 0 {
				contestants, runs = contestants[:2], 1
			}
			scores, err := medians(runs, contestants)
			if err != nil {
				return err
			}
			r.print(delays, scores)
		}
	}
	return nil
}

type score struct {
	messages int64
	rate     float64 // million messages a CPU second
	bytes    int64
}

func medians(runs int, contestants [][]string) ([]score, error) {
	all := make([][]score, len(contestants))
	for range runs {
		for i, command := range contestants {
			cost, err := measure.Command(command[0], command[1:]...)
			if err != nil {
				return nil, err
			}
			var messages int64
			var seconds float64
			if _, err := fmt.Sscan(cost.Output, &messages, &seconds); err != nil {
				return nil, err
			}
			all[i] = append(all[i], score{messages, float64(messages) / seconds / 1e6, cost.Bytes})
			if messages != all[0][0].messages {
				return nil, fmt.Errorf("%v sent %d messages, and Primus %d", command, messages, all[0][0].messages)
			}
		}
	}
	var scores []score
	for _, each := range all {
		slices.SortFunc(each, func(a, b score) int { return cmp.Compare(a.rate, b.rate) })
		scores = append(scores, each[runs/2])
	}
	return scores, nil
}

func (r race) print(delays string, scores []score) {
	primus, loop := scores[0], scores[1]
	peer, bytes := "not run | |", ""
	if r.target > 0 {
		peer = fmt.Sprintf("%.1f | %.1f | %.0f", scores[2].rate, primus.rate/scores[2].rate, r.target)
	}
	if r.nodes >= 1e6 {
		bytes = fmt.Sprint(primus.bytes / int64(r.nodes))
	}
	fmt.Printf("| %s, %d | %s | %d | %.0f | %s | %.0f | %s |\n", r.order, r.nodes, delays, primus.messages, primus.rate, peer, loop.rate, bytes)
}

// writeIDs saves the IDs of a ring such as "worst 2000".
func writeIDs(name, ring string) error {
	var r race
	if _, err := fmt.Sscan(ring, &r.order, &r.nodes); err != nil {
		return err
	}
	ids := make([]int64, r.nodes)
	for i := range ids {
		ids[i] = int64(i + 1)
	}
	if r.order == "random" {
		rand.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	}
	encoded, err := binary.Append(nil, binary.NativeEndian, ids)
	if err != nil {
		return err
	}
	return os.WriteFile(name, encoded, 0o600)
}
