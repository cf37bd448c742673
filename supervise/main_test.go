//go:build unix

package supervise_test

import (
	"flag"
	"os"
	"testing"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/supervise"
)

// cleanUps are run after the last test.
var cleanUps []func()

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == supervise.GuardCommand {
		guardMain()
	}
	// These tests mostly wait for leases, so more of them can run at once than there are cores.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	m.Run()
	for _, cleanUp := range cleanUps {
		cleanUp()
	}
}

func guardMain() {
	if err := supervise.Guard(func([]byte) (primus.Store, error) { return openStore(), nil }); err != nil {
		panic(err)
	}
	os.Exit(0)
}
