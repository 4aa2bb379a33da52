package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// A file of findings is findingsMagic, and then Findings as gzipped JSON.
const (
	findingsExtension = ".spfound"
	findingsFamily    = "sempath gen "
	findingsMagic     = findingsFamily + "1\n"
)

// Findings is what generated tests have shown of one version of a package.
// Their words are kept apart from the recording's, which are the user's own.
type Findings struct {
	Package string `json:"package"`
	Digest  string `json:"digest"` // of the recording whose cells the witnesses name
	// Sources has digests, by import path, of the source that the tests ran. If any is edited, they are stale.
	Sources   map[string]string `json:"sources"`
	Witnesses []Generated       `json:"witnesses"`
	Crashes   []Generated       `json:"crashes"`
	Notes     []string          `json:"notes"`
}

// Generated is a test that has been compiled from its source and run.
type Generated struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Cells  []int  `json:"cells,omitempty"` // that a witness set
	// These are for a crash.
	What string `json:"what,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (g Generated) test() lts.Test { return lts.Test{Name: g.Name, Go: g.Source} }

// AddTo writes the findings to the folder dir, under a name that only equal ones have.
func (f *Findings) AddTo(dir string) error {
	return writeZipped(dir, path.Base(f.Package), findingsExtension, findingsMagic, f)
}

func decodeFindings(data []byte) (*Findings, error) {
	switch {
	case !bytes.HasPrefix(data, []byte(findingsFamily)):
		return nil, errors.New("it does not start as a file of generated tests does")
	case !bytes.HasPrefix(data, []byte(findingsMagic)):
		return nil, otherFormat(data, "format 1")
	}
	return readZipped(data[len(findingsMagic):], func(f *Findings) bool {
		return f.Digest != "" && !slices.ContainsFunc(slices.Concat(f.Witnesses, f.Crashes), func(g Generated) bool { return g.Source == "" })
	})
}

func (f *Folder) readFindings(dir string) {
	names, _ := list(dir, findingsExtension) // it has just been listed
	for _, name := range names {
		if found, err := readFile(name, decodeFindings); err != nil {
			f.leaveOut(name, err)
		} else {
			f.Findings = append(f.Findings, found)
		}
	}
}

// isStale reports whether the newest recording of any package that the tests ran is of other source.
func (f *Folder) isStale(found *Findings) bool {
	seen := map[string]bool{}
	for _, r := range f.Recordings {
		path := r.Package.Path
		if !seen[path] && !r.Package.Unbuilt && found.Sources[path] != "" && r.Package.Sources[path] != found.Sources[path] {
			return true
		}
		seen[path] = seen[path] || !r.Package.Unbuilt
	}
	return !slices.ContainsFunc(f.Recordings, func(r *Recording) bool { return r.Head.Digest() == found.Digest })
}

// witness is a generated test, with its cells by the digest of their recording.
type witness struct {
	test  lts.Test
	cells cells
}

func (s *Subject) addFindings(folder *Folder) {
	d := &s.description
	var stale, fresh, notes []string
	for _, found := range folder.Findings {
		if folder.isStale(found) {
			stale = append(stale, found.Package)
			continue
		}
		fresh, notes = append(fresh, found.Package), append(notes, found.Notes...)
		for _, w := range found.Witnesses {
			s.witnesses = append(s.witnesses, witness{w.test(), cells{found.Digest: w.Cells}})
		}
		for _, c := range found.Crashes {
			d.Crashes = append(d.Crashes, coverage.Crash{What: c.What, At: lts.Pos{File: c.File, Line: c.Line}, Witness: c.test()})
		}
	}
	// The order of the folders must make no difference, and a word takes the first witness that it is offered.
	shorter := func(a, b lts.Test) int { return cmp.Or(len(a.Go)-len(b.Go), strings.Compare(a.Go, b.Go)) }
	slices.SortFunc(s.witnesses, func(a, b witness) int { return shorter(a.test, b.test) })
	slices.SortFunc(d.Crashes, func(a, b coverage.Crash) int {
		return cmp.Or(strings.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, shorter(a.Witness, b.Witness))
	})
	d.Crashes = slices.CompactFunc(d.Crashes, func(a, b coverage.Crash) bool { return a.At == b.At })
	if stale = slices.DeleteFunc(stale, func(path string) bool { return slices.Contains(fresh, path) }); len(stale) > 0 {
		slices.Sort(stale)
		notes = append(notes, "changed since they were explored, so their generated tests are set aside: "+strings.Join(slices.Compact(stale), ", "))
	}
	slices.Sort(notes)
	d.Notes = append(d.Notes, slices.Compact(notes)...)
}

// offerWitnesses gives the ledger the words that each generated test had when it was replayed.
func (s *Subject) offerWitnesses(ctx context.Context, ledger *coverage.Ledger) {
	if len(s.witnesses) == 0 {
		return
	}
	owners := s.owners()
	for _, w := range s.witnesses {
		ledger.WitnessBy(ctx, w.test, func(_ context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
			return lts.Run{Test: test, End: lts.Terminated}, owners.words(w.cells, opts.K)
		})
	}
}
