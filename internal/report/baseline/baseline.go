// Package baseline compares a report with an earlier one, whose lines may have moved.
package baseline

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Baseline is an earlier JSON report of the cover command.
type Baseline struct {
	file   string
	stored storedReport
}

type storedReport struct {
	Format  int     `json:"format"`
	K       int     `json:"k"`
	Subject Subject `json:"subject"`
	Labels  []Label `json:"labels"`
	Words   []struct {
		Word   []string        `json:"word"`
		Status coverage.Status `json:"status"`
	} `json:"words"`
}

// Read reads a report.
func Read(file string) (*Baseline, error) {
	data, err := readFile(file)
	if err != nil {
		return nil, err
	}
	return parseBaseline(file, data)
}

// readFile has no limit on size, as [text.ReadFile] has.
func readFile(file string) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, text.FileError(file, err)
	}
	defer f.Close()
	data, err := io.ReadAll(text.NewReader(f))
	if err != nil {
		return nil, text.FileError(file, err)
	}
	return data, nil
}

func parseBaseline(file string, data []byte) (*Baseline, error) {
	const advice = "a baseline is what `sempath cover -o FILE.json` wrote"
	b, pos := &Baseline{file: file}, lts.Pos{File: file}
	err := json.Unmarshal(data, &b.stored)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := string(data[:syntax.Offset])
		pos.Line, pos.Col = 1+strings.Count(before, "\n"), max(1, len(before)-strings.LastIndex(before, "\n")-1)
		return nil, pos.Errorf("this is not JSON: %v; %s", err, advice)
	}
	switch {
	case b.stored.Format > render.Format:
		return nil, pos.Errorf("this report has format %d, and this sempath reads format %d; upgrade sempath", b.stored.Format, render.Format)
	case err != nil, b.stored.Format < 1, b.stored.K < 1, b.stored.K > kwords.MaxK, b.stored.Words == nil, b.stored.Labels == nil:
		return nil, pos.Errorf("this is not a report of coverage; %s", advice)
	}
	return b, nil
}

// K returns the length of the baseline's words.
func (b *Baseline) K() int { return b.stored.K }

// CoveredFiles returns the set of files in which the baseline has a covered word.
func (b *Baseline) CoveredFiles() map[string]bool {
	fileOf, files := map[string]string{}, map[string]bool{}
	for _, l := range b.stored.Labels {
		fileOf[l.Name] = l.File
	}
	for _, w := range b.stored.Words {
		if w.Status == coverage.Covered && len(w.Word) > 0 {
			files[fileOf[w.Word[0]]] = true
		}
	}
	return files
}

// Fits says why a measurement cannot be held against the baseline, if it cannot.
func (b *Baseline) Fits(k int, subject coverage.Description) error {
	pos, was := lts.Pos{File: b.file}, b.stored.Subject
	switch {
	case was.Kind != subject.Kind:
		return pos.Errorf("this baseline is of another kind of subject: %s, not %s", was.Kind, subject.Kind)
	case b.stored.K != k, was.Labels != subject.Alphabet.String():
		return pos.Errorf("this baseline was measured with -k %d --labels %s; use the same, or make a new one", b.stored.K, was.Labels)
	}
	return nil
}

// Change is how the covered words differ from a baseline's.
type Change struct {
	Gained []coverage.Entry // covered now, and not then
	Lost   []coverage.Entry // covered then, and not now
	// Unordered were covered then and are not now, but an order that no test controls may be why.
	Unordered []coverage.Entry
	Gone      int // covered then, and no obligation now
	// Unrelated says that the baseline is of other code: it shares no file with the
	// report, and most of its labels are not found. So it can show no loss.
	Unrelated bool
}

// Against compares a report that the baseline fits. A word that is excluded only
// for being out of focus still counts; exclude, which may be nil, is that of the
// report's [coverage.Options].
func (b *Baseline) Against(r *coverage.Report, exclude func(lts.Label) bool) *Change {
	leftOut := func(l lts.Label) bool { return r.Graph.Info(l).Ignored || exclude != nil && exclude(l) }
	today := Labels(r)
	labels := matchLabels(b.stored.Labels, today)
	change := &Change{Unrelated: 2*(len(labels)-1) < len(b.stored.Labels) && !shareAFile(b.stored.Labels, today)} // ε always matches
	was, count := kwords.NewSet(r.K), 0
	listed := map[kwords.ID]bool{}
	for _, old := range b.stored.Words {
		if old.Status != coverage.Covered {
			continue
		}
		count++
		var w kwords.Word
		for _, name := range old.Word {
			if labels[name] != lts.Silent {
				w = append(w, labels[name])
			}
		}
		if len(w) == len(old.Word) {
			listed[was.Add(w)] = true
		}
	}
	for e := range r.Words(r.K) {
		if e.Status == coverage.Infeasible || slices.ContainsFunc(e.Word.Unpadded(), leftOut) {
			continue
		}
		id, found := was.Find(e.Word)
		switch then, now := found && listed[id], len(r.RunsOf(e.Word)) > 0; {
		case then && now:
			count--
		case now:
			change.Gained = append(change.Gained, e)
		case then && lostToOrder(r, was, e.Word):
			change.Unordered = append(change.Unordered, e)
		case then:
			change.Lost = append(change.Lost, e)
		}
	}
	change.Gone = count - len(change.Lost) - len(change.Unordered)
	return change
}

// lostToOrder reports whether each minimal factor of w that no longer runs depends
// on a chosen order. So a branch that is lost does not hide in a word that does.
func lostToOrder(r *coverage.Report, was *kwords.Set, w kwords.Word) bool {
	if r.Subject.Unordered == nil {
		return false
	}
	lost := func(w kwords.Word) bool { return len(w.Unpadded()) > 0 && len(r.RunsOf(w)) == 0 }
	gained := func(l lts.Label) bool { return !lost(kwords.Word{l}) && !was.Has(kwords.Word{l}) }
	for from := range w {
		for to := from + 1; to <= len(w); to++ {
			if factor := w[from:to]; lost(factor) && !lost(factor[1:]) && !lost(factor[:len(factor)-1]) {
				if cause, instead := r.Subject.Unordered(factor); cause == "" || len(instead) > 0 && !slices.ContainsFunc(instead, gained) {
					return false
				}
			}
		}
	}
	return true
}

// Subject says what a JSON report is about.
type Subject struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Labels string `json:"labels"`
}
