// Package rank says what to test next: it orders the words that have not run
// by how likely a test of each is to be worth writing, and says why.
//
// A sequence is worth most if a value flows from its start to its end, which
// is a def-use pair along its path. The order is advice. It changes no status
// and no score.
package rank

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Item is a word that has not run, with the reason for its place.
type Item struct {
	coverage.Entry
	Why string

	tier     tier
	weight   int  // orders equals in a tier
	thorough bool // all the branches of its function have run
	topic    topic
	repeats  int // how many better items have its topic
}

// topic is what an item would test. Of several with one topic, the first is the most useful.
type topic struct {
	unit     int
	label    lts.Label // the last, if there is no dependence
	from, to int       // a variable and the decision that depends on it, or two steps that conflict
}

// tier is the coarse order, best first.
type tier int

const (
	faulting tier = iota
	strong
	medium
	weak
	unranked
	// The rest are minor.
	independent
	counting
	cosmetic
	serving
)

// Kind is "branch" for a word of one label, and otherwise "sequence".
func (it Item) Kind() string {
	if len(it.Word) == 1 {
		return "branch"
	}
	return "sequence"
}

// Minor reports whether a test of the word is unlikely to be worth writing.
func (it Item) Minor() bool { return it.tier > unranked }

// Ranker ranks the words of one report. It serves one goroutine at a time.
type Ranker struct {
	report *coverage.Report
	source Source // or nil
	cfgs   map[int]*cfg
	*history
}

// New returns the ranker for a report.
func New(r *coverage.Report) *Ranker {
	source, _ := r.Measured().(Source)
	return &Ranker{report: r, source: source, cfgs: map[int]*cfg{}}
}

// cfgOf returns the flow of a label's unit, or nil.
func (k *Ranker) cfgOf(label lts.Label) *cfg {
	unit := k.report.Graph.Info(label).Unit
	if _, known := k.cfgs[unit]; !known && k.source != nil {
		k.cfgs[unit] = nil
		if f := k.source.Flow(unit); f != nil {
			k.cfgs[unit] = newCFG(f)
		}
	}
	return k.cfgs[unit]
}

// Next returns the minimal words, best first: those that are missing or unknown
// though their shorter parts have all run.
func (k *Ranker) Next() []Item {
	var minimal []coverage.Entry
	for length := 1; length <= k.report.K; length++ {
		for e := range k.report.Level(length) {
			if (e.Status == coverage.Missing || e.Status == coverage.Unknown) && k.isMinimal(e.Word) {
				minimal = append(minimal, e)
			}
		}
	}
	return k.Order(minimal)
}

func (k *Ranker) isMinimal(w kwords.Word) bool {
	return len(w) == 1 || k.ran(w[:len(w)-1]) && (w[1] == lts.Epsilon || k.ran(w[1:]))
}

func (k *Ranker) ran(w kwords.Word) bool { return len(k.report.RunsOf(w)) > 0 }

// Order ranks words that have not run, best first.
func (k *Ranker) Order(words []coverage.Entry) []Item {
	if k.history == nil && len(words) > 0 {
		k.history = k.readHistory()
	}
	items := make([]Item, len(words))
	for i, e := range words {
		items[i] = k.judge(e)
	}
	slices.SortFunc(items, k.compare)
	seen := map[topic]int{}
	for i := range items {
		it := &items[i]
		it.repeats = seen[it.topic]
		if seen[it.topic]++; it.repeats > 0 && it.tier >= strong && it.tier < weak {
			it.tier = min(it.tier+tier(it.repeats), weak)
		} else if it.repeats > 0 && it.tier == faulting { // one more way to a fault that is known
			it.tier = weak
		}
	}
	slices.SortFunc(items, k.compare)
	return items
}

func (k *Ranker) compare(a, b Item) int {
	// Where every word has been searched for, one that is still unknown is mostly infeasible.
	doubtful := func(it Item) bool { return it.Status == coverage.Unknown && k.report.Subject.TakesTests() }
	return cmp.Or(
		falseFirst(doubtful(a), doubtful(b)),
		falseFirst(a.Minor(), b.Minor()),
		falseFirst(a.tier == serving, b.tier == serving),
		falseFirst(len(a.Word) > 1, len(b.Word) > 1),
		cmp.Compare(a.tier, b.tier),
		cmp.Compare(a.repeats, b.repeats),
		cmp.Compare(len(a.Word), len(b.Word)),
		falseFirst(!a.thorough, !b.thorough),
		cmp.Compare(b.weight, a.weight),
		falseFirst(a.Witness == nil, b.Witness == nil),
		slices.Compare(a.Word, b.Word),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
