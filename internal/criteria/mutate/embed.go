package mutate

import (
	"context"
	"slices"
	"sync"

	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/program"
)

// The program is embedded in a mutant that reduces to something equivalent
// to it. That cannot be decided, and the reductions are exponentially many, so
// only likely ones are tried. A mutant is left out only on a proof.

// embeddingRounds is the effort for each such proof.
const embeddingRounds = 3

// embedsPlainly tries the reductions that take away all that was changed. They
// are reductions of the program too, so there are few, and each is decided once.
func (j *judge) embedsPlainly(ctx context.Context, tokens []token, changes script) bool {
	// Where the changes are in the mutant. A deletion is between two tokens.
	spans, shift := make(script, len(changes)), 0
	for i, c := range changes {
		spans[i] = splice{start: c.start + shift, end: c.start + shift + len(c.with)}
		shift += len(c.with) - (c.end - c.start)
	}
	takes := func(reduction script, span splice) bool {
		return slices.ContainsFunc(reduction, func(cut splice) bool {
			return cut.start <= span.start && span.end <= cut.end && cut.start < span.end && span.start < cut.end
		})
	}
	var candidates []script
	innermost := make([]script, len(spans))
	for _, s := range statements(tokens) {
		if s.end <= spans[0].start || s.start >= spans[len(spans)-1].end {
			continue
		}
		for _, reduction := range slices.Backward(s.reductions()) { // leaving nothing comes last, and so is preferred
			taken := 0
			for i, span := range spans {
				if takes(reduction, span) {
					innermost[i], taken = reduction, taken+1
				}
			}
			if taken == len(spans) {
				candidates = append(candidates, reduction)
			}
		}
	}
	if len(spans) > 1 && !slices.ContainsFunc(innermost, func(s script) bool { return s == nil }) {
		if all := slices.Concat(innermost...); sorted(all) {
			candidates = append(candidates, all)
		}
	}
	return slices.ContainsFunc(candidates, func(reduction script) bool {
		reduced := reduction.apply(tokens)
		decide, _ := j.same.LoadOrStore(spell(reduced), sync.OnceValue(func() bool { return j.isSame(ctx, reduced, equiv.Result{}) }))
		return decide.(func() bool)()
	})
}

// embeds tries every single reduction of a mutant, for which known may have a killing test.
func (j *judge) embeds(ctx context.Context, tokens []token, known equiv.Result) bool {
	for _, s := range statements(tokens) {
		for _, reduction := range s.reductions() {
			if ctx.Err() == nil && j.isSame(ctx, reduction.apply(tokens), known) {
				return true
			}
		}
	}
	return false
}

func (j *judge) isSame(ctx context.Context, tokens []token, known equiv.Result) bool {
	pair := j.pair(tokens)
	if pair == nil || known.Verdict == equiv.Differs && pair.Try(ctx, known.Test, ampleSteps(known)).Verdict == equiv.Differs {
		return false
	}
	for _, test := range j.tests {
		if pair.Run(ctx, test.decoded, equiv.QuickSteps).Verdict == equiv.Differs {
			return false
		}
	}
	result, _ := pair.Decide(ctx, equiv.Options{Steps: grown(equiv.QuickSteps, 2), Memory: j.Memory, Solver: program.None, Rounds: embeddingRounds})
	return result.Verdict == equiv.Equivalent
}
