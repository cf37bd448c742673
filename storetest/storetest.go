// Package storetest checks that an implementation of [primus.Store] keeps the promises of
// that interface. Every store of Primus passes it.
//
// Call [Run] from a test, with a function that opens the members of one cluster. The
// checks assert order and safety, never speed. They run side by side and take a few leases,
// so choose the shortest lease that the store holds reliably on a busy machine.
package storetest

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/primus-election/primus"
)

// Config describes the store under test.
type Config struct {
	// Open returns one member for each name, in that order, that compete with each other.
	// Every check calls it once, concurrently with the others, and uses elections of its
	// own, so the clusters may share a server. The suite closes the stores. At most one
	// member of a cluster is closed or cut off while a check needs a leader.
	Open func(t *testing.T, names []string) []Member
	// RefusesPriority says that the store refuses Candidate.Priority and Candidate.Preempt.
	// The suite then checks the refusal in place of the behaviour.
	RefusesPriority bool
	// Virtual runs each check, with its call of Open, in a [testing/synctest] bubble.
	Virtual bool
}

// Member is one process's store.
type Member struct {
	primus.Store
	// Cut silently severs the member from all else, and Heal undoes that. Without them the
	// check of an outage is skipped.
	Cut, Heal func()
}

var checks = map[string]func(*rig){
	"Renewal":           renewal,
	"Contention":        contention,
	"Withdrawal":        withdrawal,
	"SeparateElections": separateElections,
	"TwoCampaigns":      twoCampaigns,
	"Receipt":           receipt,
	"Close":             closing,
	"Outage":            outage,
	"Observe":           observe,
	"Status":            status,
	"Handover":          handover,
	"HandoverRefused":   handoverRefused,
	"Once":              once,
	"OnceAfterFailure":  onceAfterFailure,
	"OnceByReceipt":     onceByReceipt,
	"OnceWhileAway":     onceWhileAway,
	"Priority":          priority,
	"Preempt":           preempt,
}

// Run runs every check as a subtest of t.
func Run(t *testing.T, config Config) {
	// The checks mostly wait, so t.Parallel's limit of one for each core would waste time.
	var running sync.WaitGroup
	for name, check := range checks {
		test := func(t *testing.T) { check(newRig(t, config)) }
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				if config.Virtual {
					synctest.Test(t, test)
				} else {
					test(t)
				}
			})
		})
	}
	running.Wait()
}
