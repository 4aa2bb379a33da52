//go:build !windows

package attach

import "syscall"

func open(name string, mode int) (int, error) {
	for {
		f, err := syscall.Open(name, mode|syscall.O_CLOEXEC, 0666)
		if err != syscall.EINTR {
			return f, err
		}
	}
}

// mapFile leaves the file locked for as long as the process lives.
func mapFile(name string, size int) (mapping []byte, err error) {
	f, err := open(name, syscall.O_RDWR)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil || mappingKeepsLock {
			_ = syscall.Close(f)
		}
	}()
	lockShared(f)
	var stat, named syscall.Stat_t
	if err := syscall.Fstat(f, &stat); err != nil {
		return nil, err
	}
	if syscall.Stat(name, &named) != nil || named.Ino != stat.Ino { // it was cleared before the lock was held
		return nil, syscall.ENOENT
	}
	if stat.Size != int64(size) {
		return nil, errNotOurs
	}
	if err := fillHoles(f, &stat); err != nil {
		return nil, err
	}
	return syscall.Mmap(f, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
}

// link gives a file a second name, unless that name is taken.
func link(from, to string) error { return syscall.Link(from, to) }

func missing(err error) bool { return err == syscall.ENOENT }
func exists(err error) bool  { return err == syscall.EEXIST }
