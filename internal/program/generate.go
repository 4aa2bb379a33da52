package program

import (
	"context"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program/chain"
	"github.com/sempath/sempath/lts"
)

// Generate implements [coverage.Generator]. Each test goes from one missing word
// to the nearest other. Words that only a very long run reaches are left to
// their witnesses, which [coverage.Generate] adds.
func (s *Subject) Generate(ctx context.Context, report *coverage.Report, opts coverage.Options) (tests []lts.Test, notes []string) {
	var targets []chain.Target
	for e := range report.Words(report.K) {
		if e.Status == coverage.Missing {
			targets = append(targets, chain.Target{Word: e.Word, Witness: e.Witness})
		}
	}
	return s.Chain(ctx, report.K, targets, opts)
}

// Chain is [Subject.Generate] for words of k labels with their witnesses.
func (s *Subject) Chain(ctx context.Context, k int, targets []chain.Target, opts coverage.Options) (tests []lts.Test, notes []string) {
	opts.K = k
	opts, _ = opts.Resolve() // Generate has measured with them
	opts.Progress("chaining words into tests")
	tests, cutShort := chain.Cover(ctx, s.program, k, targets, chain.Limits{Steps: min(opts.Steps, lts.DefaultSteps), Memory: opts.Memory})
	if cutShort {
		notes = append(notes, "there were too many states to chain every word, so some have a test to themselves")
	}
	return tests, notes
}
