package supervise

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/primus-election/primus"
)

const (
	// leasesUntilReady is when a member reports ready although it cannot take part, so that
	// starting a group's first member does not hang until the second is started.
	leasesUntilReady = 3
	startingInterval = 50 * time.Millisecond
	statusInterval   = time.Second
)

// NotifySystemd serves a unit of Type=notify until ctx ends, and returns at once outside
// one. It reports ready when the store is, so that a rolling restart waits for each voter,
// keeps the unit's status line current, and feeds the watchdog while the store answers.
func NotifySystemd(ctx context.Context, store primus.Store) {
	if os.Getenv("NOTIFY_SOCKET") == "" {
		return
	}
	watchdog, _ := daemon.SdWatchdogEnabled(false)
	began, started := time.Now(), false
	for {
		status, problem := "taking part", store.Ready()
		if problem != nil {
			status = "cannot take part: " + strings.Join(strings.Fields(problem.Error()), " ")
		}
		state := []string{"STATUS=" + status}
		if !started && (problem == nil || time.Since(began) > leasesUntilReady*store.Lease()) {
			started = true
			state = append(state, daemon.SdNotifyReady)
		}
		interval := statusInterval
		if !started {
			interval = startingInterval
		}
		if watchdog > 0 {
			interval = min(interval, watchdog/3)
			state = append(state, daemon.SdNotifyWatchdog)
		}
		_, _ = daemon.SdNotify(false, strings.Join(state, "\n")) // systemd acts on silence.
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
	}
}
