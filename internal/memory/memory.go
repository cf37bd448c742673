// Package memory says how much memory a job may plan on, so that one that is too large is
// refused before the kernel ends it.
package memory

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Available returns three quarters of the tightest limit on this process: the machine's
// memory, its cgroup, its ulimits and GOMEMLIMIT. The rest is for the runtime and for garbage.
func Available() int64 { return max(tightest()/4*3, 1) }

// Confine has the garbage collector work harder as the process nears its limits, where it would
// otherwise let the heap double.
func Confine() { debug.SetMemoryLimit(tightest() / 16 * 15) }

func tightest() int64 {
	limit := min(uint64(debug.SetMemoryLimit(-1)), underUlimits(), math.MaxInt)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil {
			limit = min(limit, bytes)
		}
	}
	return int64(limit)
}
