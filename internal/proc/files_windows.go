package proc

import "math"

// FileLimit returns how many files this process may have open. Windows sets no limit.
func FileLimit() int { return math.MaxInt32 }
