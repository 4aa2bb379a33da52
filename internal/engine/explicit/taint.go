package explicit

import (
	"math/bits"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// taint is the values of a test that flowed into a number: bit i stands for the
// position last - i. Those more than 63 before the last are forgotten.
type taint struct {
	last int
	mask uint64
}

func (a taint) join(b taint) taint {
	if a.mask == 0 || b.mask != 0 && b.last > a.last {
		a, b = b, a
	}
	if b.mask != 0 {
		a.mask |= b.mask << (a.last - b.last)
	}
	return a
}

func (a taint) count() int { return bits.OnesCount64(a.mask) }

// positions lists the last so many, in ascending order.
func (a taint) positions(most int) (positions []int) {
	for mask := a.mask; mask != 0 && len(positions) < most; mask &= mask - 1 {
		positions = append(positions, a.last-bits.TrailingZeros64(mask))
	}
	slices.Reverse(positions)
	return positions
}

// comparison is one evaluation of a condition that depends on the test.
type comparison struct {
	occurrence
	op       ir.Op
	operands [2]arith.Int
	taints   [2]taint
	window   kwords.ID // only in a run that reports its labels
}

// occurrence tells a comparison in one run from the others, and finds it again in a similar run.
type occurrence struct {
	site  *ir.Expr
	taken int // values of the test so far
	nth   int // at this site since the last of them
}

func (c *comparison) holds() bool { return c.op.Holds(c.operands[0].Cmp(c.operands[1])) }

func (c *comparison) isEquality() bool { return c.op == ir.Eq || c.op == ir.Ne }

func (c *comparison) equal() bool { return c.operands[0].Cmp(c.operands[1]) == 0 }

// suffix is the end of a test, which may be changed, after a part that stays.
type suffix struct {
	before ir.Test
	from   *ir.State // after that part; nil if there is none, and values begin with the inputs
	values []arith.Int
}

func (s suffix) with(values []arith.Int) suffix { return suffix{s.before, s.from, values} }

func (s suffix) test(p *ir.Program) ir.Test {
	if s.from == nil {
		return ir.Test{Inputs: s.values[:len(p.Inputs)], Stream: slices.Clip(s.values[len(p.Inputs):])}
	}
	return ir.Test{Inputs: s.before.Inputs, Stream: slices.Concat(s.before.Stream, s.values)}
}

// tracer is dynamic taint analysis. It runs tests by the reference semantics,
// and logs the operands of the comparisons that depend on them.
type tracer struct {
	program *ir.Program
	windows *kwords.Set
	steps   int64 // the most from one read to the next
	work    int64

	// These are of the run under way.
	state  *ir.State
	taints []taint
	window kwords.ID
	ranges []arith.Range // of the values taken
	counts map[*ir.Expr]int
	done   bool
	probe
}

// probe says what a run reports.
type probe struct {
	each    func(comparison) bool // until it returns false
	sites   []*ir.Expr            // if not nil, only the comparisons at these
	from    int                   // if not 0, only those after so many values, and with no taints
	padding int                   // when the values run out, the run goes on with so many of the simplest
	label   func(label lts.Label, taken int)
}

const (
	// tracedStepWork is what a traced step costs, in steps of the machine.
	tracedStepWork = 32
	// maxTracedSteps bounds one run.
	maxTracedSteps = 1 << 17
)

// run returns the values of a test with its padding.
func (t *tracer) run(s suffix, report probe) []arith.Int {
	p, values := t.program, slices.Clip(s.values)
	t.window, t.ranges, t.probe, t.done = kwords.Empty, t.ranges[:0], report, false
	t.work += int64(transitionWork + 4*len(p.Vars))
	clear(t.taints)
	clear(t.counts)
	if s.from != nil {
		t.state = s.from.Clone()
	} else {
		t.state = p.Start(values)
		for i, input := range p.Inputs {
			t.taints[input.Var], t.ranges = taint{i, 1}, append(t.ranges, input.Range)
		}
	}
	for steps, lastRead := int64(0), int64(0); t.state.At != lts.Exit && !t.done && steps < min(lastRead+t.steps, maxTracedSteps); steps++ {
		n := &p.Nodes[t.state.At]
		var event arith.Int
		var flows taint
		if position := len(t.ranges); n.Action == ir.Read {
			if position == len(values) && t.padding > 0 {
				values, t.padding = append(values, n.Range.Interval().NearestZero()), t.padding-1
			}
			if position == len(values) || !n.Range.Contains(values[position]) {
				break
			}
			event, flows, t.ranges, lastRead = values[position], taint{position, 1}, append(t.ranges, n.Range), steps
			clear(t.counts)
		} else if n.Expr != nil && position >= t.from {
			flows = t.visit(n.Expr, n.Action == ir.Branch || n.Action == ir.Assert)
		}
		effect := p.Step(t.state, event)
		if t.work += tracedStepWork; effect.Failure.Cause != ir.OK || effect.Value.Exceeds(vm.StepperBits) {
			break
		}
		if n.Action.Writes() {
			t.taints[effect.Written] = flows
		}
		if t.label != nil && effect.Label != lts.Silent {
			t.window = memory(t.windows, t.windows.Slide(t.window, effect.Label))
			t.label(effect.Label, len(t.ranges))
		}
	}
	return values
}

// visit returns the taint of what is evaluated of e, and logs the comparisons there.
func (t *tracer) visit(e *ir.Expr, isCondition bool) (flows taint) {
	if e == nil {
		return flows
	}
	t.work += tracedStepWork / 16
	switch {
	case e.Op == ir.Not:
		return t.visit(e.X, true)
	case e.Op == ir.And, e.Op == ir.Or:
		if flows = t.visit(e.X, true); t.value(e.X).IsZero() == (e.Op == ir.And) {
			return flows
		}
		return flows.join(t.visit(e.Y, true))
	case e.Op == ir.Cond:
		if t.visit(e.X, true); t.value(e.X).IsZero() {
			return t.visit(e.Z, isCondition)
		}
		return t.visit(e.Y, isCondition)
	case e.Op.Compares():
		x, y := t.visit(e.X, false), t.visit(e.Y, false)
		t.log(e, e.Op, e.X, e.Y, x, y)
		return x.join(y)
	case e.Op == ir.Load:
		flows = t.taints[e.Var]
	case e.Op == ir.Elem:
		flows = t.visit(e.X, false) // a table passes on its index, and a buffer what it holds
		if i, small := t.value(e.X).Int64(); small && 0 <= i && i < int64(e.Len) && t.taints[e.Var+ir.VarID(i)].mask != 0 {
			flows = t.taints[e.Var+ir.VarID(i)]
		}
	default:
		flows = t.visit(e.X, false).join(t.visit(e.Y, false))
	}
	if isCondition {
		t.log(e, ir.Ne, e, zero, flows, taint{})
	}
	return flows
}

var zero = ir.Small(0)

// value is only a guide: if e fails, the step will.
func (t *tracer) value(e *ir.Expr) arith.Int {
	value, _ := t.state.Eval(e)
	t.work += tracedStepWork / 4
	return value
}

func (t *tracer) log(site *ir.Expr, op ir.Op, x, y *ir.Expr, xTaint, yTaint taint) {
	if t.done || t.sites != nil && !slices.Contains(t.sites, site) {
		return
	}
	if t.counts[site]++; xTaint.mask|yTaint.mask == 0 && t.from == 0 {
		return
	}
	at := occurrence{site, len(t.ranges), t.counts[site]}
	t.done = !t.each(comparison{at, op, [2]arith.Int{t.value(x), t.value(y)}, [2]taint{xTaint, yTaint}, t.window})
}

// find returns a comparison as it is in another run, if that comes to it.
func (t *tracer) find(s suffix, at occurrence) (found comparison, ok bool) {
	t.run(s.with(s.values[:at.taken]), probe{sites: []*ir.Expr{at.site}, from: at.taken, each: func(c comparison) bool {
		found, ok = c, c.occurrence == at
		return !ok
	}})
	return found, ok
}
