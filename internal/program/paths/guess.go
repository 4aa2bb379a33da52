package paths

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	// maxCycles bounds the cycles offered at one read, the shortest first.
	maxCycles = 16
	// maxProofs bounds the tests with which one lasso is tried on the prover.
	maxProofs = 2
	// maxPursuedBits keeps a program that squares its numbers from slowing Pursue.
	maxPursuedBits = 4096
)

// guess runs a test that may show a new path after the given steps. Most guesses
// repeat one another, so a proof is sought only for a lasso that looks new and short.
func (l *Lister) guess(ctx context.Context, decoded ir.Test, steps int64) {
	r := longRun{test: l.program.Encode(decoded), bound: boundAfter(steps)}
	run := l.run(ctx, r.test, lts.RunOptions{Steps: min(r.bound, l.steps)}, false)
	l.x.Work += runWork + 2*run.Steps
	switch {
	case run.Rejected, run.End == lts.Waiting, ctx.Err() != nil:
	case run.Path.Cut:
		l.deepen(ctx, r)
	case run.End != lts.Truncated:
		l.found.add(run)
	case l.worthProving(run.Path.Prefix):
		l.deepen(ctx, r)
	}
}

func (l *Lister) worthProving(labels []lts.Label) bool {
	lasso, repeats := apparentLasso(labels)
	if !repeats {
		return !l.Full()
	}
	key := fmt.Sprint(lasso.Prefix, lasso.Cycle)
	if l.found.excludes(int64(lasso.Len())) || l.proofs[key] == maxProofs {
		return false
	}
	l.proofs[key]++
	l.room -= int64(len(key) + entryBytes)
	return true
}

// apparentLasso returns the path that labels start, if their second half repeats itself.
func apparentLasso(labels []lts.Label) (lts.Path, bool) {
	half := labels[len(labels)/2:]
	for period := 1; 2*period <= len(half); period++ {
		if slices.Equal(half[period:], half[:len(half)-period]) {
			return lts.NewPath(labels[:len(labels)/2], half[:period]), true
		}
	}
	return lts.Path{}, false
}

// closeCycles tries the values read since each earlier visit to a read as a cycle.
func (l *Lister) closeCycles(ctx context.Context, test ir.Test, steps int64, reads []lts.Node, at lts.Node) {
	tried := 0
	for i, earlier := range slices.Backward(reads) {
		if earlier != at {
			continue
		}
		lasso := ir.Test{Inputs: test.Inputs, Stream: test.Stream[:i], Cycle: test.Stream[i:]}
		l.guess(ctx, lasso, steps)
		if tried++; tried == maxCycles {
			return
		}
	}
}

// Pursue lists paths that start like a test, which takes its whole stream within
// the given steps. If the program reads on, it is given the values nearest 0.
func (l *Lister) Pursue(ctx context.Context, test ir.Test, steps int64) {
	p, given := l.program, len(test.Stream)
	var reads []lts.Node
	state := p.Start(test.Inputs)
	for i := int64(0); state.At != lts.Exit && i < steps+sliceSteps && len(reads) < given+maxCycles && ctx.Err() == nil; i++ {
		var event arith.Int
		if n := &p.Nodes[state.At]; n.Action == ir.Read {
			if len(reads) >= given {
				count := l.Count()
				if l.closeCycles(ctx, test, i, reads, state.At); l.Count() > count {
					return
				}
				test.Stream = append(slices.Clip(test.Stream), n.Range.Interval().NearestZero())
			}
			event, reads = test.Stream[len(reads)], append(reads, state.At)
		}
		if effect := p.Step(state, event); effect.Failure.Cause != ir.OK || effect.Value.Big().BitLen() > maxPursuedBits {
			break
		}
	}
	l.deepen(ctx, longRun{test: p.Encode(test), bound: boundAfter(steps)})
}
