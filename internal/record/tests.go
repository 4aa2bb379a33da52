package record

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/safefile"
)

// A test's file is testMagic, and then a Test as gzipped JSON.
const (
	testExtension = ".sptest"
	testFamily    = "sempath run "
	testMagic     = testFamily + "1\n"
)

// runningExtension ends the name of the folder in which one test records while it runs.
const runningExtension = ".sprun"

// Verdict is how a test ended.
type Verdict string

// The verdicts.
const (
	Pass        Verdict = "pass"
	Fail        Verdict = "fail"
	Skip        Verdict = "skip"
	Interrupted Verdict = "interrupted"
)

// Test is one run of a top-level test, in a process of its own.
type Test struct {
	Package string  `json:"package"`
	Name    string  `json:"name"`
	Time    int64   `json:"time,string"` // nanoseconds since 1970
	Verdict Verdict `json:"verdict"`
	Why     string  `json:"why,omitempty"`
	// Cells lists those that it set, by the digest of each recording.
	Cells map[string][]int `json:"cells"`
}

// StartTest makes a folder for one test to record in. It is within dir, and is
// read with it, so the words count at once, and also if the test never ends.
func StartTest(dir, name string) (own string, err error) {
	own = filepath.Join(dir, plainName(name)+"-"+strings.ToLower(rand.Text()[:10])+runningExtension)
	return own, writeError(dir, os.MkdirAll(own, 0o777))
}

// EndTest removes a test's folder, unless a program that it started still records there.
func EndTest(own string) {
	_ = unlessInUse(own, func() error { return os.RemoveAll(own) }) // if it stays, its words are still true
}

func ofRunningTests(dir string) (names []string) {
	folders, _ := list(dir, runningExtension) // the caller lists dir too
	for _, own := range folders {
		files, _ := list(own, Extension) // the test may have ended
		names = append(names, files...)
	}
	return names
}

// Collect takes the test's cells from the folder own, in which only it has
// recorded, and adds the test to dir.
func (t *Test) Collect(own, dir string) error {
	names, err := list(own, Extension)
	if err != nil {
		return err
	}
	t.Cells = map[string][]int{}
	for _, name := range names {
		r, err := readFile(name, split)
		if err != nil {
			return fmt.Errorf("what %s recorded is damaged: %w", t.Name, err)
		}
		digest := r.Head.Digest()
		for cell, seen := range r.Cells {
			if seen != 0 {
				t.Cells[digest] = append(t.Cells[digest], cell)
			}
		}
		// The test may have started a program that was built at another time.
		if _, err := os.Stat(filepath.Join(dir, filepath.Base(name))); err != nil {
			if err := r.describe(); err != nil {
				return fmt.Errorf("what %s recorded is damaged: %w", t.Name, err)
			}
			if err := r.AddTo(dir); err != nil {
				return err
			}
		}
	}
	return t.AddTo(dir)
}

// AddTo writes the test to the folder dir, under a name that only an equal one has.
func (t *Test) AddTo(dir string) error { return writeZipped(dir, t.Name, testExtension, testMagic, t) }

// writeZipped writes magic and then a value as gzipped JSON, under a name that only an equal value has.
func writeZipped[T any](dir, name, extension, magic string, value *T) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return writeError(dir, err)
	}
	content, _ := json.Marshal(value) // plain data always encodes
	name = fmt.Sprintf("%s-%.8x%s", plainName(name), sha256.Sum256(content), extension)
	return safefile.Write(filepath.Join(dir, name), func(w io.Writer) error {
		_, _ = io.WriteString(w, magic) // an error comes again from Close
		zipped := gzip.NewWriter(w)
		_, _ = zipped.Write(content)
		return zipped.Close()
	})
}

// readZipped reads what follows the magic of such a file.
func readZipped[T any](data []byte, makesSense func(*T) bool) (value *T, err error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(unzipped, maxDescription))
	}
	if err != nil {
		return nil, errors.New("it fails its checksum")
	}
	if json.Unmarshal(data, &value) != nil || value == nil || !makesSense(value) {
		return nil, errors.New("it makes no sense")
	}
	return value, nil
}

func decodeTest(data []byte) (*Test, error) {
	if !bytes.HasPrefix(data, []byte(testFamily)) {
		return nil, errors.New("it does not start as a test's recording does")
	}
	if !bytes.HasPrefix(data, []byte(testMagic)) {
		return nil, otherFormat(data, "format 1")
	}
	return readZipped(data[len(testMagic):], func(t *Test) bool {
		return t.Name != "" && slices.Contains([]Verdict{Pass, Fail, Skip, Interrupted}, t.Verdict)
	})
}

// addCells sets the test's cells in the recordings, which are given by digest.
func (t *Test) addCells(recordings map[string]*Recording) error {
	for digest, cells := range t.Cells {
		outside := func(cell int) bool { return cell < 0 || cell >= len(recordings[digest].Cells) }
		if recordings[digest] != nil && slices.ContainsFunc(cells, outside) {
			return errors.New("it has words that its package has not")
		}
	}
	for digest, cells := range t.Cells {
		for i := 0; i < len(cells) && recordings[digest] != nil; i++ {
			recordings[digest].Cells[cells[i]] = 1
		}
	}
	return nil
}

// latest keeps the last run of each test, and sorts them by package and name.
func latest(tests []*Test) []*Test {
	same := func(a, b *Test) int { return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name)) }
	slices.SortFunc(tests, func(a, b *Test) int {
		return cmp.Or(same(a, b), cmp.Compare(b.Time, a.Time), cmp.Compare(a.Verdict, b.Verdict))
	})
	return slices.CompactFunc(tests, func(a, b *Test) bool { return same(a, b) == 0 })
}
