//go:build unix

package etcd_test

import (
	"context"
	"fmt"
	"log"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/etcd"
	"github.com/primus-election/primus/internal/hosted/hostedtest"
)

func Example() {
	endpoints := hostedtest.SharedEtcd().Addresses

	client, err := clientv3.New(clientv3.Config{Endpoints: endpoints})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	store, err := etcd.New(client, etcd.Name("a"), etcd.Prefix("/jobs/"))
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	err = primus.Run(context.Background(), store, "scheduler", func(_ context.Context, term primus.Term) error {
		fmt.Println(store.Name(), "leads", term.Election())
		return nil
	})
	fmt.Println(err)
	// Output:
	// a leads scheduler
	// <nil>
}
