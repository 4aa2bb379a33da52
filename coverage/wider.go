package coverage

import (
	"context"
	"slices"
	"time"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// DecideBetween serves a subject whose own model may lack some of its runs. The
// witnesses come from decide, which works on that model, but a proof counts only if
// it holds for a wider one, which has every run and the same names for its labels.
// That is asked for only if a word was refuted. If it is nil, nothing is proved.
func (l *Ledger) DecideBetween(ctx context.Context, decide func(context.Context, *Ledger), wider func() Subject) {
	first := ctx
	if end, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		first, cancel = context.WithTimeout(ctx, time.Until(end)/3*2)
		defer cancel()
	}
	decide(first, l)
	l.late = first.Err() != nil
	var wide *Ledger
	if ctx.Err() == nil && slices.ContainsFunc(l.facts, fact.refuted) {
		wide = l.recheck(ctx, wider())
	}
	for id, f := range l.facts {
		if f.refuted() {
			l.facts[id].reason = 0
		}
	}
	l.settled = frontier{} // it rested on those proofs
	if wide != nil {
		l.takeProofs(wide)
	}
}

// recheck decides on another subject the words that l has refuted.
func (l *Ledger) recheck(ctx context.Context, s Subject) *Ledger {
	if s == nil {
		return nil
	}
	other, err := NewLedger(s, l.opts)
	if err != nil {
		return nil
	}
	translate := translator(l.graph, other.graph)
	l.walk(func(id kwords.ID) bool {
		if w, shared := translate(l.words.Word(id)); shared && !l.fact(id).refuted() {
			other.fact(other.words.Add(w)).scope = leftOut
		}
		return true
	})
	s.Decide(ctx, other)
	return other
}

// takeProofs refutes the words that another ledger has refuted.
func (l *Ledger) takeProofs(from *Ledger) {
	translate := translator(from.graph, l.graph)
	for id, f := range from.facts {
		if !f.refuted() {
			continue
		}
		if w, shared := translate(from.words.Word(kwords.ID(id))); shared {
			l.Refute(w, from.reasons[f.reason])
		}
	}
}

// translator spells the words of one graph in the labels of another, if that has them all.
func translator(from, to *lts.Graph) func(kwords.Word) (kwords.Word, bool) {
	if from == to {
		return func(w kwords.Word) (kwords.Word, bool) { return w, true }
	}
	labels := make([]lts.Label, from.NumLabels())
	labels[lts.Epsilon] = lts.Epsilon
	for label := lts.Epsilon + 1; int(label) < len(labels); label++ {
		labels[label], _ = to.Lookup(from.Info(label).Name())
	}
	return func(w kwords.Word) (kwords.Word, bool) {
		spelled := make(kwords.Word, len(w))
		for i, label := range w {
			spelled[i] = labels[label]
		}
		return spelled, !slices.Contains(spelled, lts.Silent)
	}
}
