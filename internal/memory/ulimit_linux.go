package memory

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// stackReserve is for the stacks of threads that have yet to start.
const stackReserve = 32 << 20

// underUlimits returns what "ulimit -v" and "ulimit -d" leave. The runtime reserves much
// address space that it never touches, and that counts against them.
func underUlimits() uint64 {
	var mapped, data, skip uint64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &mapped, &skip, &skip, &skip, &skip, &data) // Unread figures count as 0.
	}
	left := uint64(math.MaxUint64)
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: mapped, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())+stackReserve))
		}
	}
	return left
}
