package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/text"
)

const (
	// growth is the factor between the steps that a test gets in one round and the next.
	growth = 8
	// firstSolverRound spares starting z3 for the many survivors that are easy.
	firstSolverRound = 3
	lastRound        = 16
	// batch is how many survivors are worked on at once. It does not depend on
	// the cores, so neither does which killing tests each one gets to try.
	batch = 8
	// These keep trying such tests cheaper than analysis.
	maxFound, workOnFound = 32, 50_000
)

// decide gives the open mutants more effort in each round, so that no hard one uses up the time of the rest.
func (j *judge) decide(ctx context.Context) {
	open := slices.Clone(j.trials)
	for round := 1; round <= lastRound && len(open) > 0 && ctx.Err() == nil; round++ {
		open = slices.DeleteFunc(open, (*trial).settled)
		doing := fmt.Sprintf("deciding %s (round %d)", text.Count(len(open), "survivor"), round)
		for trials := range slices.Chunk(open, batch) {
			j.Progress(doing)
			j.each(ctx, doing, trials, func(ctx context.Context, t *trial) { j.pursue(ctx, t, round) })
			for _, t := range trials {
				if t.fresh {
					j.found = append(j.found[max(0, len(j.found)+1-maxFound):], t.result)
				}
				t.fresh = false
			}
		}
	}
}

// settled reports whether no more effort could change what is known.
func (t *trial) settled() bool {
	return t.embedding || len(t.pending) == 0 && !t.unexplained()
}

// unexplained reports whether a survivor still lacks a killing test or a proof, and may get one.
func (t *trial) unexplained() bool {
	return len(t.killers) == 0 && t.result.Verdict != equiv.Differs && t.result.Verdict != equiv.Equivalent && !t.result.Final
}

// pursue spends one round on a mutant.
func (j *judge) pursue(ctx context.Context, t *trial, round int) {
	tokens := t.script.apply(j.source.tokens)
	pair := j.pair(tokens)
	if t.unexplained() {
		if j.explain(ctx, t, pair, round); t.result.Verdict == equiv.Equivalent {
			t.pending, t.limited = nil, 0
			return
		}
		if !t.unexplained() {
			t.embedding = j.embedsPlainly(ctx, tokens, t.script) || j.embeds(ctx, tokens, t.result)
		}
	}
	if !t.embedding {
		survived := len(t.killers) == 0
		j.test(ctx, t, pair, func(test given) int64 { return grown(max(test.steps, equiv.QuickSteps), round) })
		if survived && len(t.killers) > 0 {
			t.embedding = j.embedsPlainly(ctx, tokens, t.script)
		}
	}
}

func (j *judge) explain(ctx context.Context, t *trial, pair *equiv.Pair, round int) {
	// Long tests wait for the second round, since a short one of its own is easier to read.
	work := int64(maxFound * equiv.QuickSteps)
	if round > 1 {
		work = workOnFound
	}
	for _, kill := range slices.Backward(j.found) {
		if steps := min(ampleSteps(kill), j.Steps); steps <= work {
			if t.result = pair.Try(ctx, kill.Test, steps); t.result.Verdict == equiv.Differs {
				return
			}
			work -= steps
		}
	}
	opts := equiv.Options{Steps: j.Steps, Memory: j.Memory, Solver: j.Solver, Rounds: round}
	if round < firstSolverRound {
		opts.Solver = program.None
	}
	t.result, _ = pair.Decide(ctx, opts) // runOriginal has found the solver
	t.result.Final = t.result.Final && opts.Solver == j.Solver
	t.fresh = t.result.Verdict == equiv.Differs
}

// ampleSteps is what a killing test most likely needs, to kill again.
func ampleSteps(kill equiv.Result) int64 { return max(equiv.QuickSteps, 2*kill.Steps) }

// grown returns the steps for a round, which stop growing before they overflow.
func grown(steps int64, round int) int64 {
	for ; round > 0 && steps < 1<<59; round-- {
		steps *= growth
	}
	return steps
}
