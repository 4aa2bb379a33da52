//go:build unix

package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// folder is a folder of recordings, whose packages stand for who wrote them.
type folder struct {
	*testing.T
	dir string
}

func withOldWords(t *testing.T) folder {
	f := folder{t, t.TempDir()}
	f.record("old", 1)
	return f
}

func (f folder) of(path string, ran byte) *Recording {
	return version(f.T, ran, func(p *Package, _ *Func) { p.Path = path })
}

func (f folder) record(path string, ran byte) { require.NoError(f, f.of(path, ran).AddTo(f.dir)) }

func (f folder) start(s *Session, path string) { require.NoError(f, s.Start(f.of(path, 0))) }

func (f folder) begin(afresh bool) *Session {
	s, err := Begin(f.dir, afresh)
	require.NoError(f, err)
	return s
}

// has checks which packages have a word, and that there is no other.
func (f folder) has(paths ...string) {
	f.Helper()
	read, err := Read(f.dir)
	if len(paths) == 0 && errors.Is(err, ErrEmpty) {
		return
	}
	require.NoError(f, err)
	var found []string
	for _, r := range read.Recordings {
		require.Contains(f, r.Cells, byte(1), r.Package.Path)
		found = append(found, r.Package.Path)
	}
	require.Equal(f, paths, slices.Sorted(slices.Values(found)))
}

func TestCommitReplacesAndRollbackRestores(t *testing.T) {
	f := withOldWords(t)
	s := f.begin(true)
	f.has()
	f.start(s, "old")
	f.start(s, "new")
	s.Rollback()
	f.has("old")
	require.NoDirExists(t, s.previous())

	s = f.begin(true)
	f.record("new", 1)
	s.Commit()
	f.has("new")
	require.NoDirExists(t, s.previous())
}

func TestRollbackTakesBackOnlyItsOwn(t *testing.T) {
	for _, afresh := range []bool{true, false} {
		f := withOldWords(t)
		f.record("built", 0)
		s := f.begin(afresh)
		f.start(s, "built")
		f.start(s, "broken")
		f.record("built", 1) // programs that start and end meanwhile
		f.record("other", 1)
		s.Rollback()
		f.has("built", "old", "other")
	}
}

func TestTwoSessionsAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		first, second func(*Session)
		appends       bool
		want          []string
	}{
		"both run":            {(*Session).Commit, (*Session).Commit, false, []string{"first", "second"}},
		"one runs nothing":    {(*Session).Rollback, (*Session).Commit, false, []string{"first", "second"}},
		"the other does":      {(*Session).Commit, (*Session).Rollback, false, []string{"first", "second"}},
		"one appends instead": {(*Session).Rollback, (*Session).Commit, true, []string{"first", "old", "second"}},
		"neither runs":        {(*Session).Rollback, (*Session).Rollback, false, []string{"first", "old"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := withOldWords(t)
			first := f.begin(true)
			f.record("first", 1)
			second := f.begin(!c.appends)
			require.True(t, second.Joined)
			f.start(second, "second")
			f.record("second", 1)
			c.first(first)
			c.second(second)
			f.has(c.want...)
		})
	}
}

func TestAKilledSessionHasReplacedTheOldWordsOnceItHasNew(t *testing.T) {
	f := withOldWords(t)
	f.begin(true).lock.release()
	f.begin(false).Commit()
	f.has("old")

	killed := f.begin(true)
	f.record("killed", 1)
	killed.lock.release()
	f.begin(true).Rollback()
	f.has("killed")
}

func TestAMappedFileStays(t *testing.T) {
	f := withOldWords(t)
	own, err := StartTest(f.dir, "TestServer")
	require.NoError(t, err)
	folder{t, own}.record("server", 1)
	program := lockShared(ofRunningTests(f.dir)[0])
	EndTest(own)
	s := f.begin(true)
	require.True(t, s.InUse)
	f.has("server")
	program.release()
	s.Rollback()
	f.has("old", "server")
	f.begin(true).Commit()
	f.has()
}

func TestOnlyRecordingsAreCleared(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"empty.sprec": "", "short.sprec": "semp", "zeros.sptest": "\x00\x00", "half.sprec.tmp": magic, "mine.sprec": "mine", "mine.txt": "",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	folder{t, dir}.begin(true).Commit()
	left, err := filepath.Glob(dir + "/*")
	require.NoError(t, err)
	require.Equal(t, []string{dir + "/mine.sprec", dir + "/mine.txt"}, left)
}
