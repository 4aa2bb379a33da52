package paths

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	// A test is first run for firstBound steps, and then for boundGrowth times as many.
	firstBound, boundGrowth = 1024, 16
	// maxEnumerated is the largest input space whose tests are all simply run.
	maxEnumerated = 4096
	// maxDoubts bounds the guesses that are run to the bound in vain. Each takes
	// long, and shows only that nothing could be proved.
	maxDoubts = 3
	// The work of a run besides its steps, and of failing to prove that it diverges.
	runWork, proofWork = 500, 2 * concolic.WorkPerMillisecond
)

// longRun is a test to be run up to a bound.
type longRun struct {
	test  lts.Test
	bound int64
	// standsForOthers says that the list is not complete without its path.
	// Otherwise it is a guess.
	standsForOthers bool
}

// boundAfter leaves a run that has taken some steps room to show its cycle.
func boundAfter(steps int64) int64 {
	bound := int64(firstBound)
	for bound < 4*steps {
		bound *= 4
	}
	return bound
}

// probe runs a test and lists its path, if the run shows all of it.
func (l *Lister) probe(ctx context.Context, test lts.Test, bound int64) lts.Run {
	last := bound >= l.steps
	run := l.run(ctx, test, lts.RunOptions{Steps: min(bound, l.steps), WholePath: last}, true)
	if run.Path.Cut && !run.End.CutShort() && !last {
		run = l.run(ctx, test, lts.RunOptions{Steps: bound, WholePath: true}, true)
	}
	if l.x.Work += runWork + run.Steps; run.End == lts.Truncated {
		l.x.Work += proofWork
	}
	if !run.End.CutShort() && ctx.Err() == nil {
		l.found.add(run)
	}
	return run
}

// deepen runs a test, and sets it aside for a longer run if the bound stops it.
func (l *Lister) deepen(ctx context.Context, r longRun) {
	if !r.standsForOthers && l.doubts == 0 && r.bound > firstBound {
		return
	}
	switch run := l.probe(ctx, r.test, r.bound); {
	case ctx.Err() != nil, run.Rejected, run.End == lts.Waiting:
		l.lost = l.lost || r.standsForOthers
	case run.End != lts.Truncated:
	case run.Steps < r.bound && run.Path.Cut && r.bound < l.steps:
		// An integer grew too long. The path must be traced to tell it from others.
		r.bound = l.steps
		l.deepen(ctx, r)
	case run.Steps < r.bound || r.bound >= l.steps:
		if r.standsForOthers || !l.found.continues(run.Path.Prefix) {
			l.found.add(run)
		}
		if !r.standsForOthers {
			l.doubts = max(l.doubts-1, 0)
		}
	case r.standsForOthers || r.bound > firstBound || l.guesses > 0:
		if !r.standsForOthers && r.bound == firstBound {
			l.guesses--
		}
		r.bound *= boundGrowth
		l.push(&part{long: r, labels: int64(run.Path.Len())})
	}
}

// enumerate runs every test, if the program reads nothing and they are few.
func (l *Lister) enumerate(ctx context.Context) bool {
	if slices.ContainsFunc(l.flow.nodes, func(n ir.Node) bool { return n.Action == ir.Read }) {
		return false
	}
	tests := [][]arith.Int{nil}
	for _, input := range l.program.Inputs {
		values, few := input.Range.Values(maxEnumerated / len(tests))
		if !few {
			return false
		}
		slices.SortStableFunc(values, func(a, b arith.Int) int { return a.Big().CmpAbs(b.Big()) })
		var longer [][]arith.Int
		for _, test := range tests {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(test), value))
			}
		}
		tests = longer
	}
	for _, inputs := range tests {
		if ctx.Err() != nil {
			l.lost = true
			break
		}
		l.deepen(ctx, longRun{l.program.Encode(ir.Test{Inputs: inputs}), firstBound, true})
	}
	return true
}
