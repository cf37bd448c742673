package clock

import (
	"time"

	"golang.org/x/sys/windows"
)

// Now returns the time since the host booted. It is GetTickCount64, which counts sleep and
// moves in steps of about 16 ms.
func Now() time.Duration { return windows.DurationSinceBoot() }
