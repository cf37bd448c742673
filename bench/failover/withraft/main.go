//go:build linux

// Command withraft is a candidate on hashicorp/raft with its default timeouts of 1 s. In its
// favour it has no TLS and no disk. SIGTERM makes it transfer the leadership.
package main

import (
	"context"
	"flag"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/raft"

	"github.com/primus-election/primus/internal/rig/work"
)

func main() {
	peers := flag.String("peers", "", "the voters")
	every := flag.Duration("every", 2*time.Millisecond, "the time between units of work")
	poll := flag.Bool("poll", false, "ask for the state at each unit of work, instead of being told")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	name := os.Getenv("PRIMUS_NAME")
	node, err := start(name, *peers)
	if err != nil {
		log.Fatal(err)
	}
	leading := func() bool { return node.State() == raft.Leader }
	told, tick := node.LeaderCh(), (<-chan time.Time)(nil)
	if *poll {
		told, tick = nil, time.Tick(*every)
	}
	for ctx.Err() == nil {
		select {
		case <-told:
		case <-tick:
		case <-ctx.Done():
		}
		if !leading() {
			continue
		}
		if err := work.Do(flag.Arg(0), name, 0, *every, leading, ctx.Done()); err != nil {
			log.Fatal(err)
		}
	}
	log.Print(node.LeadershipTransfer().Error())
}

func start(name, peers string) (*raft.Raft, error) {
	var cluster raft.Configuration
	var own string
	for entry := range strings.SplitSeq(peers, ",") {
		id, address, _ := strings.Cut(entry, "=")
		cluster.Servers = append(cluster.Servers, raft.Server{ID: raft.ServerID(id), Address: raft.ServerAddress(address)})
		if id == name {
			own = address
		}
	}
	transport, err := raft.NewTCPTransport(own, nil, 3, time.Second, io.Discard)
	if err != nil {
		return nil, err
	}
	config := raft.DefaultConfig()
	config.LocalID, config.LogLevel = raft.ServerID(name), "off"
	store := raft.NewInmemStore()
	node, err := raft.NewRaft(config, &raft.MockFSM{}, store, store, raft.NewInmemSnapshotStore(), transport)
	if err != nil {
		return nil, err
	}
	return node, node.BootstrapCluster(cluster).Error()
}
