package clock

import "golang.org/x/sys/unix"

// On Darwin this clock counts sleep; CLOCK_UPTIME_RAW is the one that does not.
const source = unix.CLOCK_MONOTONIC_RAW
