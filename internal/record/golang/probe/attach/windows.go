//go:build windows

package attach

import (
	"syscall"
	"unsafe"
)

func open(name string, mode int) (syscall.Handle, error) {
	return syscall.Open(name, mode|syscall.O_CLOEXEC, 0666)
}

// mapFile leaves the file open, which tells sempath go that a program records in it.
func mapFile(name string, size int) (cells []byte, err error) {
	wide, err := syscall.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	f, err := syscall.CreateFile(wide, syscall.GENERIC_READ|syscall.GENERIC_WRITE,
		syscall.FILE_SHARE_READ|syscall.FILE_SHARE_WRITE|syscall.FILE_SHARE_DELETE,
		nil, syscall.OPEN_EXISTING, syscall.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = syscall.CloseHandle(f)
		}
	}()
	if end, err := syscall.Seek(f, 0, syscall.FILE_END); err != nil || end != int64(size) {
		return nil, errNotOurs
	}
	mapping, err := syscall.CreateFileMapping(f, nil, syscall.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer syscall.CloseHandle(mapping)
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_WRITE, 0, 0, uintptr(size))
	if err != nil {
		return nil, err
	}
	view := struct {
		address          uintptr
		length, capacity int
	}{address, size, size}
	return *(*[]byte)(unsafe.Pointer(&view)), nil
}

// link renames a file, unless the new name is taken.
func link(from, to string) error {
	wideFrom, err := syscall.UTF16PtrFromString(from)
	if err != nil {
		return err
	}
	wideTo, err := syscall.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	return syscall.MoveFile(wideFrom, wideTo)
}

func missing(err error) bool {
	return err == syscall.ERROR_FILE_NOT_FOUND || err == syscall.ERROR_PATH_NOT_FOUND
}

func exists(err error) bool {
	return err == syscall.ERROR_FILE_EXISTS || err == syscall.ERROR_ALREADY_EXISTS
}
