package servers

import "syscall"

// DieWithParent keeps a server from outliving a test that panics or times out.
func DieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
