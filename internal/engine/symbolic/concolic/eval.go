package concolic

import (
	"fmt"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// truth evaluates e as a condition.
func (st *stepper) truth(e *ir.Expr) bool {
	st.Work++
	switch {
	case e.Op == ir.Not:
		return !st.truth(e.X)
	case e.Op == ir.And:
		return st.truth(e.X) && st.truth(e.Y)
	case e.Op == ir.Or:
		return st.truth(e.X) || st.truth(e.Y)
	case e.Op.Compares():
		x := st.value(e.X)
		return st.decide(comparison(e.Op, x.Sub(st.value(e.Y))))
	}
	return st.decide(comparison(ir.Ne, st.value(e)))
}

// comparison returns the constraint e op 0.
func comparison(op ir.Op, e linear.Expr) linear.Constraint {
	switch below, at, above := op.Holds(-1), op.Holds(0), op.Holds(1); {
	case below == above && at:
		return linear.Constraint{Expr: e, Is: linear.Zero}
	case below == above:
		return linear.Constraint{Expr: e, Is: linear.NonZero}
	case below:
		return linear.AtMost(e, arith.OfBool(!at).Neg())
	default:
		return linear.AtLeast(e, arith.OfBool(!at))
	}
}

// check finds out only whether e fails, which takes fewer forks than its value.
func (st *stepper) check(e *ir.Expr) {
	switch op := e.Op; {
	case op == ir.Neg, op == ir.Not, op == ir.Wrap:
		st.check(e.X)
	case op == ir.Div, op == ir.Rem:
		st.check(e.X)
		st.require(st.truth(e.Y))
	case op == ir.Add, op == ir.Sub, op == ir.Mul, op.Compares(), op == ir.Float, op == ir.BitAnd, op == ir.BitOr, op == ir.BitXor:
		st.check(e.X)
		st.check(e.Y)
	default:
		st.value(e)
	}
}

// value evaluates e.
func (st *stepper) value(e *ir.Expr) linear.Expr {
	if st.end != "" {
		return linear.Expr{}
	}
	result := st.evaluate(e)
	st.Work += int64(1 + len(result.Terms)/2)
	if st.end == "" && (st.Work > st.deadline || e.Op != ir.Load && result.Huge()) {
		st.end = lts.Truncated
	}
	return result
}

func (st *stepper) evaluate(e *ir.Expr) linear.Expr {
	switch e.Op {
	case ir.Const:
		return linear.Constant(e.Value)
	case ir.Load:
		return st.load(e.Var)
	case ir.Elem:
		return st.load(st.element(e.Var, e.Len, st.value(e.X)))
	case ir.Neg:
		return st.value(e.X).Neg()
	case ir.Not, ir.And, ir.Or, ir.Lt, ir.Le, ir.Gt, ir.Ge, ir.Eq, ir.Ne:
		return linear.Constant(arith.OfBool(st.truth(e)))
	case ir.Cond:
		if st.truth(e.X) {
			return st.value(e.Y)
		}
		return st.value(e.Z)
	case ir.Fit:
		x := st.value(e.X)
		st.require(st.within(x, *e.Range))
		return x
	case ir.Wrap:
		x := st.value(e.X)
		if st.within(x, *e.Range) {
			return x
		}
		return st.modulo(x.Plus(e.Range.Lo.Neg()), e.Range.Size()).Plus(e.Range.Lo)
	case ir.Float:
		x := st.fix(st.value(e.X))
		return linear.Constant(e.ApplyFloat(x, st.fix(st.value(e.Y))))
	case ir.Add:
		return st.value(e.X).Add(st.value(e.Y))
	case ir.Sub:
		return st.value(e.X).Sub(st.value(e.Y))
	case ir.Mul:
		return st.apply(e, linear.Expr.Times)
	case ir.Div:
		return st.apply(e, st.truncate)
	case ir.Rem:
		return st.apply(e, func(x linear.Expr, c arith.Int) linear.Expr { return x.AddTimes(c.Neg(), st.truncate(x, c)) })
	case ir.Shl:
		return st.apply(e, func(x linear.Expr, c arith.Int) linear.Expr { return x.Times(powerOfTwo(c)) })
	case ir.Shr:
		return st.apply(e, func(x linear.Expr, c arith.Int) linear.Expr { return st.floor(x, powerOfTwo(c)) })
	case ir.BitAnd:
		return st.apply(e, st.mask)
	case ir.BitOr:
		return st.apply(e, func(x linear.Expr, c arith.Int) linear.Expr { return x.Plus(c).Sub(st.mask(x, c)) })
	case ir.BitXor:
		return st.apply(e, func(x linear.Expr, c arith.Int) linear.Expr { return x.Plus(c).AddTimes(arith.Of(-2), st.mask(x, c)) })
	}
	panic(fmt.Sprint("concolic: unknown op ", e.Op))
}

func (st *stepper) load(v ir.VarID) linear.Expr {
	st.require(st.s.has[v])
	return st.s.values[v]
}

// element returns the variable at an index. If the step fails, it is the first.
func (st *stepper) element(array ir.VarID, length int32, index linear.Expr) ir.VarID {
	if st.require(st.within(index, arith.Between(arith.Int{}, arith.Of(int64(length-1))))); st.end != "" {
		return array
	}
	i, _ := st.fix(index).Int64()
	return array + ir.VarID(i)
}

func (st *stepper) within(x linear.Expr, r arith.Range) bool {
	return !r.Bounded || st.decide(linear.AtLeast(x, r.Lo)) && st.decide(linear.AtMost(x, r.Hi))
}

// apply evaluates an operator that is linear only if one operand is a number. It
// concretizes that operand, and gives it to byNumber with the other.
func (st *stepper) apply(e *ir.Expr, byNumber func(linear.Expr, arith.Int) linear.Expr) linear.Expr {
	x, y := st.value(e.X), st.value(e.Y)
	switch op := e.Op; {
	case op == ir.Div, op == ir.Rem:
		st.require(st.decide(comparison(ir.Ne, y)))
	case op == ir.Shl, op == ir.Shr:
		st.require(st.within(y, arith.Between(arith.Int{}, arith.Of(ir.MaxShift))))
	case x.IsConstant(): // the others commute
		x, y = y, x
	}
	c := st.fix(y)
	switch {
	case st.end != "":
		return linear.Expr{}
	case x.IsConstant():
		result, _ := ir.Apply(e.Op, x.Const, c) // the operands are checked, and short
		return linear.Constant(result)
	}
	return byNumber(x, c)
}

func powerOfTwo(n arith.Int) arith.Int {
	small, _ := n.Int64()
	return one.Lsh(uint(small))
}

// truncate returns x / d, rounded toward zero.
func (st *stepper) truncate(x linear.Expr, d arith.Int) linear.Expr {
	switch {
	case d.Sign() < 0:
		return st.truncate(x, d.Neg()).Neg()
	case d.Cmp(one) == 0 || st.decide(comparison(ir.Ge, x)):
		return st.floor(x, d)
	}
	return st.floor(x.Neg(), d).Neg()
}

func (st *stepper) modulo(x linear.Expr, d arith.Int) linear.Expr {
	return x.AddTimes(d.Neg(), st.floor(x, d))
}

// mask returns x & m. Each run of ones in m is a difference of two remainders.
func (st *stepper) mask(x linear.Expr, m arith.Int) linear.Expr {
	if m.Sign() < 0 {
		return x.Sub(st.mask(x, m.Neg().Sub(one)))
	}
	var result linear.Expr
	bits, below := m.Big(), uint(0)
	for i := range bits.BitLen() + 1 {
		if bit := bits.Bit(i); bit != below {
			result = result.AddTimes(arith.Of(int64(below)-int64(bit)), st.modulo(x, one.Lsh(uint(i))))
			below = bit
		}
	}
	return result
}

// floor returns x / d rounded down, for a positive d. What d divides comes out
// whole, and the rest gets a symbol.
func (st *stepper) floor(x linear.Expr, d arith.Int) linear.Expr {
	whole, rest := linear.Constant(linear.Floor(x.Const, d)), linear.Constant(x.Const.Mod(d))
	for _, t := range x.Terms {
		if t.Coef.Rem(d).IsZero() {
			whole.Terms = append(whole.Terms, linear.Term{Var: t.Var, Coef: t.Coef.Quo(d)})
		} else {
			rest.Terms = append(rest.Terms, t)
		}
	}
	if rest.IsConstant() || st.end != "" {
		return whole
	}
	s := st.s
	for _, q := range s.quotients {
		if q.divisor.Cmp(d) == 0 && q.dividend.Equal(rest) {
			return whole.Add(linear.Variable(q.symbol))
		}
	}
	if st.trial != nil {
		st.trial.forbid(rest)
	}
	symbol := s.newSymbol(linear.Floor(rest.Eval(s.valueOf), d))
	s.quotients = append(s.quotients, quotient{rest, d, symbol})
	remainder := rest.AddTimes(d.Neg(), linear.Variable(symbol))
	st.narrow(linear.AtLeast(remainder, arith.Int{}))
	st.narrow(linear.AtMost(remainder, d.Sub(one)))
	return whole.Add(linear.Variable(symbol))
}
