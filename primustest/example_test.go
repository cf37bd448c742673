package primustest_test

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
)

// A test takes the first term away, and sees the job stop and start again.
func Example() {
	cluster := primustest.NewCluster(time.Minute)
	store := cluster.Join("a")
	defer store.Close()

	err := primus.Run(context.Background(), store, "scheduler", func(ctx context.Context, term primus.Term) error {
		fmt.Println("leading with token", term.Token())
		if term.Token() == 1 {
			cluster.Revoke("scheduler")
			<-ctx.Done()
			fmt.Println(context.Cause(ctx))
		}
		return nil
	}, primus.Logger(slog.New(slog.DiscardHandler)))
	fmt.Println(err)
	// Output:
	// leading with token 1
	// term lost: revoked by the test
	// leading with token 2
	// <nil>
}
