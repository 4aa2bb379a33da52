package c

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// Interval analysis of a few variables: the pointers that are checked, so that
// a check is not made again, and those on which the length of an array or the
// depth of a recursion depends.

// maxFollowed bounds the cost of a step, and maxVisits the rounds before widening.
const (
	maxFollowed = 128
	maxVisits   = 4
)

type ranges struct {
	slots  map[ir.VarID]int
	before map[*step]intervals
}

// intervals has a set for each slot, or is nil where no run comes. It never changes.
type intervals []strided.Set

// isCheck reports whether a step only makes it undefined for a variable to be out of a range.
func (s *step) isCheck() bool {
	return s.Action == ir.Assert && s.fault.site == nil && s.Expr.Op == ir.Fit && s.Expr.X.Op == ir.Load
}

func newRanges() *ranges { return &ranges{map[ir.VarID]int{}, map[*step]intervals{}} }

func (r *ranges) follow(e *ir.Expr) {
	for part := range e.All() {
		if _, followed := r.slots[part.Var]; part.Op == ir.Load && !followed && len(r.slots) < maxFollowed {
			r.slots[part.Var] = len(r.slots)
		}
	}
}

// followSources adds the variables from which those that are followed get their values.
func (r *ranges) followSources(points []*point) {
	for before := 0; before < len(r.slots); {
		before = len(r.slots)
		for _, p := range slices.Backward(points) {
			if _, followed := r.slots[p.step.Var]; followed && p.step.Action == ir.Assign {
				r.follow(p.step.Expr)
			}
		}
	}
}

func (l *lowerer) solve(r *ranges, start *point) {
	initial := slices.Repeat(intervals{strided.Any}, len(r.slots)+1)
	for v, slot := range r.slots {
		if b := l.vars[v].block; b != nil && b.Static {
			initial[slot] = strided.Of(l.program.Vars[v].Initial)
		}
	}
	stale, visits := map[*step]bool{}, map[*step]int{}
	flow := func(from int, to *point, state intervals) {
		if state == nil || to == nil || to.resolved().step == nil {
			return
		}
		s := to.resolved().step
		if old := r.before[s]; old != nil {
			if state = old.join(state, s.order <= from && visits[s] >= maxVisits); state == nil {
				return
			}
		}
		r.before[s], stale[s] = state, true
		visits[s]++
	}
	flow(-1, start, initial)
	for points := reachable(start); len(stale) > 0; {
		for _, p := range points {
			if s := p.step; stale[s] {
				delete(stale, s)
				flow(s.order, s.next.to, r.after(s))
				if s.Action == ir.Branch {
					flow(s.order, s.other.to, r.assume(r.before[s], s.Expr, false))
				}
			}
		}
	}
}

// join returns nil if b adds nothing.
func (a intervals) join(b intervals, widen bool) (joined intervals) {
	for i := 0; i < len(a) && &a[0] != &b[0]; i++ {
		if a[i] == b[i] || b[i].Within(a[i]) {
			continue
		}
		if joined == nil {
			joined = slices.Clone(a)
		}
		if joined[i] = a[i].Join(b[i]); widen {
			joined[i] = a[i].Widen(joined[i], []arith.Int{{}, arith.Of(1)})
		}
	}
	return joined
}

func (r *ranges) set(state intervals, v ir.VarID, to strided.Set) intervals {
	slot, followed := r.slots[v]
	switch {
	case state == nil || to.Empty():
		return nil
	case followed && state[slot] != to:
		state = slices.Clone(state)
		state[slot] = to
	}
	return state
}

