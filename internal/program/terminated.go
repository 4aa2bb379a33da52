package program

import (
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/lts"
)

// terminationPasses ask about all open labels at once, since one proof may then
// settle them all. Splitting them finds the proofs that a hard label hides, but
// takes a question for each, and so is done only at small efforts.
var terminationPasses = []struct {
	effort int
	split  bool
}{{2, true}, {5, false}, {4, true}, {maxEffort, false}}

// OnTerminatedRun implements [coverage.Terminator].
func (s *Subject) OnTerminatedRun(ctx context.Context, labels []lts.Label, opts coverage.Options) []coverage.Status {
	ctx, opts, cancel := forQuestions(ctx, opts)
	defer cancel()
	t := termination{s, opts, slices.Repeat([]coverage.Status{coverage.Unknown}, s.Graph().NumLabels())}
	for _, pass := range terminationPasses {
		t.settle(ctx, labels, pass.effort, pass.split)
	}
	statuses := make([]coverage.Status, len(labels))
	for i, label := range labels {
		statuses[i] = t.statuses[label]
	}
	return statuses
}

type termination struct {
	subject  *Subject
	opts     coverage.Options
	statuses []coverage.Status // by label
}

// settle asks for a run that emits an open label and terminates, until there is none.
func (t termination) settle(ctx context.Context, labels []lts.Label, effort int, split bool) {
	open := t.open(labels)
	for len(open) > 0 && ctx.Err() == nil {
		watched := make(endsAfter, len(t.statuses))
		for _, label := range open {
			watched[label] = true
		}
		switch a := t.subject.ask(ctx, watched, effort, t.opts); a.status {
		case coverage.Infeasible:
			for _, label := range open {
				t.statuses[label] = coverage.Infeasible
			}
		case coverage.Missing:
			t.replay(ctx, a)
		case coverage.Covered, coverage.Unknown, coverage.Excluded:
		}
		before := len(open)
		if open = t.open(open); len(open) == before {
			break
		}
	}
	if split && len(open) > 1 && ctx.Err() == nil {
		t.settle(ctx, open[:len(open)/2], effort, split)
		t.settle(ctx, open[len(open)/2:], effort, split)
	}
}

func (t termination) open(labels []lts.Label) []lts.Label {
	return slices.DeleteFunc(slices.Clone(labels), func(l lts.Label) bool { return t.statuses[l] != coverage.Unknown })
}

// replay credits a witness with every label of its run, if that terminates.
func (t termination) replay(ctx context.Context, a answer) {
	run, words := t.subject.Run(ctx, t.subject.program.Encode(a.witness), lts.RunOptions{K: 1, Steps: a.steps})
	if run.End != lts.Terminated {
		return
	}
	for w := range words.Words(1) {
		t.statuses[w[0]] = coverage.Missing
	}
}

// endsAfter flags the runs that terminate after one of the labels that it marks.
type endsAfter []bool

const emitted compose.State = 1

func (marked endsAfter) Next(from compose.State, label lts.Label) compose.State {
	if marked[label] {
		return emitted
	}
	return from
}

func (endsAfter) FlagsEnd(at compose.State, end lts.End) bool {
	return at == emitted && end == lts.Terminated
}
