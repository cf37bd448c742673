package primus_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
)

// A job that one of several processes should do. In production the store comes from
// group.Join, etcd.New or kubernetes.New.
func ExampleRun() {
	ctx, store := context.Background(), primustest.NewCluster(time.Minute).Join("a")
	defer store.Close()

	err := primus.Run(ctx, store, "scheduler", func(ctx context.Context, term primus.Term) error {
		for _, task := range []string{"rotate logs", "send reports"} {
			if ctx.Err() != nil || !term.Valid() {
				return context.Cause(ctx)
			}
			fmt.Println(task, "with token", term.Token())
		}
		return nil
	}, primus.Advertise("https://a.example:8443"))
	if err != nil {
		log.Print(err)
	}
	// Output:
	// rotate logs with token 1
	// send reports with token 1
}

// A client finds the leader's address without competing.
func ExampleObserve() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	cluster := primustest.NewCluster(time.Minute)
	server, store := cluster.Join("a"), cluster.Join("client")
	go func() {
		_ = primus.Run(ctx, server, "scheduler", func(ctx context.Context, _ primus.Term) error {
			<-ctx.Done()
			return nil
		}, primus.Advertise("https://a.example:8443"))
	}()

	for leader, err := range primus.Observe(ctx, store, "scheduler") {
		if err != nil {
			log.Print(err)
		} else if leader.Name != "" {
			fmt.Println(leader.Name, "leads at", leader.Advertise)
			break
		}
	}
	// Output: a leads at https://a.example:8443
}
