package concolic

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// maxStepWork keeps a huge expression from holding up its engine.
const maxStepWork = 100 * WorkPerMillisecond

// stepper takes one step. Until it ends, it changes nothing in the state but
// the condition and symbols, so a fork is a copy that starts the step afresh.
type stepper struct {
	*Executor
	s        *State
	trial    *trial // not nil within an acceleration, which does not fork
	forks    []*State
	narrowed bool
	deadline int64   // in units of Work
	end      lts.End // once set, values mean nothing and nothing is decided
}

func (st *stepper) run() Outcome {
	s, n := st.s, &st.program.Nodes[st.s.At]
	label, next := n.Label, n.Next
	st.Work++
	st.deadline = st.Work + maxStepWork
	switch n.Action {
	case ir.Skip:
	case ir.Read:
		s.set(n.Var, st.read(n.Range))
	case ir.Branch:
		if !st.truth(n.Expr) {
			label, next = n.ElseLabel, n.Else
		}
	case ir.Assert:
		st.require(st.truth(n.Expr))
	case ir.Print, ir.Assign, ir.Store:
		st.compute(n)
	}
	s.steps++
	switch {
	case st.end == lts.Truncated:
		st.Drop(s)
		label = lts.Silent
	case st.end == lts.Faulted:
		label = n.Fault
	case next == lts.Exit:
		s.At, st.end = next, lts.Terminated
	default:
		s.At = next
	}
	return Outcome{label, st.end, st.forks}
}

func (st *stepper) read(r arith.Range) linear.Expr {
	if st.trial != nil {
		return linear.Constant(st.trial.read(r))
	}
	st.Work += int64(4 + st.s.condition.Size())
	st.s.history = &event{previous: st.s.history, symbol: st.s.freeSymbol(r)}
	return linear.Variable(st.s.history.symbol)
}

// compute runs a node whose value matters only if it is stored where it is live.
func (st *stepper) compute(n *ir.Node) {
	if !st.liveness.InSlice(n) {
		return
	}
	target := n.Var
	if n.Action == ir.Store {
		target = st.element(n.Var, n.Len, st.value(n.Index))
	}
	if n.Action == ir.Print || n.Action == ir.Assign && !st.liveness.Has(n.Next, n.Var) {
		st.check(n.Expr)
	} else if value := st.value(n.Expr); st.end == "" {
		st.s.set(target, value)
	}
}

// require makes the step fault unless ok.
func (st *stepper) require(ok bool) {
	if !ok && st.end == "" {
		st.end = lts.Faulted
	}
}

// decide reports whether c holds of the state's test, and forks for the tests
// of which the opposite is true.
func (st *stepper) decide(c linear.Constraint) bool {
	holds := c.Holds(st.s.valueOf)
	if c.Expr.IsConstant() || st.end != "" {
		return holds
	}
	if !holds {
		c = c.Not()
	}
	if st.trial != nil {
		st.trial.assume(st.s, c)
	} else if st.fork(c.Not(), 0) {
		st.narrow(c)
	}
	return holds
}

// fix returns the value of e in the state's test, and forks for other values.
func (st *stepper) fix(e linear.Expr) arith.Int {
	value := e.Eval(st.s.valueOf)
	if e.IsConstant() || st.end != "" {
		return value
	}
	same := linear.Constraint{Expr: e.Plus(value.Neg()), Is: linear.Zero}
	if st.trial != nil {
		st.trial.assume(st.s, same)
		return value
	}
	st.fork(linear.AtLeast(same.Expr, one), 1)
	st.fork(linear.AtMost(same.Expr, one.Neg()), 1)
	st.narrow(same)
	return value
}

// fork adds a state for the tests that meet c, and reports if there may be any.
func (st *stepper) fork(c linear.Constraint, refixed int) bool {
	st.Work += int64(4 + len(c.Expr.Terms))
	if st.s.condition.Excludes(c) {
		return false
	}
	other := st.clone(st.s)
	other.condition, other.forked = other.condition.And(c), true
	other.Refixed += refixed
	answer := st.solve(other, c.Expr)
	switch answer {
	case linear.Sat:
		st.forks = append(st.forks, other)
	case linear.Unknown:
		st.Drop(other)
	case linear.Unsat:
	}
	return answer != linear.Unsat
}

func (st *stepper) narrow(c linear.Constraint) {
	st.Work += int64(2 + st.s.condition.Size()/2)
	st.s.condition, st.narrowed = st.s.condition.And(c), true
}
