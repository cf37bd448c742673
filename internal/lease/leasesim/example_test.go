package leasesim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/primus-election/primus/internal/lease/leasesim"
	"github.com/primus-election/primus/sim/faults"
)

func Example() {
	g, err := leasesim.New(leasesim.Config{
		Members: leasesim.Voters("job", time.Second, "a", "b", "c"),
		Weather: faults.Weather{Latency: time.Millisecond},
	})
	if err != nil {
		log.Fatal(err)
	}
	g.StartAll()
	g.Run(2 * time.Second)
	g.Kill(0)
	g.Start(0)
	g.Run(2 * time.Second)
	g.Freeze(1)
	g.Run(2 * time.Second)
	for _, t := range g.Terms {
		fmt.Printf("%s from %v: %s\n", g.Members[t.Member].Name, t.Began, t.Opening)
	}
	fmt.Println("violation:", g.Violation)
	// Output:
	// a from 1.003s: nobody was leading
	// b from 2.005s: released by a
	// a from 4.909s: the term of b ran out
	// violation: <nil>
}
