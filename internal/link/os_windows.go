package link

import "io/fs"

// exposed is false, since a mode says nothing on Windows: the access list of the folder
// decides, and that of the default folder admits only its user.
func exposed(fs.FileInfo) bool { return false }

// writeNow writes nothing, since Windows has no write that is sure not to wait.
func writeNow(uintptr, []byte) int { return 0 }
