package c

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// value is what remains of an expression once its side effects have been
// emitted: a pure expression for a scalar, a place for a struct, or nothing.
type value struct {
	expr   *ir.Expr
	span   arith.Range // holds every value that expr can have
	risky  bool        // expr can fail
	points pointsTo
	place  *place
}

var (
	zero     = number(arith.Of(0))
	one      = number(arith.Of(1))
	minusOne = number(arith.Of(-1))
	truths   = arith.Between(arith.Of(0), arith.Of(1))
)

func number(v arith.Int) value { return value{expr: ir.Number(v), span: arith.Between(v, v)} }

func count(n int) value { return number(arith.Of(int64(n))) }

func (v value) constant() (arith.Int, bool) { return v.expr.Value, v.expr.Op == ir.Const }

// small returns a constant that is far from the limits of an int, as an offset is.
func (v value) small() (int, bool) {
	x, fits := v.expr.Value.Int64()
	return int(x), v.expr.Op == ir.Const && fits && -1<<28 < x && x < 1<<28
}

func (v value) pointing(p pointsTo) value {
	v.points = p
	return v
}

func between(lo, hi int) arith.Range { return arith.Between(arith.Of(int64(lo)), arith.Of(int64(hi))) }

func below(n int) arith.Range { return between(0, n-1) }

// plus is v + n, with n joined to any constant that v adds already.
func plus(v value, n int) value {
	sum := exact(ir.Add, v, count(n))
	if e := v.expr; n != 0 && (e.Op == ir.Add || e.Op == ir.Sub) && e.Y.Op == ir.Const {
		total, _ := ir.Apply(e.Op, arith.Of(int64(n)), e.Y.Value)
		sum.expr = exact(ir.Add, value{expr: e.X}, number(total)).expr
	}
	if e := sum.expr; e.Op == ir.Add && e.Y.Op == ir.Const && e.Y.Value.Sign() < 0 {
		sum.expr = ir.Binary(ir.Sub, e.X, ir.Number(e.Y.Value.Neg()))
	}
	return sum
}

// inRange is 1 if v is in a bounded range, and otherwise 0.
func inRange(v value, r arith.Range) value {
	if r.Lo.Cmp(r.Hi) == 0 {
		return exact(ir.Eq, v, number(r.Lo))
	}
	above, below := exact(ir.Ge, v, number(r.Lo)), exact(ir.Le, v, number(r.Hi))
	if v.span.Bounded && v.span.Lo.Cmp(r.Lo) >= 0 && !v.risky {
		above = one
	}
	if v.span.Bounded && v.span.Hi.Cmp(r.Hi) <= 0 && !v.risky {
		below = one
	}
	return logical(ir.And, above, below)
}

func (v value) is(c value) bool {
	x, ok := v.constant()
	return ok && x.Cmp(c.expr.Value) == 0
}

func (v value) within(r arith.Range) bool {
	return !r.Bounded || v.span.Bounded && r.Contains(v.span.Lo) && r.Contains(v.span.Hi)
}

// span returns the values that a scalar type holds.
func (l *lowerer) span(t *syntax.Type) arith.Range {
	if t.Signed && l.unbounded && !t.BitField {
		return arith.Range{}
	}
	return t.Range()
}

// wrap brings v into r modulo its size.
func wrap(v value, r arith.Range) value {
	if v.within(r) {
		return v
	}
	if x, ok := v.constant(); ok {
		return number(r.Wrap(x))
	}
	// Sizes are powers of two, so an earlier wrap to a range no smaller changes nothing.
	if v.expr.Op == ir.Wrap && v.expr.Range.Size().Cmp(r.Size()) >= 0 {
		v.expr = v.expr.X
	}
	return value{expr: &ir.Expr{Op: ir.Wrap, X: v.expr, Range: &r}, span: r, risky: v.risky}
}

// fit makes it undefined for v to be outside r.
func fit(v value, r arith.Range, why ir.Cause) value {
	if v.within(r) {
		return v
	}
	return value{expr: &ir.Expr{Op: ir.Fit, Why: why, X: v.expr, Range: &r}, span: narrowed(v.span, r), risky: true}
}

// truth is 1 if v is not 0, and otherwise 0.
func truth(v value) value {
	if v.within(truths) {
		return v
	}
	return exact(ir.Ne, v, zero)
}

func not(v value) value {
	if x, ok := v.constant(); ok {
		return number(arith.OfBool(x.IsZero()))
	}
	e := ir.Unary(ir.Not, v.expr)
	if v.expr.Op.Compares() {
		e = ir.Binary(v.expr.Op.Negated(), v.expr.X, v.expr.Y)
	}
	return value{expr: e, span: truths, risky: v.risky}
}

