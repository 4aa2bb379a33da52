//go:build unix

package record

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lock is an flock, which ends with its process however that ends. On a file
// system that has none, every lock is granted. A nil lock holds nothing.
type lock os.File

// folderLock names what is locked for a folder.
func folderLock(dir string) string { return dir }

// lockAlone fails with errInUse if there is another lock.
func lockAlone(name string) (*lock, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		f.Close()
		return nil, errInUse
	}
	return (*lock)(f), nil
}

// lockShared waits until nobody has the lock alone.
func lockShared(name string) *lock {
	f, _ := os.Open(name) // nil if it fails
	(*lock)(f).share()
	return (*lock)(f)
}

func (l *lock) share() {
	for l != nil && errors.Is(unix.Flock(int((*os.File)(l).Fd()), unix.LOCK_SH), unix.EINTR) {
	}
}

func (l *lock) release() {
	if l != nil {
		// A child that is being started has a copy of the descriptor, so closing is not enough.
		_ = unix.Flock(int((*os.File)(l).Fd()), unix.LOCK_UN)
		(*os.File)(l).Close()
	}
}
