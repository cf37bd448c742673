//go:build unix

package kubernetes_test

import (
	"context"
	"fmt"
	"log"
	"time"

	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/hosted/hostedtest"
	"github.com/primus-election/primus/internal/hosted/hostedtest/kubetest"
	"github.com/primus-election/primus/kubernetes"
)

func Example() {
	config := kubetest.Admin(hostedtest.SharedKubernetes().Address) // In a pod: rest.InClusterConfig().

	client, err := coordinationv1.NewForConfig(config)
	if err != nil {
		log.Fatal(err)
	}
	store, err := kubernetes.New(client, "default", kubernetes.Name("a"), kubernetes.Lease(2*time.Second))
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
