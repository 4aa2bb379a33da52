//go:build !windows && !solaris && !aix

package attach

import "syscall"

// lockShared tells sempath go that a program records in the file.
func lockShared(f int) {
	for syscall.Flock(f, syscall.LOCK_SH) == syscall.EINTR {
	}
}
