//go:build linux

// Command withclientgo is a candidate on client-go's leaderelection with ReleaseOnCancel, at
// its tightest safe settings: a lease of 2 s, a deadline of 0.7 s and a retry of 0.1 s. With
// a lease of 1 s a standby can take over from a healthy leader.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/primus-election/primus/internal/rig/work"
)

func main() {
	kubeconfig := flag.String("kubeconfig", "", "the server and its credentials")
	election := flag.String("election", "", "the name of the Lease")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	config, err := clientcmd.BuildConfigFromFlags("", *kubeconfig)
	if err != nil {
		log.Fatal(err)
	}
	config.QPS, config.Burst = 50, 100 // The default would throttle the retries.
	name := os.Getenv("PRIMUS_NAME")
	candidacy := leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: "default", Name: *election},
			Client:     coordination.NewForConfigOrDie(config),
			LockConfig: resourcelock.ResourceLockConfig{Identity: name},
		},
		LeaseDuration: 2 * time.Second, RenewDeadline: 700 * time.Millisecond, RetryPeriod: 100 * time.Millisecond,
		ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(ctx context.Context) {
				log.Print(work.Do(flag.Arg(0), name, 0, 2*time.Millisecond, func() bool { return ctx.Err() == nil }, ctx.Done()))
			},
			OnStoppedLeading: func() {},
		},
	}
	for ctx.Err() == nil { // It returns when a term is lost.
		leaderelection.RunOrDie(ctx, candidacy)
	}
}
