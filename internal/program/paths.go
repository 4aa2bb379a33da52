package program

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/program/paths"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// lastUnboundedEffort ends a fruitless search among tests that have no range.
// Among ranged ones more effort may yet settle it, so only the timeout does.
const lastUnboundedEffort = 5

// Paths implements [coverage.PathFinder]. A run that neither stops nor is proved
// to diverge within opts.Steps is listed as truncated.
func (s *Subject) Paths(ctx context.Context, limit int, opts coverage.Options) (classes []lts.Class, complete bool) {
	if ranged(s.program) {
		return s.paths(ctx, limit, opts, maxEffort)
	}
	return s.paths(ctx, limit, opts, lastUnboundedEffort)
}

// paths lets the lister and the engines take turns. The effort grows whenever
// neither finds a path, up to the one given.
func (s *Subject) paths(ctx context.Context, limit int, opts coverage.Options, lastEffort int) ([]lts.Class, bool) {
	ctx, opts, cancel := forQuestions(ctx, opts)
	defer cancel()
	lister := paths.New(s.program, s.runForPath, max(limit, 0), opts)
	for effort := 0; effort <= lastEffort && ctx.Err() == nil; {
		count := lister.Count()
		opts.Progress(fmt.Sprintf("listing paths: %d so far", count))
		if lister.Explore(ctx, effort); lister.Full() || lister.Exhausted() {
			return lister.Classes(), lister.Complete()
		}
		if lister.Count() == count && (lister.WantsHelp(effort) || effort == lastEffort) {
			known, exact := lister.Known()
			other := s.ask(ctx, known, effort, opts)
			if other.status == coverage.Infeasible && exact {
				return lister.Classes(), true
			}
			if other.status == coverage.Missing {
				lister.Pursue(ctx, other.witness, other.steps)
			}
		}
		if lister.Count() == count {
			effort++
		}
	}
	lister.Finish(ctx)
	return lister.Classes(), lister.Complete()
}

func (s *Subject) runForPath(ctx context.Context, test lts.Test, opts lts.RunOptions, prove bool) lts.Run {
	var prover vm.Prover
	if prove {
		prover = s.repeats
	}
	run, _ := s.machine.Run(ctx, test, opts, prover)
	return run
}

// ranged reports whether every input and every read has a range.
func ranged(p *ir.Program) bool {
	return !slices.ContainsFunc(p.Inputs, func(input ir.Input) bool { return !input.Range.Bounded }) &&
		!slices.ContainsFunc(p.Nodes, func(n ir.Node) bool { return n.Action == ir.Read && !n.Range.Bounded })
}