// logical is x && y or x || y.
func logical(op ir.Op, x, y value) value {
	settles := func(c arith.Int) bool { return c.IsZero() == (op == ir.And) }
	if c, ok := x.constant(); ok {
		if settles(c) {
			return truth(x)
		}
		return truth(y)
	}
	if c, ok := y.constant(); ok && !settles(c) {
		return truth(x)
	}
	return value{expr: ir.Binary(op, x.expr, y.expr), span: truths, risky: x.risky || y.risky}
}

func choose(condition, yes, no value) value {
	if c, ok := condition.constant(); ok {
		if c.IsZero() {
			return no
		}
		return yes
	}
	v := value{
		expr:  &ir.Expr{Op: ir.Cond, X: condition.expr, Y: yes.expr, Z: no.expr},
		risky: condition.risky || yes.risky || no.risky, points: yes.points.or(no.points),
	}
	if yes.span.Bounded && no.span.Bounded {
		v.span = hull(yes.span.Lo, yes.span.Hi, no.span.Lo, no.span.Hi)
	}
	return v
}

// exact is x op y on mathematical integers. A shift's distance must be in range.
func exact(op ir.Op, x, y value) value {
	a, knownX := x.constant()
	b, knownY := y.constant()
	if knownX && knownY {
		if result, cause := ir.Apply(op, a, b); cause == ir.OK {
			return number(result)
		}
	}
	switch {
	case y.is(zero) && slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Shl, ir.Shr, ir.BitOr, ir.BitXor}, op),
		y.is(one) && (op == ir.Mul || op == ir.Div):
		return x
	case x.is(zero) && op == ir.Add, x.is(one) && op == ir.Mul:
		return y
	}
	divides := op == ir.Div || op == ir.Rem
	v := value{
		expr: ir.Binary(op, x.expr, y.expr), span: spanOf(op, x, y),
		risky: x.risky || y.risky || divides && y.span.Contains(arith.Int{}),
	}
	if op == ir.Sub && x.is(zero) {
		v.expr = ir.Unary(ir.Neg, y.expr)
	}
	return v
}

// convert is C's conversion. One to a narrower signed type wraps, as it does in gcc and clang.
func (l *lowerer) convert(v value, from, to *syntax.Type) value {
	switch {
	case !to.Scalar():
		return v
	case from.Kind == syntax.Float || to.Kind == syntax.Float:
		return convertFloat(v, from, to)
	case to.Kind == syntax.Pointer:
		return l.toPointer(v, from, to)
	case to.Bool:
		return truth(l.noteNullTest(v)).pointing(pointsTo{})
	case from.Kind == syntax.Pointer && len(v.points.targets) > 0:
		l.exposed, v.points = cmp.Or(l.exposed, l.site), v.points.with(cast)
	}
	return wrap(v, l.span(to)).pointing(pointsTo{v.points.targets, v.points.others & cast})
}

// arithmetic is x op y as C computes it in the type t.
func (l *lowerer) arithmetic(op ir.Op, t *syntax.Type, x, y value) value {
	switch {
	case t.Kind == syntax.Float:
		return floatArithmetic(op, t, x, y)
	case t.Kind == syntax.Pointer && (x.is(zero) || y.is(zero)):
		return exact(op, l.noteNullTest(x), l.noteNullTest(y))
	case len(x.points.targets)+len(y.points.targets) > 0:
		return l.integerArithmetic(op, t, x, y).pointing(l.addressArithmetic(op, x, y))
	}
	return l.integerArithmetic(op, t, x, y)
}

func (l *lowerer) integerArithmetic(op ir.Op, t *syntax.Type, x, y value) value {
	if op.Compares() {
		return exact(op, x, y)
	}
	r := l.span(t)
	if op == ir.Shl || op == ir.Shr {
		y = fit(y, arith.Between(arith.Int{}, arith.Of(int64(t.Bits)-1)), ir.BadShift)
	}
	if op == ir.Shl && t.Signed && r.Bounded {
		x = fit(x, arith.Between(arith.Int{}, r.Hi), ir.BadShift)
	}
	quotientOverflows := t.Signed && r.Bounded && x.span.Contains(r.Lo) && y.span.Contains(arith.Of(-1))
	if op == ir.Rem && quotientOverflows {
		// INT_MIN % -1 is undefined, though 0 would fit.
		x, y = l.shareable(x), l.shareable(y)
		safe := logical(ir.Or, exact(ir.Ne, y, minusOne), exact(ir.Ne, x, number(r.Lo)))
		y = choose(safe, y, fit(exact(ir.Sub, zero, x), r, ir.Overflow))
	}
	v := exact(op, x, y)
	switch {
	case op == ir.Add, op == ir.Sub, op == ir.Mul, op == ir.Shl, op == ir.Div && quotientOverflows:
		if t.Signed {
			return fit(v, r, ir.Overflow)
		}
		return wrap(v, r)
	default: // the result of any other operator is a value of its operands' type
		v.span = narrowed(v.span, r)
		return v
	}
}
