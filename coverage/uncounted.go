package coverage

import (
	"context"
	"fmt"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// uncountedRuns holds the words of the runs that [Options].PassingOnly sets aside.
type uncountedRuns struct {
	words *kwords.Set // nil if there is no such run
	runs  map[kwords.ID][]int
}

func (u *uncountedRuns) add(run int, words *kwords.Set) {
	if u.words == nil {
		u.words, u.runs = kwords.NewSet(words.K()), map[kwords.ID][]int{}
	}
	u.words.Merge(words, func(id kwords.ID) { u.runs[id] = append(u.runs[id], run) })
}

// UncountedRunsOf is [Report.RunsOf] for the runs that [Options].PassingOnly sets aside.
func (r *Report) UncountedRunsOf(w kwords.Word) []int {
	if u := r.ledger.uncounted; u.words != nil {
		if id, ok := u.words.Find(w); ok {
			return u.runs[id]
		}
	}
	return nil
}

// setAside says how many runs count. The tests among the others, which come
// first, still show that their words are feasible.
func (l *Ledger) setAside(ctx context.Context, runs []lts.Run, tests int) {
	l.Note(fmt.Sprintf("only runs whose verdict is pass are counted: %d of %d", len(l.opts.Counted(runs)), len(runs)))
	for _, run := range runs[:tests] {
		if t := run.Test; !l.opts.counts(run) {
			t.Name, t.Expect, t.Pos = "", nil, lts.Pos{}
			l.Witness(ctx, t)
		}
	}
}
