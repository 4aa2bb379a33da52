package coverage

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Ledger is what is known so far about a subject's words of every length up to
// k. A word is open if the control flow allows it, no run has shown it, and
// neither it nor a factor of it is refuted. A subject settles open words with
// [Ledger.Witness] and [Ledger.Refute]. A Ledger serves one goroutine at a time.
type Ledger struct {
	subject Subject
	graph   *lts.Graph
	opts    Options
	flow    *flow
	scopes  []scope // by label; nil if every word counts

	words         *kwords.Set // every word met so far, whatever its status
	facts         []fact      // by ID in words
	coveredBy     map[kwords.ID][]int
	uncounted     uncountedRuns
	arrivals      []arrival       // of each covered word, in order
	witnesses     []lts.Test      // from 1
	weights       []int           // of the witnesses, apart from them so as to stay in the cache
	longWitnesses map[int32]int64 // for those with a word beyond lts.TraceSteps, a bound that reaches it
	reasons       []string        // from 1
	reasonIDs     map[string]int32
	notes         []string
	settled       frontier // no shorter word is open

	feasibleCount [kwords.MaxK + 1]int // by length
	findings      int
	contradicted  []kwords.ID
	late          bool // a part of the analysis ran out of its share of the time
}

type fact struct {
	covered bool
	scope   scope
	witness int32
	reason  int32
}

func (f fact) feasible() bool { return f.covered || f.witness != 0 }
func (f fact) refuted() bool  { return f.reason != 0 && !f.feasible() }
func (f fact) open() bool     { return !f.feasible() && f.reason == 0 }
func (f fact) excluded() bool { return f.scope != inFocus }

// NewLedger returns a ledger in which every word is open. [Measure] makes its
// own; this one is for asking a subject about particular words.
func NewLedger(s Subject, opts Options) (*Ledger, error) {
	opts, err := prepare(s, opts)
	if err != nil {
		return nil, err
	}
	return &Ledger{
		subject: s, graph: s.Graph(), opts: opts, flow: newFlow(s.Graph()),
		words: kwords.NewSet(opts.K), coveredBy: map[kwords.ID][]int{}, longWitnesses: map[int32]int64{},
		witnesses: make([]lts.Test, 1), weights: make([]int, 1), reasons: make([]string, 1), reasonIDs: map[string]int32{},
	}, nil
}

// Options returns the options of the measurement, with no default left out.
func (l *Ledger) Options() Options { return l.opts }

func (l *Ledger) fact(id kwords.ID) *fact {
	for len(l.facts) < l.words.NumIDs() {
		if len(l.facts) == cap(l.facts) {
			l.facts = slices.Grow(l.facts, len(l.facts)) // append would grow by less and copy more
		}
		l.facts = append(l.facts, fact{scope: l.scopeOf(kwords.ID(len(l.facts)))})
	}
	return &l.facts[id]
}

// Open yields the open words, shortest first. The loop may settle words as it
// goes: none that contains a word refuted meanwhile is yielded. It stops short
// at the first length that has more than [MaxWords] words.
func (l *Ledger) Open() iter.Seq[kwords.Word] {
	return func(yield func(kwords.Word) bool) {
		l.walkOpen(func(id kwords.ID) bool { return !l.fact(id).open() || yield(l.words.Word(id)) })
	}
}

// Settled reports whether there is nothing left to decide: no word is open but
// excluded ones, or so many are feasible that the report will be refused.
func (l *Ledger) Settled() bool {
	for _, count := range l.feasibleCount {
		if count > l.opts.maxWords {
			return true
		}
	}
	settled := true
	l.walkOpen(func(id kwords.ID) bool {
		settled = !l.fact(id).open() || l.fact(id).excluded()
		return settled
	})
	return settled
}

// Findings counts the words that have been shown or refuted. It grows whenever one is settled.
func (l *Ledger) Findings() int { return l.findings }

// Feasible reports whether a test or a witness has run w.
func (l *Ledger) Feasible(w kwords.Word) bool {
	id, ok := l.words.Find(w)
	return ok && l.fact(id).feasible()
}

// Refuted reports whether w, or a factor of it, is proved infeasible.
func (l *Ledger) Refuted(w kwords.Word) bool {
	for start := range w {
		id, ok := kwords.Empty, true
		for i := start; ok && i < len(w); i++ {
			if id, ok = l.words.Next(id, w[i]); ok && l.fact(id).refuted() {
				return true
			}
		}
	}
	return false
}

// Refute records that no run has the word w, for a reason that a person can
// check. If a run has shown it, or later does, the run is believed and the
// report lists the word among its contradictions. A word of more than k labels
// is passed over, since it says nothing of the shorter ones.
func (l *Ledger) Refute(w kwords.Word, reason string) {
	if len(w) == 0 || len(w) > l.opts.K {
		return
	}
	id := l.words.Add(w)
	f := l.fact(id)
	if f.reason != 0 {
		return
	}
	if l.reasonIDs[reason] == 0 {
		l.reasonIDs[reason] = int32(len(l.reasons))
		l.reasons = append(l.reasons, reason)
	}
	f.reason = l.reasonIDs[reason]
	l.findings++
	if f.feasible() {
		l.contradicted = append(l.contradicted, id)
	}
}

