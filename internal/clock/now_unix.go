//go:build linux || darwin

package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

// Now returns the time since the host booted.
func Now() time.Duration {
	var ts unix.Timespec
	if err := unix.ClockGettime(source, &ts); err != nil {
		panic("clock: the kernel has no clock that counts suspend: " + err.Error())
	}
	return time.Duration(ts.Nano())
}
