package eventlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxWords is the limit on the words of one report.
const maxWords = 5_000_000

// Novelty tells when the last new word came, so that a soak test knows when to stop.
type Novelty struct {
	Events int64   // how many were read
	Event  int64   // the one that brought the last new word, or 0
	At     lts.Pos // where that one is
}

func (n Novelty) String() string {
	if n.Event == 0 {
		return "no word came in " + text.Count(n.Events, "event")
	}
	return fmt.Sprintf("the last new word came at event %s of %s (%s)", text.Number(n.Event), text.Number(n.Events), n.At)
}

// Tally counts the words of logs that have no model. A word is then K
// consecutive events of one run. Nothing is known to have ended, so none is padded.
type Tally struct {
	K     int
	Runs  int64
	Notes []string
	Novelty

	events   *lts.Graph // for its labels
	labels   map[string]lts.Label
	index    *Index[lts.Label] // of labels
	windows  *kwords.Set
	counts   []int64 // by window
	firsts   []place // likewise
	logs     []string
	distinct int
	recent   [1 << recentBits]step // a cache, which is quicker than the set
}

// NewTally returns an empty tally.
func NewTally(k int) *Tally {
	labels := map[string]lts.Label{}
	return &Tally{K: k, events: lts.NewGraph(), labels: labels, index: NewIndex(labels), windows: kwords.NewSet(k)}
}

// Add reads more logs.
func (t *Tally) Add(ctx context.Context, names []string, opts Options) error {
	open := map[string]*kwords.ID{}
	var lastRun string
	var before *kwords.ID // the last K-1 events of that run
	endRuns := func() { clear(open); before = nil }
	take := func(r *Record) error {
		label := t.index.Find(r.Event)
		known := label != lts.Silent
		if !known && r.Open == EventField && t.startsAnother(r.Event) {
			return ErrHalfWritten
		}
		t.Events++
		if !known && opts.Resets(r.Event) {
			if delete(open, string(r.Run)); len(r.Run) == 0 {
				clear(open)
			}
			before = nil
			return nil
		}
		if !known {
			label = t.events.AddLabel(lts.LabelInfo{Site: string(r.Event)})
			t.labels[string(r.Event)] = label
		}
		if before == nil || string(r.Run) != lastRun {
			lastRun = string(r.Run)
			if before = open[lastRun]; before == nil {
				before = new(kwords.ID)
				open[lastRun] = before
				t.Runs++
			}
		}
		step := t.step(*before, label)
		if *before = step.after; int(step.window) < len(t.counts) && t.counts[step.window] > 0 {
			t.counts[step.window]++
			return nil
		}
		return t.first(step.window, r.Pos())
	}
	summaries, err := Read(ctx, names, opts, Sink{take, endRuns})
	for _, summary := range summaries {
		t.Notes = append(t.Notes, summary.Notes()...)
	}
	return err
}

// step is one slide of the window.
type step struct {
	before        kwords.ID
	label         lts.Label
	window, after kwords.ID
}

const recentBits = 14

func (t *Tally) step(before kwords.ID, label lts.Label) *step {
	s := &t.recent[(uint64(before)<<32|uint64(label))*0x9e3779b97f4a7c15>>(64-recentBits)]
	if s.before != before || s.label != label {
		window := t.windows.Slide(before, label)
		if *s = (step{before, label, window, window}); t.windows.Len(window) == t.K {
			s.after = t.windows.Suffix(window)
		}
	}
	return s
}

func (t *Tally) startsAnother(start []byte) bool {
	for event := range t.labels {
		if len(event) > len(start) && event[:len(start)] == string(start) {
			return true
		}
	}
	return false
}

func (t *Tally) first(window kwords.ID, at lts.Pos) error {
	t.counts = append(t.counts, make([]int64, t.windows.NumIDs()-len(t.counts))...)
	t.firsts = append(t.firsts, make([]place, len(t.counts)-len(t.firsts))...)
	if !slices.Contains(t.logs, at.File) {
		t.logs = append(t.logs, at.File)
	}
	t.counts[window], t.firsts[window] = 1, place{slices.Index(t.logs, at.File), at.Line}
	if t.windows.Len(window) == t.K {
		t.distinct++
		t.Event, t.At = t.Events, at
	}
	// A window brings up to K shorter ones, which take memory too.
	if t.distinct > maxWords || t.windows.NumIDs() > 4*maxWords {
		return at.Errorf("the words pass the limit of %s; lower -k, or if each line differs, pick its event with --event or --match", text.Number(maxWords))
	}
	return nil
}

// Distinct counts the different words so far.
func (t *Tally) Distinct() int { return t.distinct }

// Seen is a word with the number of times that it came.
type Seen struct {
	Word  kwords.Word
	Count int64
	First lts.Pos // of its last event, the first time
}

type place struct{ log, line int }

// Words lists the words, the commonest first and otherwise as they first came,
// with a graph that has no more than their labels' names.
func (t *Tally) Words() ([]Seen, *lts.Graph) {
	windows, events := t.Windows()
	words := slices.DeleteFunc(windows, func(s Seen) bool { return len(s.Word) < t.K })
	slices.SortStableFunc(words, func(a, b Seen) int { return cmp.Compare(b.Count, a.Count) })
	return words, events
}

// Windows lists the words, and the shorter sequences with which runs began.
func (t *Tally) Windows() ([]Seen, *lts.Graph) {
	windows := make([]Seen, 0, t.distinct)
	for id, count := range t.counts {
		if count > 0 {
			first := lts.Pos{File: t.logs[t.firsts[id].log], Line: t.firsts[id].line}
			windows = append(windows, Seen{t.windows.Word(kwords.ID(id)), count, first})
		}
	}
	return windows, t.events
}