// Witness runs a test and records each word that it shows as feasible. Of the
// tests that show a word, the first of the shortest is kept. The result
// counts the words that had not been shown before.
//
// Set test.Steps to the steps that the words need, if that is known: the replay
// stops there, and the report keeps the bound only if a default run is too short.
func (l *Ledger) Witness(ctx context.Context, test lts.Test) int {
	return l.WitnessBy(ctx, test, l.subject.Run)
}

// WitnessBy is [Ledger.Witness] with another way to run the subject.
func (l *Ledger) WitnessBy(ctx context.Context, test lts.Test, replay func(context.Context, lts.Test, lts.RunOptions) (lts.Run, *kwords.Set)) int {
	return l.NewSeries(replay).Witness(ctx, test)
}

// Series takes many witnesses at a cost that follows their new words, and not all that they show.
type Series struct {
	ledger *Ledger
	replay func(context.Context, lts.Test, lts.RunOptions) (lts.Run, *kwords.Set)
	merged *kwords.Set // the last that replay returned
	ids    []kwords.ID // of its words, in the ledger's
}

// NewSeries returns a Series whose tests are run by replay. That may add a run's words
// to the set that it returned last, and return it again, unless the last run was rejected.
func (l *Ledger) NewSeries(replay func(context.Context, lts.Test, lts.RunOptions) (lts.Run, *kwords.Set)) *Series {
	return &Series{ledger: l, replay: replay}
}

// Witness is [Ledger.Witness] for the words that the test adds to the replay's set.
func (s *Series) Witness(ctx context.Context, test lts.Test) int {
	l, replay := s.ledger, s.replay
	if l.subject.Check(test) != nil {
		return 0
	}
	opts := lts.RunOptions{K: l.opts.K, Steps: l.opts.Steps, WordsOnly: true}
	run, words := replay(ctx, test, opts)
	lastNew := run.LastNewWordAt // a second replay may know the words already
	if test.Steps > 0 && run.Steps <= min(opts.Steps, lts.DefaultSteps) {
		test.Steps = 0
		// A longer run could come to a value that it must reject.
		if run.End == lts.Truncated && (len(test.Cycle)+len(test.ScheduleCycle) > 0 || run.Reads < int64(len(test.Stream))) {
			run, words = replay(ctx, test, opts)
		}
	}
	if run.Rejected {
		return 0
	}
	index, own, gained, kept := int32(len(l.witnesses)), weight(&test), 0, false
	if words != s.merged {
		s.merged, s.ids = words, nil
	}
	// In a loop of their own, the facts are fetched from memory many at a time.
	shown := make([]kwords.ID, 0, words.NumIDs()-len(s.ids))
	s.ids = l.words.MergeNew(words, s.ids, func(id kwords.ID) { shown = append(shown, id) })
	for _, id := range shown {
		f := l.fact(id)
		if f.covered || f.witness != 0 && l.weights[f.witness] <= own {
			continue
		}
		if !f.feasible() {
			l.firstShown(id)
			gained++
		}
		f.witness, kept = index, true
	}
	if kept {
		if len(l.witnesses) == cap(l.witnesses) {
			l.witnesses = slices.Grow(l.witnesses, len(l.witnesses))
		}
		l.witnesses, l.weights = append(l.witnesses, test), append(l.weights, own)
		if lastNew = max(lastNew, run.LastNewWordAt); lastNew >= lts.TraceSteps && test.Steps == 0 {
			l.longWitnesses[index] = boundFor(run, lastNew)
		}
	}
	return gained
}

// Witnesses lists the tests that have been kept, oldest first, for a search to go
// on from. The list only grows, and the caller must not change it.
func (l *Ledger) Witnesses() []lts.Test { return l.witnesses[1:] }

// weight ranks witnesses. A cycle is quick to write but long to follow, so it
// is preferred only to a stream that would fill the screen. Of a schedule, the switches count.
// One whose driver must observe states comes after all others.
func weight(test *lts.Test) int {
	if test.Expect != nil && test.Expect.States != nil {
		return test.NumEvents() + math.MaxInt/2
	}
	if len(test.Cycle)+len(test.ScheduleCycle) > 0 {
		return test.NumEvents() + 100
	}
	return len(test.Stream) + len(slices.Compact(slices.Clone(test.Schedule)))
}

// Note adds a remark to the report, such as that a solver failed.
func (l *Ledger) Note(remark string) { l.notes = append(l.notes, remark) }

// cover records the words of the run with this index.
func (l *Ledger) cover(run int, words *kwords.Set) {
	inRun := kwords.Empty // the same word's ID in words
	l.words.Merge(words, func(id kwords.ID) {
		for inRun++; !words.IsWord(inRun) || words.Len(inRun) > l.opts.K; {
			inRun++
		}
		if !l.fact(id).feasible() {
			l.firstShown(id)
		}
		if !l.fact(id).covered {
			l.arrivals = append(l.arrivals, arrival{id, int32(run), words.Arrival(inRun)})
		}
		l.fact(id).covered = true
		l.coveredBy[id] = append(l.coveredBy[id], run)
	})
}

func (l *Ledger) firstShown(id kwords.ID) {
	l.feasibleCount[l.words.Len(id)]++
	l.findings++
	if l.fact(id).reason != 0 {
		l.contradicted = append(l.contradicted, id)
	}
}
