package record

import (
	"errors"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// lock is an open handle, whose sharing mode says who else may have one. A nil lock holds nothing.
type lock struct {
	name   string
	handle windows.Handle
}

// folderLock names what is locked for a folder.
func folderLock(dir string) string { return filepath.Join(dir, ".sempath-lock") }

func open(name string, sharing uint32) (*lock, error) {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	mode := uint32(windows.OPEN_EXISTING)
	if name == folderLock(filepath.Dir(name)) {
		mode = windows.OPEN_ALWAYS
	}
	handle, err := windows.CreateFile(wide, windows.GENERIC_READ, sharing|windows.FILE_SHARE_DELETE, nil, mode, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, errInUse
	} else if err != nil {
		return nil, err
	}
	return &lock{name, handle}, nil
}

// lockAlone fails with errInUse if there is another lock.
func lockAlone(name string) (*lock, error) { return open(name, 0) }

// lockShared waits a little until nobody has the lock alone.
func lockShared(name string) *lock {
	for range 500 {
		if l, err := open(name, windows.FILE_SHARE_READ); !errors.Is(err, errInUse) {
			return l
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

func (l *lock) share() {
	if l != nil {
		l.release()
		if shared := lockShared(l.name); shared != nil {
			*l = *shared
		}
	}
}

func (l *lock) release() {
	if l != nil && l.handle != windows.InvalidHandle {
		_ = windows.CloseHandle(l.handle)
		l.handle = windows.InvalidHandle
	}
}
