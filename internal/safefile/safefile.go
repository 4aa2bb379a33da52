// Package safefile replaces files whole or not at all.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/sempath/sempath/lts"
)

// Write gives the file name the bytes that write produces. They go to a
// temporary file that is renamed into place, so any failure leaves the old file
// as it was. A link is followed, and a device or pipe is written directly.
func Write(name string, write func(io.Writer) error) error {
	err := replace(name, write)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return lts.Pos{File: name}.Errorf("cannot be written: %v", pathErr.Err)
	}
	return err
}

// unfinished holds the names of the temporary files that are being written.
var unfinished sync.Map

// Abandon removes the temporary files of the writes under way, for a process that is about to exit.
func Abandon() {
	for name := range unfinished.Range {
		os.Remove(name.(string))
	}
}

func replace(name string, write func(io.Writer) error) error {
	old, err := os.Stat(name)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		f, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer f.Close()
		return fill(f, write)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	temporary := filepath.Join(filepath.Dir(name), ".sempath-"+rand.Text()+".tmp")
	unfinished.Store(temporary, nil)
	defer unfinished.Delete(temporary)
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer f.Close()
	if exists {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err := fill(f, write); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}

func fill(f *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(f, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
