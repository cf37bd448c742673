package memory

import (
	"runtime/debug"
	"testing"
)

func TestTheRuntimesLimitCounts(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
	if got := Available(); got != 48<<20 {
		t.Errorf("%d bytes are available under a limit of 64 MiB, want three quarters", got)
	}
}
