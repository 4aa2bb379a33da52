// Package attach moves the cells of each measured package into a shared file
// mapping, where they outlive the process however it ends.
//
// It imports only syscall, and its path sorts early. So it is initialised
// straight after syscall, before any code that could do input, output or exit.
package attach

import (
	"syscall"
	"unsafe"
)

// Package is one measured package.
type Package struct {
	Name  string // of its file, less the extension
	Head  string // the bytes of the file before the cells
	Stamp string // replaces the stamp in Head
	Base  *unsafe.Pointer
	Early []byte
}

// What the probe knows of the format; see package record.
const (
	extension  = ".sprec"
	stampAt    = 16
	stampEnd   = 24
	otherNames = 9
)

// status is the folder in which sempath go looks for signs of what its command ran.
var status string

// RanNothing takes back the sign that this process ran.
func RanNothing() {
	if pid := decimal(syscall.Getpid()); status != "" {
		_ = syscall.Rename(status+"/ran-"+pid, status+"/usage-"+pid)
	}
}

// All attaches packages to their files in dir, or in SEMPATH_DIR if that is
// set. If it cannot, it warns once, and the words go on into memory.
func All(dir string, packages []Package) {
	if chosen, _ := syscall.Getenv("SEMPATH_DIR"); chosen != "" {
		dir = chosen
	}
	if status, _ = syscall.Getenv("SEMPATH_STATUS"); status != "" {
		_ = syscall.Mkdir(status+"/ran-"+decimal(syscall.Getpid()), 0777) // sempath go may be gone
	}
	warned := false
	for i := range packages {
		if err := packages[i].attach(dir); err != nil && !warned {
			warned = true
			warn("sempath: cannot record in " + dir + ": " + err.Error() + "; set SEMPATH_DIR to a folder that can be written\n")
		}
	}
}

type failure string

func (f failure) Error() string { return string(f) }

const errNotOurs = failure("its files are damaged")

// attach maps the package's file, which all processes share. It tries other
// names if that one is damaged or belongs to another user.
//
//go:norace
func (p *Package) attach(dir string) (err error) {
	for try := 0; try <= otherNames; try++ {
		name := dir + "/" + p.Name
		if try > 0 {
			name += "-" + decimal(try)
		}
		var file []byte
		if file, err = p.mapped(name + extension); missing(err) {
			if name, err = p.create(dir, name); err != nil {
				return err
			}
			file, err = p.mapped(name + extension)
		}
		if err == nil {
			cells := file[len(p.Head):]
			*p.Base = unsafe.Pointer(&cells[0])
			for i, seen := range p.Early {
				if seen != 0 {
					cells[i] = 1
				}
			}
			return nil
		}
	}
	return err
}

func (p *Package) mapped(name string) ([]byte, error) {
	file, err := mapFile(name, len(p.Head)+len(p.Early))
	if err != nil {
		return nil, err
	}
	if string(file[:stampAt]) != p.Head[:stampAt] || string(file[stampEnd:len(p.Head)]) != p.Head[stampEnd:] {
		return nil, errNotOurs
	}
	if string(file[stampAt:stampEnd]) < p.Stamp {
		copy(file[stampAt:], p.Stamp)
	}
	return file, nil
}

// create makes the file whole before it has a name that others look for, and
// returns that name. It writes every zero, since a hole in a mapping would
// kill the program once the disk was full.
func (p *Package) create(dir, name string) (string, error) {
	makeFolder(dir)
	content := make([]byte, len(p.Head)+len(p.Early))
	copy(content, p.Head)
	copy(content[stampAt:], p.Stamp)
	for try := 0; ; try++ {
		// Processes in different containers may have the same number.
		own := name + "-" + decimal(syscall.Getpid()) + "-" + decimal(try)
		temporary := own + extension + ".tmp"
		err := writeNew(temporary, content)
		if exists(err) {
			continue
		}
		if err == nil {
			if err = link(temporary, name+extension); exists(err) {
				err = nil
			} else if missing(err) { // the folder was being cleared
				continue
			} else if err != nil { // a file system with no links
				if _, err = mapFile(own+extension, len(content)); missing(err) {
					return own, syscall.Rename(temporary, own+extension)
				}
				name = own
			}
		}
		_ = syscall.Unlink(temporary)
		return name, err
	}
}

// makeFolder makes dir and its parents. A failure shows when a file is made.
func makeFolder(dir string) {
	for i := 1; i <= len(dir); i++ {
		if i == len(dir) || dir[i] == '/' || dir[i] == '\\' {
			_ = syscall.Mkdir(dir[:i], 0777)
		}
	}
}

func writeNew(name string, content []byte) error {
	f, err := open(name, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL)
	if err != nil {
		return err
	}
	for len(content) > 0 && (err == nil || err == syscall.EINTR) {
		var n int
		if n, err = syscall.Write(f, content); n > 0 {
			content = content[n:]
		}
	}
	if closing := syscall.Close(f); err == nil {
		err = closing
	}
	return err
}

func warn(message string) { _, _ = syscall.Write(syscall.Stderr, []byte(message)) }

func decimal(n int) string {
	digit := "0123456789"[n%10 : n%10+1]
	if n < 10 {
		return digit
	}
	return decimal(n/10) + digit
}
