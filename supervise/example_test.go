//go:build unix

package supervise_test

import (
	"context"
	"fmt"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/primustest"
	"github.com/primus-election/primus/supervise"
)

// openStore stands in for group.Join in the wrapper, and for group.Connect in the guard.
func openStore() primus.Store { return primustest.NewCluster(5 * time.Second).Join("a") }

// The program's main calls supervise.Guard instead when its argument is supervise.GuardCommand.
func Example() {
	store := openStore()
	defer store.Close()
	status, err := supervise.Run(context.Background(), store, "backup", supervise.Job{
		Command: []string{"sh", "-c", `[ "$PRIMUS_NAME $PRIMUS_ELECTION" = "a backup" ] && exit 3`},
		Grace:   supervise.DefaultGrace,
	})
	fmt.Println(status, err)
	// Output: 3 <nil>
}
