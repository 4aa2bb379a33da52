package coverage

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Report is the result of [Measure], and the one thing that every output reads.
// It knows the words of each length from 1 to K, and a method that is asked for
// longer ones panics. It may be read from many goroutines.
type Report struct {
	Subject Description
	Graph   *lts.Graph
	K       int
	Runs    []lts.Run
	// TimedOut says that time ran out with words still open, and Interrupted
	// that the caller stopped the work. Either way the report is true, but
	// another call may know more.
	TimedOut, Interrupted bool
	// Contradictions lists words that ran although they were thought
	// impossible. Each is a bug in the subject or in sempath.
	Contradictions []kwords.Word
	// Unmeasured names source files that should have been measured and were
	// not. The caller, who alone can know of them, sets it.
	Unmeasured []string

	ledger *Ledger
	levels [][]kwords.ID // by length
	edges  func() map[lts.Label][]lts.Edge
}

// Entry is one word with its status and the evidence for it. The evidence is
// shared with the report, and must not be changed.
type Entry struct {
	Word    kwords.Word
	Status  Status
	Runs    []int     // if covered: indices into Report.Runs
	Witness *lts.Test // if missing; its Steps is set if the word comes after [lts.TraceSteps]
	Reason  string    // if infeasible
}

func newReport(l *Ledger, runs []lts.Run) (*Report, error) {
	r := &Report{
		Subject: l.subject.Describe(), Graph: l.graph, K: l.opts.K, Runs: runs,
		ledger: l, levels: make([][]kwords.ID, l.opts.K+1),
	}
	r.edges = sync.OnceValue(func() map[lts.Label][]lts.Edge { return edgesByLabel(r.Graph) })
	r.Subject.Notes = slices.Concat(r.Subject.Notes, l.notes)
	unlisted := make([]bool, l.words.NumIDs())
	for id := range unlisted {
		unlisted[id] = l.fact(kwords.ID(id)).feasible()
	}
	fits := l.walk(func(id kwords.ID) bool {
		length := l.words.Len(id)
		r.levels[length] = append(r.levels[length], id)
		if int(id) < len(unlisted) {
			unlisted[id] = false
		}
		return true
	})
	if fits < r.K {
		return nil, &TooManyWordsError{K: r.K, Fits: fits}
	}
	if len(r.levels[1]) == 0 {
		r.Subject.Notes = append(r.Subject.Notes, "there is nothing to cover: the subject has no label in this alphabet")
	}
	l.fact(kwords.Empty) // sizes the facts, so that reading the report writes nothing
	for _, id := range l.contradicted {
		r.Contradictions = append(r.Contradictions, l.words.Word(id))
	}
	for id, outsideTheGraph := range unlisted {
		if outsideTheGraph {
			if w := l.words.Word(kwords.ID(id)); len(w) <= lengthIn(r.Graph, w[0], r.K) {
				r.Contradictions = append(r.Contradictions, w)
			}
		}
	}
	return r, nil
}

// Measured returns the subject of the report.
func (r *Report) Measured() Subject { return r.ledger.subject }

// Words yields the report for All-k-words, for any k up to K: the k-words that
// are not infeasible, and the infeasible words of up to k labels that contain
// no shorter one. They come by length, and then in the order of the labels.
// A unit with a lower MaxK gives words of that length.
func (r *Report) Words(k int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for id := range r.listed(k) {
			if !yield(r.entry(id)) {
				return
			}
		}
	}
}

// Counts tallies what Words(k) yields.
func (r *Report) Counts(k int) Counts {
	var c Counts
	for id := range r.listed(k) {
		c.Add(r.status(id))
	}
	return c
}

// Verdict is that of Counts(K), but is never Adequate while a file is Unmeasured or Unread.
func (r *Report) Verdict() Verdict {
	verdict := r.Counts(r.K).Verdict()
	if verdict == Adequate && len(r.Unmeasured)+len(r.Subject.Unread) > 0 {
		return Undecided
	}
	return verdict
}

func (r *Report) listed(k int) iter.Seq[kwords.ID] {
	r.mustHave(k)
	words := r.ledger.words
	return func(yield func(kwords.ID) bool) {
		for length, level := range r.levels[:k+1] {
			for _, id := range level {
				if length < k && !r.ledger.facts[id].refuted() && length < lengthIn(r.Graph, lastRealLabel(words, id), k) {
					continue
				}
				if !yield(id) {
					return
				}
			}
		}
	}
}

// mustHave panics where an empty answer would read as adequate.
func (r *Report) mustHave(length int) {
	if length < 0 || length > r.K {
		panic(fmt.Sprintf("coverage: the report has words of up to %d labels, not of %d", r.K, length))
	}
}

func lastRealLabel(words *kwords.Set, id kwords.ID) lts.Label {
	for words.Last(id) == lts.Epsilon {
		id = words.Prefix(id)
	}
	return words.Last(id)
}

// Level yields the words of exactly one length: one rank of the poset.
func (r *Report) Level(length int) iter.Seq[Entry] {
	r.mustHave(length)
	return func(yield func(Entry) bool) {
		for _, id := range r.levels[length] {
			if !yield(r.entry(id)) {
				return
			}
		}
	}
}

// Cause explains a word that some Level yields: it returns the shortest factor
// of the word that has the same status, the leftmost among equals. A word that
// is missing only because a shorter one is has that one as its cause.
func (r *Report) Cause(e Entry) Entry {
	words, w := r.ledger.words, e.Word
	cause, length := kwords.Empty, len(w)
	for start := range w.Unpadded() {
		id, ok := kwords.Empty, true
		for end := start; ok && end < len(w) && end-start+1 < length; end++ {
			if id, ok = words.Next(id, w[end]); ok && r.status(id) == e.Status {
				cause, length = id, end-start+1
			}
		}
	}
	if cause == kwords.Empty {
		return e
	}
	return r.entry(cause)
}

// Lookup returns the entry of a word that some Level yields.
func (r *Report) Lookup(w kwords.Word) (Entry, bool) {
	id, ok := r.ledger.words.Find(w)
	if !ok || !r.ledger.words.IsWord(id) || !r.ledger.facts[id].refuted() && r.ledger.Refuted(w) {
		return Entry{}, false
	}
	return r.entry(id), true
}

// RunsOf returns the runs that have a word, even one that is excluded, as indices into Runs.
func (r *Report) RunsOf(w kwords.Word) []int {
	id, ok := r.ledger.words.Find(w)
	if !ok {
		return nil
	}
	return r.ledger.coveredBy[id]
}

// Faults lists the faults that a test or a witness reaches, as 1-words.
func (r *Report) Faults() []Entry {
	var faults []Entry
	for e := range r.Level(1) {
		if r.Graph.Info(e.Word[0]).Kind == lts.Fault && (e.Status == Covered || e.Status == Missing) {
			faults = append(faults, e)
		}
	}
	return faults
}

func (r *Report) status(id kwords.ID) Status {
	switch f := r.ledger.facts[id]; {
	case f.refuted():
		return Infeasible
	case f.excluded():
		return Excluded
	case f.covered:
		return Covered
	case f.witness != 0:
		return Missing
	}
	return Unknown
}

func (r *Report) entry(id kwords.ID) Entry {
	l := r.ledger
	e := Entry{Word: l.words.Word(id), Status: r.status(id)}
	switch e.Status {
	case Covered:
		e.Runs = l.coveredBy[id]
	case Missing:
		e.Witness = &l.witnesses[l.facts[id].witness]
	case Infeasible:
		e.Reason = l.reasons[l.facts[id].reason]
	case Unknown, Excluded:
	}
	return e
}
