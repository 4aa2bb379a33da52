package absint

import (
	"fmt"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// term is the value of an expression: a linear expression, plus some member of rest.
type term struct {
	sum  linear.Expr
	rest strided.Set
}

func constant(c arith.Int) term { return term{sum: linear.Constant(c)} }

func someOf(v strided.Set) term {
	if c, single := v.Single(); single {
		return constant(c)
	}
	return term{rest: v}
}

func (t term) exact() bool { return t.rest == strided.Zero }

func (t term) add(u term) term { return term{t.sum.Add(u.sum), t.rest.Add(u.rest)} }

func (t term) sub(u term) term { return term{t.sum.Sub(u.sum), t.rest.Sub(u.rest)} }

func (t term) scale(c arith.Int) term { return term{t.sum.Times(c), t.rest.Scale(c)} }

func (s *state) rangeOf(t term) strided.Set { return s.bound(t.sum).Add(t.rest) }

// restrict keeps the states in which t can be in a set.
func (s *state) restrict(t term, in strided.Set) {
	if in.Empty() {
		s.empty = true
		return
	}
	s.assume(t.sum, in.Sub(t.rest))
}

// require is restrict, where the other states fail.
func (s *state) require(t term, in strided.Set) {
	if !s.empty && !s.rangeOf(t).Within(in) {
		s.mayFail = true
		s.restrict(t, in)
	}
}

// eval returns the value of e, and keeps the states in which it has one. If
// others may fail, it sets mayFail.
func (s *state) eval(e *ir.Expr) term {
	if s.empty {
		return term{}
	}
	s.spend(4)
	t := s.compute(e)
	if unwieldy(t.sum) {
		return someOf(s.boxBound(t.sum, -1).Add(t.rest))
	}
	return t
}

func (s *state) compute(e *ir.Expr) term {
	switch e.Op {
	case ir.Const:
		return constant(e.Value)
	case ir.Load:
		return s.load(e.Var)
	case ir.Cond, ir.Not, ir.And, ir.Or, ir.Lt, ir.Le, ir.Gt, ir.Ge, ir.Eq, ir.Ne:
		return s.evalJoined(e)
	case ir.Neg:
		return s.eval(e.X).scale(minusOne)
	case ir.Fit:
		x := s.eval(e.X)
		s.require(x, strided.OfRange(*e.Range))
		return x
	case ir.Wrap:
		return s.wrap(e, s.eval(e.X), *e.Range)
	case ir.Elem:
		return s.element(e)
	case ir.Add:
		return s.eval(e.X).add(s.eval(e.Y))
	case ir.Sub:
		return s.eval(e.X).sub(s.eval(e.Y))
	case ir.Float:
		return s.float(e)
	case ir.Mul:
		return s.nonlinear(e, s.product)
	case ir.Div, ir.Rem:
		return s.nonlinear(e, s.division)
	case ir.Shl, ir.Shr:
		return s.nonlinear(e, s.shifted)
	case ir.BitAnd, ir.BitOr, ir.BitXor:
		return s.nonlinear(e, s.bitwise)
	}
	panic(fmt.Sprint("absint: unknown op ", e.Op))
}

func (s *state) load(v ir.VarID) term {
	if s.fixed[v] {
		return constant(s.Vars[v].Initial)
	}
	s.mayFail = s.mayFail || s.mayLack(v)
	x := s.slotOf[v]
	if summary := s.summaryOf[v]; summary != untracked {
		return someOf(s.value(summary))
	}
	if x == untracked {
		return someOf(s.local.valuesOf(v))
	}
	s.empty, s.has[x] = s.empty || s.has[x] == absent, present
	if c, single := s.value(x).Single(); single {
		return constant(c)
	}
	return term{sum: linear.Variable(x)}
}

func (s *state) mayLack(v ir.VarID) bool {
	return !s.alwaysSet[v] && (s.slotOf[v] == untracked || s.has[s.slotOf[v]] != present)
}

// evalJoined evaluates an expression that makes a choice, and joins the outcomes.
func (s *state) evalJoined(e *ir.Expr) term {
	result := strided.None
	var states []*state
	s.joinDepth++
	s.clone().outcomes(e, func(outcome *state, t term) {
		result = result.Join(outcome.rangeOf(t))
		states = append(states, outcome)
	})
	s.joinDepth--
	if len(states) == 0 {
		s.empty = true
		return term{}
	}
	*s = *joined(states)
	return someOf(result)
}

// outcomes evaluates e, with the states kept apart by the choices at its top. It uses up s.
func (s *state) outcomes(e *ir.Expr, each func(*state, term)) {
	condition, ifTrue, ifFalse := e, ir.Number(one), ir.Number(arith.Int{})
	switch {
	case e.Op == ir.Cond:
		condition, ifTrue, ifFalse = e.X, e.Y, e.Z
	case !isLogical(e):
		if t := s.eval(e); !s.empty {
			each(s, t)
		}
		return
	}
	yes, no := s.decide([]*state{s}, condition)
	// One state a side keeps nested choices from multiplying.
	if len(yes) > 0 {
		joined(yes).outcomes(ifTrue, each)
	}
	if len(no) > 0 {
		joined(no).outcomes(ifFalse, each)
	}
}

// named returns the value of e, which is in v, as its ghost if it has one.
func (s *state) named(e *ir.Expr, v strided.Set) term {
	s.empty = s.empty || v.Empty()
	ghost, ok := s.ghostOf[e]
	if !ok || !s.plan.relates() {
		return someOf(v)
	}
	s.assume(linear.Variable(ghost), v)
	return term{sum: linear.Variable(ghost)}
}

func (s *state) wrap(e *ir.Expr, x term, r arith.Range) term {
	if !r.Bounded {
		return x
	}
	v := s.rangeOf(x)
	if laps, ok := v.Laps(r); ok {
		result := x.sub(constant(laps.Mul(r.Size())))
		if s.isGap(e) {
			s.relate(s.named(e, v.Wrap(r)).sub(result), strided.Zero)
		}
		return result
	}
	result := s.named(e, v.Wrap(r))
	s.relate(x.sub(result), strided.Congruent(arith.Int{}, r.Size()))
	return result
}

// relate adds a law of arithmetic, if the terms are exact enough to state it.
func (s *state) relate(t term, in strided.Set) {
	if t.exact() {
		s.restrict(t, in)
	}
}

// nonlinear evaluates a binary operator by its transfer function, which is given the operands and their values.
func (s *state) nonlinear(e *ir.Expr, transfer func(e *ir.Expr, x, y term, a, b strided.Set) term) term {
	x, y := s.eval(e.X), s.eval(e.Y)
	if e.Op == ir.Div || e.Op == ir.Rem {
		s.requireDivisor(y)
	}
	if e.Op == ir.Shl || e.Op == ir.Shr {
		s.require(y, shifts)
	}
	a, b := s.rangeOf(x), s.rangeOf(y)
	if s.empty = s.empty || a.Empty() || b.Empty(); s.empty {
		return term{}
	}
	if c, single := a.Single(); single {
		if d, single := b.Single(); single {
			result, cause := ir.Apply(e.Op, c, d)
			s.empty = cause != ir.OK
			return s.agreed(e, result)
		}
	}
	return transfer(e, x, y, a, b)
}

func (s *state) bitwise(e *ir.Expr, x, _ term, a, b strided.Set) term {
	switch mask, single := b.Single(); {
	case e.Op == ir.BitOr:
		return s.named(e, a.Or(b))
	case e.Op == ir.BitXor:
		return s.named(e, a.Xor(b))
	case single && mask.Sign() > 0 && mask.And(mask.Add(one)).IsZero():
		return s.wrap(e, x, arith.Between(arith.Int{}, mask))
	}
	return s.named(e, a.And(b))
}

// agreed returns a constant value of e, which its ghost must be able to have.
func (s *state) agreed(e *ir.Expr, c arith.Int) term {
	if ghost, ok := s.ghostOf[e]; ok && !s.value(ghost).Has(c) {
		s.empty = true
	}
	return constant(c)
}

func (s *state) requireDivisor(y term) {
	v := s.rangeOf(y)
	if s.empty || !v.Has(arith.Int{}) {
		return
	}
	zero := s.clone()
	zero.restrict(y, strided.Zero)
	s.mayFail = s.mayFail || !zero.empty
	s.restrict(y, v.NotZero())
}

func (s *state) product(e *ir.Expr, x, y term, a, b strided.Set) term {
	if c, single := a.Single(); single {
		return y.scale(c)
	}
	if c, single := b.Single(); single {
		return x.scale(c)
	}
	v := a.Mul(b)
	if x.exact() && y.exact() {
		switch gap := x.sum.Sub(y.sum); {
		case gap.IsZero():
			v = v.Meet(a.Square())
		case len(gap.Terms) == 0 && !gap.Const.Rem(arith.Of(2)).IsZero():
			v = v.Meet(strided.Congruent(arith.Int{}, arith.Of(2))) // one factor is even
		}
	}
	result := s.named(e, v)
	if aLo, ok := a.Min(); ok {
		if bLo, ok := b.Min(); ok {
			// (x - aLo) * (y - bLo) is not negative.
			s.relate(result.sub(x.scale(bLo)).sub(y.scale(aLo)).add(constant(aLo.Mul(bLo))), strided.NotNegative)
		}
	}
	return result
}

func (s *state) division(e *ir.Expr, x, y term, a, b strided.Set) term {
	quotient := a.Quo(b)
	if x.exact() && y.exact() && x.sum.Sub(y.sum).IsZero() {
		quotient = strided.Of(one)
	}
	if q, single := quotient.Single(); single {
		if e.Op == ir.Div {
			return s.agreed(e, q)
		}
		return x.sub(y.scale(q))
	}
	c, byConstant := b.Single()
	if e.Op == ir.Div {
		result := s.named(e, quotient)
		if byConstant {
			s.relate(x.sub(result.scale(c)), a.Rem(b))
		}
		if a.Within(strided.NotNegative) && b.Within(strided.NotNegative) {
			s.relate(x.sub(result), strided.NotNegative)
		}
		return result
	}
	result := s.named(e, a.Rem(b))
	s.relate(x.sub(result), quotient.Mul(b))
	if !byConstant && b.Within(strided.NotNegative) {
		s.relate(y.sub(result), strided.Positive)
	}
	return result
}

var shifts = strided.Between(arith.Int{}, arith.Of(ir.MaxShift))

func (s *state) shifted(e *ir.Expr, x, _ term, a, b strided.Set) term {
	if b = b.Meet(shifts); b.Empty() {
		return s.named(e, b)
	}
	least, most := b.Distances()
	factor := one.Lsh(least)
	switch {
	case e.Op == ir.Shl && least == most:
		return x.scale(factor)
	case e.Op == ir.Shl:
		return s.named(e, a.Lsh(least, most))
	}
	result := s.named(e, a.Rsh(least, most))
	if least == most {
		s.relate(x.sub(result.scale(factor)), strided.Between(arith.Int{}, factor.Sub(one)))
	}
	return result
}
