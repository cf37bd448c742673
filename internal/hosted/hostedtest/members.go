//go:build unix

package hostedtest

import (
	"testing"
	"time"

	"github.com/primus-election/primus"
	"github.com/primus-election/primus/internal/testenv/proxy"
	"github.com/primus-election/primus/storetest"
)

// Opener opens a store on the server at an address, and closes it when the test ends.
type Opener func(t *testing.T, address, name string, lease time.Duration) primus.Store

// Behind opens a store behind a proxy of its own.
func (open Opener) Behind(t *testing.T, address, name string, lease time.Duration) (primus.Store, *proxy.Proxy) {
	link := proxy.Start(t, address)
	return open(t, link.Addr(), name, lease), link
}

// Conformance runs package storetest.
func (open Opener) Conformance(t *testing.T, address string) {
	storetest.Run(t, storetest.Config{RefusesPriority: true, Open: func(t *testing.T, names []string) (members []storetest.Member) {
		for _, name := range names {
			store, link := open.Behind(t, address, name, Lease)
			members = append(members, storetest.Member{Store: store, Cut: func() { link.Cut(proxy.Both) }, Heal: link.Heal})
		}
		return members
	}})
}

// Vandal does something to an election's record behind its leader's back.
type Vandal func(t *testing.T, election string, leader *primus.Grant)

// Vandalism checks that a leader who cannot learn of the damage is waited out, by a
// candidate that stood before it and by one that starts after, and that a leader who can
// stops at once.
func (open Opener) Vandalism(t *testing.T, address string, vandals map[string]Vandal) {
	for name, damage := range vandals {
		for _, successor := range []string{"standby", "newcomer"} {
			t.Run(name+"/"+successor, func(t *testing.T) {
				Slow(t)
				election := Election()
				a, link := open.Behind(t, address, "a", Lease)
				b := open(t, address, "b", Lease)
				old := Lead(t, a, election)
				var won <-chan *primus.Grant
				if successor == "standby" {
					won = Stand(t, b, election)
				}
				Receive(t, "a renewal", old.Term().Changed())
				link.Cut(proxy.Both)
				if damage(t, election, old); won == nil {
					won = Campaign(t, b, election)
				}
				Succeeds(t, won, old)
			})
		}
	}
}
