//go:build !linux

package pool

import "syscall"

// diesWithParent asks for nothing: a worker whose coordinator is killed ends when its pipes close.
func diesWithParent() *syscall.SysProcAttr { return nil }