func (r *ranges) after(s *step) intervals {
	state := r.before[s]
	_, followed := r.slots[s.Var]
	switch {
	case s.isCheck():
		return r.set(state, s.Expr.X.Var, r.eval(state, s.Expr))
	case s.Action == ir.Branch || s.Action == ir.Assert:
		return r.assume(state, s.Expr, true)
	case s.Action == ir.Assign && followed:
		return r.set(state, s.Var, r.eval(state, s.Expr))
	case s.Action == ir.Read:
		return r.set(state, s.Var, strided.OfRange(s.Range))
	}
	lost := s.forgets
	if s.Action == ir.Store {
		lost = []column{s.written()}
	}
	for _, c := range lost {
		for v := range r.slots {
			if c.first <= v && v < c.end() {
				state = r.set(state, v, strided.Any)
			}
		}
	}
	return state
}

func (r *ranges) eval(state intervals, e *ir.Expr) strided.Set {
	slot, followed := r.slots[e.Var]
	switch apply := spanOps[e.Op]; {
	case e.Op == ir.Const:
		return strided.Of(e.Value)
	case e.Op == ir.Load && followed:
		return state[slot]
	case e.Op == ir.Fit:
		return r.eval(state, e.X).Meet(strided.OfRange(*e.Range))
	case e.Op == ir.Wrap:
		return r.eval(state, e.X).Wrap(*e.Range)
	case e.Op == ir.Cond:
		either := strided.None
		if yes := r.assume(state, e.X, true); yes != nil {
			either = r.eval(yes, e.Y)
		}
		if no := r.assume(state, e.X, false); no != nil {
			either = either.Join(r.eval(no, e.Z))
		}
		return either
	case apply != nil:
		if x, y := r.eval(state, e.X), r.eval(state, e.Y); !x.Empty() && !y.Empty() {
			return apply(x, y)
		}
		return strided.None
	}
	return strided.Any
}

// assume returns the part of a state in which a condition is true, or false.
func (r *ranges) assume(state intervals, e *ir.Expr, holds bool) intervals {
	switch {
	case state == nil:
		return nil
	case e.Op == ir.Not:
		return r.assume(state, e.X, !holds)
	case e.Op == ir.And && holds, e.Op == ir.Or && !holds:
		return r.assume(r.assume(state, e.X, holds), e.Y, holds)
	case !e.Op.Compares():
		e = ir.Binary(ir.Ne, e, zero.expr)
	}
	op := e.Op
	if !holds {
		op = op.Negated()
	}
	return r.compare(r.compare(state, e.X, op, e.Y), e.Y, op.Mirrored(), e.X)
}

func (r *ranges) compare(state intervals, x *ir.Expr, op ir.Op, y *ir.Expr) intervals {
	if state == nil {
		return nil
	}
	v, other, allowed := r.eval(state, x), r.eval(state, y), strided.None
	for order, difference := range []strided.Set{strided.Negative, strided.Zero, strided.Positive} {
		if op.Holds(order-1) && !other.Empty() {
			allowed = allowed.Join(v.Meet(other.Add(difference)))
		}
	}
	if x.Op != ir.Load && !allowed.Empty() {
		return state
	}
	return r.set(state, x.Var, allowed)
}

// at returns a range of the value that an assignment writes, or false if no run makes it.
func (r *ranges) at(s *step, v value) (arith.Range, bool) {
	if r.before[s] == nil {
		return arith.Range{}, false
	}
	values := r.eval(r.before[s], s.Expr).Meet(strided.OfRange(v.span)).Meet(strided.NotNegative)
	return values.Range(), !values.Empty()
}

// dropChecks takes out the checks that cannot fail.
func (l *lowerer) dropChecks(start *point) {
	r, checks := newRanges(), slices.DeleteFunc(slices.Clone(l.steps), func(s *step) bool { return !s.isCheck() })
	if len(checks) == 0 {
		return
	}
	for _, s := range checks {
		r.follow(s.Expr)
	}
	l.solve(r, start)
	for _, s := range checks {
		if state := r.before[s]; state != nil && r.eval(state, s.Expr.X).Within(strided.OfRange(*s.Expr.Range)) {
			s.Node, s.phantom = ir.Node{}, s.next.label.site == nil
		}
	}
}
