package coverage

import (
	"context"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// boundFor returns a bound on steps under which a run shows all its words. It
// prefers the default of a measurement, where the run soon ends by itself, since
// that bound truncates no other test that the witness is pasted beside.
func boundFor(run lts.Run, lastNewWordAt int64) int64 {
	if run.End != lts.Truncated && run.Steps < min(10*lastNewWordAt, lts.DefaultSteps) {
		return lts.DefaultSteps
	}
	return lastNewWordAt + 1
}

// boundWitnesses gives a bound on steps to the witness of each word that a
// trace would stop short of. The earlier words of the same test keep it plain.
func (l *Ledger) boundWitnesses(ctx context.Context) {
	shownBy := map[int32][]kwords.ID{}
	for id, f := range l.facts {
		if l.longWitnesses[f.witness] > 0 && !f.covered {
			shownBy[f.witness] = append(shownBy[f.witness], kwords.ID(id))
		}
	}
	for index, ids := range shownBy {
		test := l.witnesses[index]
		_, early := l.subject.Run(ctx, test, lts.RunOptions{K: l.opts.K, Steps: lts.TraceSteps, WordsOnly: true})
		for _, id := range ids {
			if !early.Has(l.words.Word(id)) {
				l.facts[id].witness = int32(len(l.witnesses))
			}
		}
		test.Steps = l.longWitnesses[index]
		l.witnesses = append(l.witnesses, test)
	}
}
