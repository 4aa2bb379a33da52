// Package linear has linear forms over integer variables, such as 2x - y + 1,
// and systems of equalities among them. Arithmetic is exact.
//
// The systems are the abstract domain of affine equalities.
package linear

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/absint/value"
)

// Var names a variable.
type Var int32

// Term is a variable times a coefficient that is not 0.
type Term struct {
	Var  Var
	Coef arith.Int
}

// Form is a sum of terms, in the order of their variables, and a constant.
// It is immutable. The zero Form is 0.
type Form struct {
	Terms []Term
	Const arith.Int
}

var one, minusOne = arith.Of(1), arith.Of(-1)

// Of returns the form of one variable.
func Of(v Var) Form { return Form{Terms: []Term{{v, one}}} }

// Constant returns the form with no terms.
func Constant(c arith.Int) Form { return Form{Const: c} }

// Combine returns a*f + b*g.
func Combine(a arith.Int, f Form, b arith.Int, g Form) Form {
	sum := Form{Const: a.Mul(f.Const).Add(b.Mul(g.Const))}
	if a == one && len(g.Terms) == 0 {
		sum.Terms = f.Terms
		return sum
	}
	sum.Terms = make([]Term, 0, len(f.Terms)+len(g.Terms))
	for x, y := f.Terms, g.Terms; len(x)+len(y) > 0; {
		var t Term
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].Var < y[0].Var:
			t, x = Term{x[0].Var, a.Mul(x[0].Coef)}, x[1:]
		case len(x) == 0 || y[0].Var < x[0].Var:
			t, y = Term{y[0].Var, b.Mul(y[0].Coef)}, y[1:]
		default:
			t, x, y = Term{x[0].Var, a.Mul(x[0].Coef).Add(b.Mul(y[0].Coef))}, x[1:], y[1:]
		}
		if !t.Coef.IsZero() {
			sum.Terms = append(sum.Terms, t)
		}
	}
	return sum
}

// Add returns f + g.
func (f Form) Add(g Form) Form { return Combine(one, f, one, g) }

// Sub returns f - g.
func (f Form) Sub(g Form) Form { return Combine(one, f, minusOne, g) }

// Scale returns c*f.
func (f Form) Scale(c arith.Int) Form { return Combine(c, f, one, Form{}) }

// Coef returns the coefficient of v, which is 0 if f has no such term.
func (f Form) Coef(v Var) arith.Int {
	for _, t := range f.Terms {
		if t.Var == v {
			return t.Coef
		}
	}
	return arith.Int{}
}

// Has reports whether f has a term in v.
func (f Form) Has(v Var) bool { return !f.Coef(v).IsZero() }

// Without returns f less its term in v.
func (f Form) Without(v Var) Form {
	return Form{slices.DeleteFunc(slices.Clone(f.Terms), func(t Term) bool { return t.Var == v }), f.Const}
}

// Substitute returns f with g in place of v.
func (f Form) Substitute(v Var, g Form) Form { return Combine(one, f.Without(v), f.Coef(v), g) }

// Cancel returns scale*f plus the multiple of g that leaves no term in v.
// g must have such a term. The scale is positive.
func (f Form) Cancel(v Var, g Form) (rest Form, scale arith.Int) {
	scale, times := cancelling(f.Coef(v), g.Coef(v))
	return Combine(scale, f, times, g), scale
}

// cancelling returns the least a > 0, and b, with a*x + b*y == 0.
func cancelling(x, y arith.Int) (a, b arith.Int) {
	common := arith.GCD(x, y)
	if y.Sign() < 0 {
		common = common.Neg()
	}
	return y.Quo(common), x.Quo(common).Neg()
}

// Primitive writes f, which must have a term, as scale*g + f.Const. The
// coefficients of g share no factor, and its last is positive.
func (f Form) Primitive() (g Form, scale arith.Int) {
	for _, t := range f.Terms {
		scale = arith.GCD(scale, t.Coef)
	}
	if f.last().Coef.Sign() < 0 {
		scale = scale.Neg()
	}
	if scale == one {
		return Form{Terms: f.Terms}, one
	}
	g.Terms = make([]Term, len(f.Terms))
	for i, t := range f.Terms {
		g.Terms[i] = Term{t.Var, t.Coef.Quo(scale)}
	}
	return g, scale
}

func (f Form) last() Term { return f.Terms[len(f.Terms)-1] }

// IsZero reports whether f is 0 whatever the variables are.
func (f Form) IsZero() bool { return len(f.Terms) == 0 && f.Const.IsZero() }

// Equal reports whether f and g are the same form.
func (f Form) Equal(g Form) bool {
	return f.Const.Cmp(g.Const) == 0 &&
		slices.EqualFunc(f.Terms, g.Terms, func(a, b Term) bool { return a.Var == b.Var && a.Coef.Cmp(b.Coef) == 0 })
}

// Huge reports whether a number in f is too large to be worth working with.
func (f Form) Huge() bool {
	return value.Huge(f.Const) || slices.ContainsFunc(f.Terms, func(t Term) bool { return value.Huge(t.Coef) })
}
