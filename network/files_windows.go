package network

import "math"

// fileLimit returns how many files this process may have open. Windows sets no limit.
func fileLimit() uint64 { return math.MaxUint64 }
