package proc

import "syscall"

// DieWithParent makes the kernel kill a new process, but not its descendants, when the
// process that starts it dies.
func DieWithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr {
	attributes.Pdeathsig = syscall.SIGKILL
	return attributes
}
