//go:build linux

package main

import (
	"fmt"
	"strings"
)

const startUp = "`list` (start-up)"

// commands times the commands that need no group.
func commands(s *site) error {
	s.time(commandLine, startUp, "", whole(func(uint64) error { return s.primus("list") }))
	s.time(commandLine, "`keygen`", "", whole(func(seed uint64) error { return s.primus("keygen", fmt.Sprint(seed, ".key")) }))

	graph := s.network("random", fileNodes)
	if err := s.primus("graph", graph, "--output", "network.graphml"); err != nil {
		return err
	}
	for _, call := range []string{"graph network.graphml", "graph network.graphml --to dot", "sim auto --topology network.graphml"} {
		s.time(commandLine, "`"+call+"`", s.count(fileNodes, "nodes"), s.seeded(call))
	}
	for _, w := range simulated {
		s.timeCommand("sim", w, "")
	}
	s.timeCommand("sim", replayed, " --html replay.html")
	for _, w := range checked {
		s.timeCommand("check", w, "")
	}
	s.timeCommand("elect", elected, " --local")
	ring := s.network("ring", comparedNodes)
	for _, call := range []string{"compare", "compare franklin echo --plot plot.svg", "compare franklin echo --plot plot.png"} {
		s.time(commandLine, "`"+call+"`", ring, s.seeded(call+" --topology "+ring))
	}
	return nil
}

func (s *site) timeCommand(command string, w workload, flags string) {
	call, generator := command+" "+w.algorithm+flags, s.network(w.generator, w.nodes)
	s.time(commandLine, "`"+call+"`", generator, s.seeded(call+" --topology "+generator))
}

// seeded returns the trial of a call that takes --seed.
func (s *site) seeded(call string) trial {
	return whole(func(seed uint64) error {
		return s.primus(append(strings.Fields(call), "--seed", fmt.Sprint(seed))...)
	})
}
