package equiv

import (
	"context"
	"fmt"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	// QuickSteps is the greatest bound at which [Pair.Run] tries no proof, and so takes microseconds.
	QuickSteps = 256
	// stepsGrowth is the factor between the steps at which proofs are tried.
	stepsGrowth = 8
	// stepsBetweenChecks bounds the work between two looks at the context.
	stepsBetweenChecks = 1 << 16
)

// Run compares the programs on one test, which the first has decoded. Each
// takes at most so many steps, and fewer if its integers grow huge. Equivalent
// means that they do the same on this test, even if that is endless.
func (p *Pair) Run(ctx context.Context, test ir.Test, steps int64) Result {
	return p.run(ctx, test, steps, true)
}

// Try is [Pair.Run] with no attempt at a proof, which is much quicker. Of an
// endless run it knows only what a repeated state shows.
func (p *Pair) Try(ctx context.Context, test ir.Test, steps int64) Result {
	return p.run(ctx, test, steps, false)
}

func (p *Pair) run(ctx context.Context, test ir.Test, steps int64, proving bool) Result {
	other := ir.Test{Inputs: make([]arith.Int, len(p.inputs)), Stream: test.Stream, Cycle: test.Cycle}
	for i, place := range p.inputs {
		other.Inputs[i] = test.Inputs[place]
	}
	a, b := newCursor(p.first, test), newCursor(p.second, other)
	for work, proofAt := min(steps, QuickSteps), int64(QuickSteps*stepsGrowth); ctx.Err() == nil; {
		result, settled := p.follow(a, b, work)
		if !settled && proving && work > QuickSteps && (work == proofAt || work == steps) {
			result, settled = p.prove(ctx, a, b, work)
		}
		if work == proofAt {
			proofAt = min(proofAt, steps/stepsGrowth+1) * stepsGrowth
		}
		switch {
		case settled && result.Verdict == Differs:
			result.Test, result.Steps = test, max(a.work, b.work)
			return result
		case settled:
			return result
		case work == steps:
			return Result{Verdict: Unknown, Reason: "a run reached its bound of " + text.Count(steps, "step")}
		}
		work = min(work+stepsBetweenChecks, proofAt, steps)
	}
	return Result{Verdict: Unknown, Reason: "time ran out"}
}

// follow takes equal outputs off both cursors, and reports whether that settles the comparison.
func (p *Pair) follow(a, b *cursor, work int64) (Result, bool) {
	for {
		a.advance(work)
		b.advance(work)
		switch {
		case a.end == ir.Refused, b.end == ir.Refused && p.CommonTests:
			return Result{Verdict: Unknown, Reason: "the test has a value that is out of range", Final: true}, true
		case a.end == lts.Truncated || b.end == lts.Truncated:
			return Result{Verdict: Unknown, Reason: a.program.Explain(ir.Failure{Cause: ir.TooBig}), Final: true}, true
		case !a.ready() || !b.ready():
			return Result{}, false
		case a.printed != b.printed || a.printed && a.value.Cmp(b.value) != 0 || !a.printed && a.end != b.end:
			return Result{Verdict: Differs, Reason: difference(a, b)}, true
		case !a.printed:
			return Result{Verdict: Equivalent, Reason: "both have the same outputs and ending"}, true
		case a.repeatsAfter > 0 && b.repeatsAfter > 0 && a.outputs >= a.repeatsAfter+b.repeatsAfter:
			// By Fine and Wilf's theorem, periodic sequences that agree for both periods together agree for ever.
			return Result{Verdict: Equivalent, Reason: "both repeat the same outputs for ever"}, true
		}
		a.printed, b.printed = false, false
	}
}

// prove tries to settle what running has not: that a run is silent for ever, or that the two keep in step for ever.
func (p *Pair) prove(ctx context.Context, a, b *cursor, work int64) (Result, bool) {
	if a.quiet() && b.quiet() || a.end == "" && b.end == "" && !a.quiet() && !b.quiet() && a.state.Reads >= int64(len(a.test.Stream)) {
		if j := p.joint(ctx, p.patience); j != nil && j.keepsInStep(ctx, a.test, min(a.steps, b.steps)) {
			return Result{Verdict: Equivalent, Reason: "both keep in step for ever"}, true
		}
	}
	for _, c := range []*cursor{a, b} {
		if c.quiet() {
			c.proveSilence(ctx)
		}
	}
	return p.follow(a, b, work)
}

// difference says what b does instead of what a does.
func difference(a, b *cursor) string {
	spell := func(c *cursor) string { return text.Shorten(c.value.String(), 40) }
	where := ""
	if agreed := a.outputs; a.printed && agreed > 1 {
		where = " as output " + text.Number(agreed)
	} else if !a.printed && agreed > 0 {
		where = " after " + text.Count(agreed, "output")
	}
	if a.printed && b.printed {
		return fmt.Sprintf("prints %s instead of %s%s", spell(b), spell(a), where)
	}
	does, doing := endings[b.end].does, endings[a.end].doing
	switch {
	case b.printed:
		does = "prints " + spell(b)
	case b.end == lts.Faulted:
		does += " (" + b.program.Explain(b.fault) + ")"
	}
	if a.printed {
		doing = "printing " + spell(a)
	}
	return does + " instead of " + doing + where
}

var endings = map[lts.End]struct{ does, doing string }{
	lts.Terminated: {"terminates", "terminating"},
	lts.Faulted:    {"faults", "faulting"},
	lts.Diverges:   {"runs on silently for ever", "running on silently for ever"},
	lts.Waiting:    {"waits for a value", "waiting for a value"},
	ir.Refused:     {does: "refuses a value as out of range"},
}
