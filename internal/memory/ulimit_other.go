//go:build !linux

package memory

import "math"

// underUlimits sets no limit: only Linux holds mapped memory to the ulimits.
func underUlimits() uint64 { return math.MaxUint64 }
