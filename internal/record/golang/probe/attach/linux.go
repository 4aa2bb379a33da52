//go:build linux

package attach

import "syscall"

// A mapping keeps its file open, and so locked, without taking a descriptor.
const mappingKeepsLock = true

// fillHoles gets room for a file that was copied sparsely. A write to a hole in
// its mapping would kill the program once the disk was full.
func fillHoles(f int, stat *syscall.Stat_t) error {
	if stat.Blocks*512 >= stat.Size {
		return nil
	}
	err := syscall.Fallocate(f, 0, 0, stat.Size)
	for err == syscall.EINTR {
		err = syscall.Fallocate(f, 0, 0, stat.Size)
	}
	if err == syscall.ENOSPC || err == syscall.EDQUOT {
		return err
	}
	return nil // not every file system can
}
