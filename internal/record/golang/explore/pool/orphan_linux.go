package pool

import "syscall"

// diesWithParent keeps a worker from outliving a coordinator that is killed.
func diesWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
