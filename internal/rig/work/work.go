// Package work is the rig's unit of work: one line in a shared log. It imports next to
// nothing, so that it adds little to the start-up and memory of the programs measured.
package work

import (
	"fmt"
	"os"
	"time"

	"github.com/primus-election/primus/internal/clock"
)

// Do appends "NAME TOKEN NANOSECONDS PID" to a file, at once and then at every interval,
// while leading says so and until stop is closed.
func Do(path, name string, token int64, every time.Duration, leading func() bool, stop <-chan struct{}) error {
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	tick := time.NewTicker(every)
	defer tick.Stop()
	for leading() {
		if _, err := fmt.Fprintln(log, name, token, int64(clock.Now()), os.Getpid()); err != nil {
			return err
		}
		select {
		case <-tick.C:
		case <-stop:
			return nil
		}
	}
	return nil
}
