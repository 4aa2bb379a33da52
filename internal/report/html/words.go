package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const (
	// maxListed bounds the words of all lengths together. With more, a browser
	// takes many seconds and gigabytes. The scores count every word regardless.
	maxListed = 1_000_000
	// maxNamedRuns bounds the runs named for one word, or the size would grow as runs times words.
	maxNamedRuns = 30
)

// wordTable holds the words of every length as a trie, shortest first, so a
// word takes the same room however long it is. Its columns have a row for each
// word, and row 0 is the empty word.
type wordTable struct {
	Longest int `json:"longest"` // less than k if the longer words were too many

	Prefix []int32     `json:"prefix"` // the row of the word without its last label
	Last   []lts.Label `json:"last"`
	Status []int       `json:"status"` // an index into statuses
	// Cause is the row of the [coverage.Report.Cause] of a missing or unknown
	// word, or 0 if that is the word itself.
	Cause []int32 `json:"cause"`
	// Evidence is an index into Covers, Witnesses or Reasons, as the status has it.
	Evidence []int `json:"evidence"`

	Covers    []cover   `json:"covers"`
	Witnesses []witness `json:"witnesses"`
	Reasons   []string  `json:"reasons"`
	// Uncounted gives, by row, an index into Covers for a word that only runs which do not count have.
	Uncounted map[int32]int `json:"uncounted"`
	// Unordered gives, by row, an index into Reasons of what may choose the order of a word.
	Unordered map[int32]int `json:"unordered"`
	// Routes gives, by row, the places of a word with a label that several statements share.
	Routes map[int32][]int `json:"routes"`
}

type cover struct {
	Runs  []int `json:"runs"` // the first
	Count int   `json:"count"`
}

// A witness is flags to paste into a shell, or else a Go test.
type witness struct {
	Paste string   `json:"paste"`
	Body  []string `json:"body,omitempty"` // the statements of a Go test
	// Interrupts says where they come.
	Interrupts []string `json:"interrupts,omitempty"`

	test *lts.Test
}

func witnessOf(t lts.Test) witness {
	if t.Go != "" {
		return witness{Paste: strings.Join(safeLines(strings.Split(t.Go, "\n")), "\n"), Body: safeLines(t.GoBody())}
	}
	return witness{Paste: render.Flags(t), test: &t}
}

// maxTraced bounds the witnesses that are run again to place their interrupts. Those of the shortest words come first.
const maxTraced = 5000

func (t *wordTable) placeInterrupts(subject coverage.Tracer) {
	for i, w := range t.Witnesses[:min(len(t.Witnesses), maxTraced)] {
		if w.test != nil {
			t.Witnesses[i].Interrupts = native.Interrupts(subject, *w.test)
		}
	}
}

// statuses has the order of STATUSES in report.js.
var statuses = []coverage.Status{coverage.Covered, coverage.Missing, coverage.Unknown, coverage.Infeasible, coverage.Excluded}

func newWordTable(r *coverage.Report, l *layout, room int) *wordTable {
	t := &wordTable{
		Prefix: []int32{0}, Last: []lts.Label{lts.Silent}, Status: []int{0}, Cause: []int32{0}, Evidence: []int{0},
		Uncounted: map[int32]int{}, Unordered: map[int32]int{}, Routes: map[int32][]int{},
	}
	words, rows := kwords.NewSet(r.K), map[kwords.ID]int32{}
	evidence := evidenceOf(t)
	causeOf := func(e coverage.Entry) int32 {
		if e.Status == coverage.Missing || e.Status == coverage.Unknown {
			if cause := r.Cause(e).Word; len(cause) < len(e.Word) {
				return rows[words.Add(cause)]
			}
		}
		return 0
	}
	for length := 1; length <= r.K; length++ {
		for range r.Level(length) {
			if room--; room < 0 && length > 1 {
				return t
			}
		}
		t.Longest = length
		for e := range r.Level(length) {
			id, row := words.Add(e.Word), int32(len(t.Last))
			rows[id] = row
			t.Prefix, t.Last = append(t.Prefix, rows[words.Prefix(id)]), append(t.Last, words.Last(id))
			t.Status, t.Evidence = append(t.Status, slices.Index(statuses, e.Status)), append(t.Evidence, evidence(e))
			t.Cause = append(t.Cause, causeOf(e))
			if runs := r.UncountedRunsOf(e.Word); len(runs) > 0 && e.Status != coverage.Covered {
				t.Uncounted[row] = evidence(coverage.Entry{Status: coverage.Covered, Runs: runs})
			}
			if cause := native.Unordered(r, e.Word); cause != "" {
				t.Unordered[row] = evidence(coverage.Entry{Status: coverage.Infeasible, Reason: cause})
			}
			if l.isAmbiguous(e.Word) {
				for _, edge := range r.EdgesOf(e.Word) {
					t.Routes[row] = append(t.Routes[row], l.place(edge))
				}
			}
		}
	}
	return t
}

// evidenceOf returns a function that files an entry's evidence in t, once for
// all the words that share it.
func evidenceOf(t *wordTable) func(coverage.Entry) int {
	covers, witnesses, reasons := map[string]int{}, map[*lts.Test]int{}, map[string]int{}
	return func(e coverage.Entry) int {
		switch e.Status {
		case coverage.Covered:
			c := cover{e.Runs[:min(len(e.Runs), maxNamedRuns)], len(e.Runs)}
			return intern(covers, &t.Covers, fmt.Sprint(c), func() cover { return c })
		case coverage.Missing:
			return intern(witnesses, &t.Witnesses, e.Witness, func() witness { return witnessOf(*e.Witness) })
		case coverage.Infeasible:
			return intern(reasons, &t.Reasons, e.Reason, func() string { return text.Safe(e.Reason) })
		case coverage.Unknown, coverage.Excluded:
		}
		return 0
	}
}

func intern[K comparable, V any](index map[K]int, list *[]V, key K, value func() V) int {
	if _, known := index[key]; !known {
		index[key], *list = len(*list), append(*list, value())
	}
	return index[key]
}
