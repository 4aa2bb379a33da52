package record

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// previousFolder holds the old recordings until it is known that a command has
// replaced them. It exists, if only empty, until some session commits.
const previousFolder = ".sempath-previous"

var errInUse = errors.New("another process has locked it")

// Session is one command's use of a folder, as a transaction: the old recordings
// are moved aside when it begins, and come back if it turns out to run nothing.
//
// Two kinds of shared lock keep it from taking away what others record. A
// session holds one on the folder, and a program one on each file that it maps.
type Session struct {
	// Joined says that another session was using the folder, so all its recordings were kept.
	Joined bool
	// InUse says that some recordings were kept because a program has them mapped.
	InUse bool
	// Displaced says that it has moved some recordings aside.
	Displaced bool

	dir     string
	afresh  bool
	created bool
	lock    *lock    // nil if the folder cannot be opened
	kept    []string // what the folder had once the session had begun
	started []string // the names, less their endings, of the recordings that it has added
}

// Begin starts a session, which [Session.Commit] or [Session.Rollback] must end.
// A folder that cannot be made is no error: the program may run elsewhere.
func Begin(dir string, afresh bool) (*Session, error) {
	s := &Session{dir: dir, afresh: afresh}
	if _, err := os.Stat(dir); err != nil {
		s.created = os.MkdirAll(dir, 0o777) == nil
	}
	var err error
	if s.lock, err = lockAlone(folderLock(dir)); errors.Is(err, errInUse) {
		s.lock, s.Joined = lockShared(folderLock(dir)), true
	} else {
		// A session that was killed had replaced the old recordings, if it got as far as new ones.
		if len(stored(dir)) == 0 {
			s.restore()
		}
		_ = os.RemoveAll(s.previous())
		if made := os.Mkdir(s.previous(), 0o777); afresh {
			if err := s.moveAside(made); err != nil {
				s.restore()
				s.lock.release()
				return nil, writeError(dir, err) // old words would pass for new
			}
		}
		s.lock.share()
	}
	s.kept = stored(dir)
	return s, nil
}

func (s *Session) previous() string { return filepath.Join(s.dir, previousFolder) }

// moveAside is given the result of making the folder for that.
func (s *Session) moveAside(made error) error {
	for _, name := range stored(s.dir) {
		err := unlessInUse(name, func() error {
			return cmp.Or(made, os.Rename(name, filepath.Join(s.previous(), filepath.Base(name))))
		})
		if errors.Is(err, errInUse) {
			s.InUse = true
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.Displaced = s.Displaced || err == nil
	}
	return nil
}

// Start adds a recording that has no word yet, and that a rollback takes away again.
func (s *Session) Start(r *Recording) error {
	s.started = append(s.started, filepath.Join(s.dir, r.Head.FileName(r.Package.Path)))
	return r.AddTo(s.dir)
}

// Commit ends a session whose command has recorded, or built a program that will.
func (s *Session) Commit() {
	defer s.lock.release()
	if s.afresh {
		_ = os.RemoveAll(s.previous()) // nothing reads it, and the next session tries again
	} else {
		s.restore() // it was to add to what another session has moved aside
	}
}

// Rollback ends a session whose command ran nothing. If other sessions are using
// the folder, the outcome is left to them.
func (s *Session) Rollback() {
	s.lock.release()
	alone, err := lockAlone(folderLock(s.dir))
	if errors.Is(err, errInUse) {
		return
	}
	defer alone.release()
	if _, err := os.Stat(s.previous()); err == nil {
		for _, name := range stored(s.dir) {
			isOwn := slices.ContainsFunc(s.started, func(stem string) bool { return strings.HasPrefix(name, stem) })
			if isOwn && !slices.Contains(s.kept, name) {
				_ = unlessInUse(name, func() error { return s.takeBack(name) }) // if it stays, its words are still true
			}
		}
		s.restore()
	}
	if s.created {
		_ = os.Remove(s.dir) // only if it is empty
	}
}

// takeBack removes a recording. A program that was built earlier may have added
// to it meanwhile, so its words go to the old one of the same version.
func (s *Session) takeBack(name string) error {
	if _, err := os.Lstat(filepath.Join(s.previous(), filepath.Base(name))); err == nil {
		r, err := readFile(name, decode)
		if err != nil {
			return err
		}
		r.Stamp = Stamp{}
		if err := r.AddTo(s.previous()); err != nil {
			return err
		}
	}
	return os.Remove(name)
}

// restore brings back what was moved aside. What cannot be moved stays there.
func (s *Session) restore() {
	for _, old := range stored(s.previous()) {
		name := filepath.Join(s.dir, filepath.Base(old))
		if _, err := os.Lstat(name); err != nil {
			_ = os.Rename(old, name)
		} else if r, err := readFile(old, decode); err != nil || r.AddTo(s.dir) == nil {
			_ = os.RemoveAll(old)
		}
	}
	_ = os.Remove(s.previous())
}

// unlessInUse acts on a file, or a running test's folder, while no program has it mapped.
func unlessInUse(name string, act func() error) error {
	files := []string{name}
	if strings.HasSuffix(name, runningExtension) {
		files, _ = list(name, Extension) // then there is nothing to map
	}
	for _, file := range files {
		l, err := lockAlone(file)
		if errors.Is(err, errInUse) {
			return err
		}
		defer l.release()
	}
	return act()
}

// stored lists what sempath has written in dir. It knows a file by its first
// bytes as well as by its name.
func stored(dir string) []string {
	names, _ := list(dir, Extension, Extension+".tmp", testExtension, findingsExtension, runningExtension) // what cannot be listed is in no report
	return slices.DeleteFunc(names, func(name string) bool { return !isOurs(name) })
}

func isOurs(name string) bool {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir() && strings.HasSuffix(name, runningExtension)
	}
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(family))))
	// A crash may leave a file that is cut short, or that holds only zeros.
	written := strings.TrimRight(string(start), "\x00")
	return err == nil && (strings.HasPrefix(family, written) || strings.HasPrefix(testFamily, written) || strings.HasPrefix(findingsFamily, written))
}
