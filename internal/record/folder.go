package record

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Folder is what some folders hold between them.
type Folder struct {
	// Recordings come newest first, with equal versions merged. They have the words of the tests too.
	Recordings []*Recording
	Tests      []*Test // the last run of each, by package and name
	Findings   []*Findings
	Damaged    []error // one for each file that was left out
	// Unread has those of them that are named as the recording of a version which no other file has.
	Unread []string
}

// ErrEmpty is the cause when a folder has no recordings.
var ErrEmpty = errors.New("the folder has no recordings")

// Read reads some folders. Their order makes no difference to the recordings.
func Read(dirs ...string) (*Folder, error) {
	f, byDigest := &Folder{}, map[string]*Recording{}
	var testFiles []string
	readRecording := func(name string) {
		if r, err := readFile(name, decode); err != nil {
			if f.leaveOut(name, err) {
				f.Unread = append(f.Unread, name)
			}
		} else if same := byDigest[r.Head.Digest()]; same != nil {
			same.add(r)
		} else {
			byDigest[r.Head.Digest()] = r
		}
	}
	for _, dir := range dirs {
		// Running tests come first, so that one which ends meanwhile is among the files.
		running := ofRunningTests(dir)
		for _, name := range running {
			readRecording(name)
		}
		names, err := list(dir, Extension, testExtension)
		if err != nil {
			return nil, text.FileError(dir, err)
		}
		if len(names)+len(running) == 0 {
			return nil, fmt.Errorf("%s: %w; make some with: sempath go test ./...", dir, ErrEmpty) //nolint:staticcheck // the dots are a pattern
		}
		f.readFindings(dir)
		for _, name := range names {
			if strings.HasSuffix(name, testExtension) {
				testFiles = append(testFiles, name)
			} else {
				readRecording(name)
			}
		}
	}
	if len(byDigest) == 0 {
		damage := cmp.Or(errors.Join(f.Damaged...), fmt.Errorf("%s: %w", dirs[0], ErrEmpty))
		return nil, fmt.Errorf("%w; no recording is left, so record again", damage)
	}
	for _, name := range testFiles {
		t, err := readFile(name, decodeTest)
		if err == nil {
			err = t.addCells(byDigest)
		}
		if err != nil {
			f.leaveOut(name, err)
		} else {
			f.Tests = append(f.Tests, t)
		}
	}
	f.Tests = latest(f.Tests)
	f.Recordings = slices.SortedFunc(maps.Values(byDigest), func(a, b *Recording) int {
		return cmp.Or(b.Stamp.Compare(a.Stamp), bytes.Compare(a.Head, b.Head))
	})
	f.Unread = slices.DeleteFunc(f.Unread, func(name string) bool {
		digest := digestInName(name)
		return digest == "" || slices.ContainsFunc(f.Recordings, func(r *Recording) bool { return strings.HasPrefix(r.Head.Digest(), digest) })
	})
	return f, nil
}

func (f *Folder) leaveOut(name string, why error) (isDamaged bool) {
	if _, err := os.Lstat(name); err != nil && strings.HasSuffix(filepath.Dir(name), runningExtension) {
		return false // its test has just ended
	}
	f.Damaged = append(f.Damaged, lts.Pos{File: name}.Errorf("damaged, and left out: %v", why))
	return true
}

// AddTo adds all that was read to the folder dir.
func (f *Folder) AddTo(dir string) error {
	for _, r := range f.Recordings {
		if err := r.AddTo(dir); err != nil {
			return err
		}
	}
	for _, t := range f.Tests {
		if err := t.AddTo(dir); err != nil {
			return err
		}
	}
	for _, found := range f.Findings {
		if err := found.AddTo(dir); err != nil {
			return err
		}
	}
	for _, name := range f.Unread {
		if err := markUnread(filepath.Join(dir, filepath.Base(name))); err != nil {
			return writeError(dir, err)
		}
	}
	return nil
}

// markUnread leaves an empty file for a damaged one, so that a merged folder
// still shows that a package is missing. A file of that name stays as it is.
func markUnread(name string) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func list(dir string, suffixes ...string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(e.Name(), suffix) }) {
			names = append(names, filepath.Join(dir, e.Name()))
		}
	}
	return names, err
}

func readFile[T any](name string, decode func([]byte) (*T, error)) (*T, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, cause(err)
	}
	return decode(data)
}

func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (r *Recording) add(other *Recording) {
	if other.Stamp.Compare(r.Stamp) > 0 {
		r.Stamp = other.Stamp
	}
	for i, seen := range other.Cells {
		r.Cells[i] |= seen
	}
}

func writeError(dir string, err error) error {
	if err == nil {
		return nil
	}
	return lts.Pos{File: dir}.Errorf("recordings cannot be written here: %v", cause(err))
}

// AddTo adds the recording's words to the folder dir. A running program may
// have the file mapped, so one that exists is added to and never replaced.
func (r *Recording) AddTo(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return writeError(dir, err)
	}
	base := filepath.Join(dir, r.Head.FileName(r.Package.Path))
	name := base + Extension
	for try := 1; ; try++ {
		if _, err := os.Lstat(name); err != nil {
			if err := r.create(name); !errors.Is(err, fs.ErrExist) {
				return writeError(dir, err)
			}
		}
		if old, err := readFile(name, split); err == nil && len(old.Cells) == len(r.Cells) && slices.Max(old.Cells) <= 1 && bytes.Equal(old.Head, r.Head) {
			return writeError(dir, r.update(name, old))
		}
		name = fmt.Sprintf("%s-%d%s", base, try, Extension)
	}
}

func (r *Recording) create(name string) error {
	content := slices.Concat(r.Head, r.Cells)
	copy(content[stampAt:], r.Stamp[:])
	own := strings.TrimSuffix(name, Extension) + "-" + rand.Text() + Extension
	temporary := own + ".tmp"
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, content, 0o666); err != nil {
		return err
	}
	if err := os.Link(temporary, name); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Rename(temporary, own) // a file system with no links
}

// update writes only ones, and so cannot undo what a program has just written.
func (r *Recording) update(name string, old *Recording) error {
	f, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if r.Stamp.Compare(old.Stamp) > 0 {
		_, err = f.WriteAt(r.Stamp[:], stampAt)
	}
	for i := 0; i < len(r.Cells) && err == nil; i++ {
		if r.Cells[i] > old.Cells[i] {
			from := i
			for i < len(r.Cells) && r.Cells[i] == 1 {
				i++
			}
			_, err = f.WriteAt(r.Cells[from:i], int64(len(r.Head)+from))
		}
	}
	return cmp.Or(err, f.Close())
}
