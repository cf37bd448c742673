package storetest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/primus-election/primus/primustest"
	"github.com/primus-election/primus/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, storetest.Config{Open: open, Virtual: true})
}

func open(_ *testing.T, names []string) (members []storetest.Member) {
	cluster := primustest.NewCluster(3 * time.Second)
	for _, name := range names {
		store := cluster.Join(name)
		members = append(members, storetest.Member{Store: store, Cut: store.Disconnect, Heal: store.Reconnect})
	}
	return members
}

// A store's author writes a function like open, and a test that gives it to Run. This is
// what the check of an outage does with a member.
func Example() {
	member := open(nil, []string{"a", "b", "c"})[0]
	member.Cut()
	fmt.Println(member.Name(), member.Ready())
	member.Heal()
	fmt.Println(member.Name(), member.Ready())
	// Output:
	// a disconnected by the test
	// a <nil>
}
