//go:build linux

// Command withprimus is a candidate on Primus's Go API. SIGTERM stops it, and SIGUSR1 makes
// it hand over.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/rig/work"
)

func main() {
	list := flag.String("peers", "", "the voters")
	lease := flag.Duration("lease", 0, "the lease, if not the default")
	every := flag.Duration("every", 2*time.Millisecond, "the time between units of work")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	peers, err := group.ParsePeers(*list)
	if err != nil {
		log.Fatal(err)
	}
	store, err := group.Join(ctx, group.Config{Name: os.Getenv("PRIMUS_NAME"), Peers: peers, Lease: *lease})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	handover := make(chan os.Signal, 1)
	signal.Notify(handover, syscall.SIGUSR1)
	go func() {
		<-handover
		log.Print(store.Handover(ctx, "bench", ""))
	}()
	log.Print(primus.Run(ctx, store, "bench", func(ctx context.Context, term primus.Term) error {
		return work.Do(flag.Arg(0), store.Name(), term.Token(), *every, term.Valid, ctx.Done())
	}))
}
