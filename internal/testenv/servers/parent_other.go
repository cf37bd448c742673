//go:build unix && !linux

package servers

import "syscall"

// DieWithParent can do nothing on this system.
func DieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }
