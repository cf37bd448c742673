package group_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/group"
	"github.com/primus-election/primus/internal/loopback"
)

// A group of one, so that it runs anywhere. A real one lists three voters, and each
// process reads the same key file.
func Example() {
	ctx, address, dir := context.Background(), must(loopback.FreeAddress()), must(os.MkdirTemp("", "primus"))
	defer os.RemoveAll(dir)

	member, err := group.Join(ctx, group.Config{
		Name: "a", Peers: group.Peers{"a": address}, Key: group.NewKey(), StateDir: dir, Lease: time.Second,
	})
	if err != nil {
		log.Fatal(err)
	}
	defer member.Close()
	err = primus.Run(ctx, member, "scheduler", func(_ context.Context, term primus.Term) error {
		fmt.Println(member.Name(), "leads the", term.Election())
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	// Output: a leads the scheduler
}
