package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/primus-election/primus/algorithm/ring"
	"github.com/primus-election/primus/bench/internal/measure"
	"github.com/primus-election/primus/election"
	"github.com/primus-election/primus/protocol"
	"github.com/primus-election/primus/sim"
	"github.com/primus-election/primus/topology"
)

// contest is the child process: it runs one election in Go, and prints what ns3.cc prints.
func contest(contestant, idFile, delays string) error {
	var schedule sim.Schedule
	if err := schedule.UnmarshalText([]byte(delays)); err != nil {
		return err
	}
	ids, err := readIDs(idFile)
	if err != nil {
		return err
	}
	began := measure.CPUTime()
	var sent int64
	switch {
	case contestant == "primus":
		sent, err = simulate(ids, schedule)
	case schedule == sim.Unit:
		sent = unitLoop(ids)
	default:
		sent = randomLoop(ids)
	}
	fmt.Println(sent, (measure.CPUTime() - began).Seconds())
	return err
}

func simulate(ids []protocol.ID, schedule sim.Schedule) (int64, error) {
	network, err := topology.NewRing(len(ids))
	if err != nil {
		return 0, err
	}
	setup := election.Setup{Network: network, IDs: ids}
	result, err := sim.Run(context.Background(), &ring.ChangRoberts{}, setup, sim.Options{Schedule: schedule})
	return result.Messages + result.Announcements, err
}

// readIDs reads in small pieces, so that the file does not count as the simulator's memory.
func readIDs(name string) ([]protocol.ID, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	ids := make([]protocol.ID, info.Size()/8)
	piece := make([]byte, 1<<16)
	for read := 0; read < len(ids); {
		n, err := file.Read(piece)
		if err != nil {
			return nil, err
		}
		for i := 0; i < n; i, read = i+8, read+1 {
			ids[read] = protocol.ID(binary.NativeEndian.Uint64(piece[i:]))
		}
	}
	return ids, nil
}
