package vm

import (
	"context"
	"fmt"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Prover tries to show that a run makes the moves of turn, from a state on,
// over and over for ever. It may keep or change its arguments.
type Prover func(ctx context.Context, from *ir.State, turn []ir.Move) (reason string, ok bool)

const (
	// firstCheck is the step at which a run is first asked whether it will
	// ever stop, unless the program has more nodes than that. Each later check comes after checkGrowth times as many.
	firstCheck  = 256
	checkGrowth = 4
	// progressEvery is the least number of steps between two reports of progress.
	progressEvery = 1 << 22
	// maxSequences bounds the words of one run and their factors to about a
	// gigabyte. At a large k nearly every step of an erratic run adds some.
	maxSequences = 1 << 24
)

// Run runs a test and returns its words. With prove, which may be nil, it can
// also tell that a run diverges though it never repeats a state.
func (m *Machine) Run(ctx context.Context, test lts.Test, opts lts.RunOptions, prove Prover) (lts.Run, *kwords.Set) {
	t := newTable(kwords.NewSet(opts.K))
	t.stamped = true
	run := m.runOn(ctx, t, test, opts, prove)
	if run.Rejected {
		return run, kwords.NewSet(opts.K)
	}
	return run, t.words
}

func (m *Machine) runOn(ctx context.Context, t *table, test lts.Test, opts lts.RunOptions, prove Prover) lts.Run {
	decoded, err := m.program.Decode(test)
	if err != nil {
		return rejected(test, err.Error(), test.Pos)
	}
	for i, input := range m.program.Inputs {
		if value := decoded.Inputs[i]; !input.Range.Contains(value) {
			return rejected(test, m.outOfRange("the input", input.Var, value, input.Range), test.Pos)
		}
	}
	r := runner{
		Machine: m, ctx: ctx, test: test, opts: opts, prove: prove,
		inputs: decoded.Inputs, tape: newTape(decoded), bound: min(opts.Bound(test), never),
	}
	return r.run(t)
}

func rejected(test lts.Test, reason string, at lts.Pos) lts.Run {
	return lts.Run{Test: test, End: lts.Truncated, Rejected: true, Reason: reason, At: at}
}

func (m *Machine) outOfRange(role string, v ir.VarID, value arith.Int, r arith.Range) string {
	return fmt.Sprintf("%s is out of range for %s %s, which takes %s",
		text.Shorten(string(m.program.SpellEvent(value)), 40), role, m.program.Vars[v].Name, text.Shorten(m.program.Takes(r), 100))
}

// runner runs one test, several times over if its path needs that.
type runner struct {
	*Machine
	ctx    context.Context
	test   lts.Test
	opts   lts.RunOptions
	prove  Prover
	inputs []arith.Int
	tape   tape
	bound  int64

	wordless *table // shared by the passes that record no words
}

func (r *runner) begin(t *table) *core {
	c := r.newCore(r.ctx, t)
	c.tape = r.tape
	c.start(r.inputs)
	return c
}

// noWords returns the table for a pass that records no words.
func (r *runner) noWords() *table {
	if r.wordless == nil {
		r.wordless = newTable(kwords.NewSet(0))
	}
	return r.wordless
}

func (r *runner) expectedOutputs() int64 {
	if r.test.Expect == nil {
		return 0
	}
	return int64(len(r.test.Expect.Output))
}

func (r *runner) run(t *table) lts.Run {
	c := r.begin(t)
	if !r.opts.WordsOnly {
		c.keepOutputs, c.keepLabels = max(lts.MaxKept, r.expectedOutputs()), lts.MaxKept+1
	}
	marks := newCheckpoints(len(r.program.Vars))
	check, reported, checkedAt := int64(max(firstCheck, len(r.program.Nodes))), int64(0), 0
	for {
		marks.add(c)
		if c.steps >= min(check, r.bound) {
			// A run that is working through its stream will most likely go on doing so.
			if streaming := checkedAt < c.position && c.position <= r.tape.stream; !streaming || c.steps == r.bound {
				if l, endless := r.findLasso(c, marks); endless {
					return r.diverging(c, l)
				}
			}
			check, checkedAt = checkGrowth*c.steps, c.position
		}
		if c.steps == r.bound {
			return r.finite(c, "the run reached its bound of "+text.Count(r.bound, "step"))
		}
		if r.opts.Progress != nil && c.steps+slowWeight*c.slowSteps >= reported+progressEvery {
			reported = c.steps + slowWeight*c.slowSteps
			r.opts.Progress(c.steps)
		}
		if c.advance(c.steps+marks.spacing, r.bound); c.stop != Paused {
			return r.finite(c, "")
		}
		if t.words.NumIDs() > maxSequences {
			return r.finite(c, "the run has too many words to hold; use a smaller k")
		}
	}
}

// finite reports a run as far as c has come. If c could go on, limit says why it does not.
func (r *runner) finite(c *core, limit string) lts.Run {
	run := lts.Run{
		Test: r.test, End: lts.Truncated, At: c.node().Pos,
		Steps: c.steps, LastNewWordAt: c.lastNewWordAt, Reads: c.reads, Output: c.output, Outputs: c.outputs,
		Path: lts.Path{Prefix: c.path[:min(len(c.path), lts.MaxKept)], Cut: len(c.path) > lts.MaxKept},
	}
	switch c.stop {
	case Paused:
		run.Reason = limit
	case Waiting:
		run.End = lts.Waiting
	case Terminated:
		run.End = lts.Terminated
	case Faulted:
		run.End, run.Reason = lts.Faulted, r.program.Explain(c.failure)
	case TooBig:
		run.Reason = r.program.Explain(c.failure)
	case Interrupted:
		run.Reason = "interrupted"
	case Rejected:
		n := c.node()
		return rejected(r.test, r.outOfRange("the read of", n.Var, c.tape.events[c.position], n.Range), n.Pos)
	}
	if run.Path.Cut && r.opts.WholePath {
		labels := r.begin(r.noWords()).countLabels(c.steps)
		if whole, err := lts.ReplayPath(r.ctx, r.replay(c.steps), labels, 0); err == nil {
			run.Path = whole
		}
	}
	run.Path.Unpadded = c.stop == Faulted && c.node().Fault == lts.Silent
	return run
}
