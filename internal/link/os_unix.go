//go:build unix

package link

import (
	"io/fs"
	"os"
	"syscall"
)

// exposed reports whether a key file is open to other users. Its group may read it only
// when it is someone else's, which is how systemd and Kubernetes hand a secret to a service.
func exposed(info fs.FileInfo) bool {
	forbidden := fs.FileMode(0o066)
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		forbidden = 0o026
	}
	return info.Mode()&forbidden != 0
}

// writeNow writes as much as the socket takes without waiting. An error counts as nothing
// written, and the blocking write that follows meets it again.
func writeNow(socket uintptr, p []byte) int {
	n, _ := syscall.Write(int(socket), p)
	return max(n, 0)
}
