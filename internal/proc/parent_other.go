//go:build !linux

package proc

import "syscall"

// DieWithParent changes nothing on this system.
func DieWithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr { return attributes }
