package equiv

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// cursor goes through the outputs of one run. Unlike the VM it costs next
// to nothing to start, and stops at the first output that matters.
type cursor struct {
	program *ir.Program
	test    ir.Test
	state   *ir.Execution

	steps, outputs int64
	// work is steps, with more weight on those that make huge integers.
	work int64
	// lastNews is the step of the last output, or of the last read before the cycle.
	lastNews int64

	printed bool // value is an output that has not been taken yet
	value   arith.Int
	end     lts.End // once no output is left; Truncated is for good
	fault   ir.Failure

	// repeatsAfter, unless 0, counts outputs that hold the stem and a whole turn of an endless output.
	repeatsAfter int64
	mark         mark
}

// mark is an earlier state, as in Brent's method of finding a cycle.
type mark struct {
	state                    *ir.State
	position, steps, outputs int64
}

func newCursor(p *ir.Program, test ir.Test) *cursor {
	return &cursor{program: p, test: test, state: p.Execute(test)}
}

// ready reports whether the cursor stands at an output or at its end.
func (c *cursor) ready() bool { return c.printed || c.end != "" }

// quiet reports whether the run has been silent for long enough to suspect that it always will be.
func (c *cursor) quiet() bool {
	return !c.ready() && c.repeatsAfter == 0 && c.steps-c.lastNews >= min(c.steps/2, QuickSteps)
}

// advance runs until the cursor is ready, or has done so much work in all.
func (c *cursor) advance(work int64) {
	for !c.ready() && c.work < work {
		c.step()
	}
}

func (c *cursor) step() {
	at := c.state.At
	n, effect := c.state.Step()
	if n == nil {
		c.end = c.state.End
		return
	}
	if n.Action == ir.Read && c.state.Reads <= int64(len(c.test.Stream)) {
		c.lastNews = c.steps
	}
	c.steps++
	c.work += weight(effect.Value)
	switch {
	case effect.Failure.Cause != ir.OK:
		c.end, c.fault = lts.Faulted, effect.Failure
		return
	case n.Action == ir.Print:
		c.printed, c.value, c.lastNews = true, effect.Value, c.steps
		c.outputs++
	}
	if c.state.At <= at && c.repeatsAfter == 0 { // every cycle has a step backwards
		c.lookForRepeat()
	}
}

// weight is about how many small steps take as long as one that makes x.
func weight(x arith.Int) int64 {
	if _, small := x.Int64(); small {
		return 1
	}
	words := int64(x.Big().BitLen() / 64)
	return 4 + words + words*words/64
}

func (c *cursor) lookForRepeat() {
	position := c.state.Reads
	if stream := int64(len(c.test.Stream)); position > stream {
		position = stream + (position-stream)%int64(len(c.test.Cycle))
	}
	m, s := &c.mark, c.state
	switch {
	case m.state != nil && m.position == position && m.state.At == s.At && slices.Equal(m.state.Has, s.Has) &&
		slices.EqualFunc(m.state.Values, s.Values, func(x, y arith.Int) bool { return x.Cmp(y) == 0 }):
		if m.outputs == c.outputs {
			c.end = lts.Diverges
		} else {
			c.repeatsAfter = c.outputs
		}
	case c.steps >= 2*m.steps:
		*m = mark{s.Clone(), position, c.steps, c.outputs}
	}
}

// proveSilence ends the cursor if its run provably goes on for ever without another output.
func (c *cursor) proveSilence(ctx context.Context) {
	run := runProving(ctx, vm.Compile(c.program), c.test, c.steps)
	if run.End == lts.Diverges && !run.MoreOutput && run.Outputs == c.outputs {
		c.end = lts.Diverges
	}
}

func runProving(ctx context.Context, m *vm.Machine, test ir.Test, steps int64) lts.Run {
	prove := func(ctx context.Context, from *ir.State, turn []ir.Move) (string, bool) {
		return absint.Repeats(ctx, m.Program(), from, turn)
	}
	run, _ := m.Run(ctx, m.Program().Encode(test), lts.RunOptions{Steps: max(steps, 1)}, prove)
	return run
}
