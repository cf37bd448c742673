// Service leads a job in a group: service NAME PEERS.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := serve(ctx, os.Args[1], os.Args[2]); !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, name, list string) error {
	peers, err := group.ParsePeers(list)
	if err != nil {
		return err
	}
	member, err := group.Join(ctx, group.Config{Name: name, Peers: peers})
	if err != nil {
		return err
	}
	defer member.Close()
	return primus.Run(ctx, member, "scheduler", func(ctx context.Context, term primus.Term) error {
		fmt.Println(name, term.Token())
		<-ctx.Done() // It ends before anyone else can lead.
		return nil
	})
}
