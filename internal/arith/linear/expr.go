// Package linear has linear expressions over the integers, and decides
// conjunctions of constraints on them.
//
//	x + y == 100, x - y == 2, x != 0   →   Sat, with x = 51 and y = 49
//	2x + 4y == 7                       →   Unsat
//
// The method is the Omega test, extended to give a model and to take
// disequalities. Arithmetic is exact. Work is counted, and when it runs
// out the answer is Unknown. Expressions and systems are immutable.
package linear

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Var is an integer unknown.
type Var int32

// Term is Coef times Var.
type Term struct {
	Var  Var
	Coef arith.Int
}

// Expr is a constant plus terms. The zero Expr is 0.
type Expr struct {
	Const arith.Int
	Terms []Term // in the order of their variables; no Coef is 0
}

var one, minusOne = arith.Of(1), arith.Of(-1)

// Constant returns the expression c.
func Constant(c arith.Int) Expr { return Expr{Const: c} }

// Variable returns the expression v.
func Variable(v Var) Expr { return Expr{Terms: []Term{{v, one}}} }

// IsConstant reports whether e has no variable.
func (e Expr) IsConstant() bool { return len(e.Terms) == 0 }

// IsZero reports whether e is 0 whatever the variables are.
func (e Expr) IsZero() bool { return e.IsConstant() && e.Const.IsZero() }

// Equal reports whether e and f are the same expression.
func (e Expr) Equal(f Expr) bool { return e.Const.Cmp(f.Const) == 0 && e.Parallel(f) }

// Parallel reports whether e and f differ by a constant.
func (e Expr) Parallel(f Expr) bool { return compareTerms(e.Terms, f.Terms) == 0 }

// Plus returns e + c.
func (e Expr) Plus(c arith.Int) Expr { return Expr{e.Const.Add(c), e.Terms} }

// Add returns e + f.
func (e Expr) Add(f Expr) Expr { return e.AddTimes(one, f) }

// Sub returns e - f.
func (e Expr) Sub(f Expr) Expr { return e.AddTimes(minusOne, f) }

// Neg returns -e.
func (e Expr) Neg() Expr { return e.Times(minusOne) }

// Times returns c * e.
func (e Expr) Times(c arith.Int) Expr { return Combine(c, e, one, Expr{}) }

// AddTimes returns e + c*f.
func (e Expr) AddTimes(c arith.Int, f Expr) Expr { return Combine(one, e, c, f) }

// Combine returns a*e + b*f.
func Combine(a arith.Int, e Expr, b arith.Int, f Expr) Expr {
	sum := Expr{a.Mul(e.Const).Add(b.Mul(f.Const)), e.Terms}
	if a == one && (f.IsConstant() || b.IsZero()) {
		return sum
	}
	sum.Terms = make([]Term, 0, len(e.Terms)+len(f.Terms))
	for x, y := e.Terms, f.Terms; len(x)+len(y) > 0; {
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

// Cancel returns scale*e plus the multiple of f that leaves no term in v.
// f must have such a term. The scale is positive.
func (e Expr) Cancel(v Var, f Expr) (rest Expr, scale arith.Int) {
	scale, times := Cancelling(e.Coef(v), f.Coef(v))
	return Combine(scale, e, times, f), scale
}

// Cancelling returns the least a > 0, and b, with a*x + b*y == 0.
func Cancelling(x, y arith.Int) (a, b arith.Int) {
	common := arith.GCD(x, y)
	if y.Sign() < 0 {
		common = common.Neg()
	}
	return y.Quo(common), x.Quo(common).Neg()
}

// Primitive writes e, which must have a term, as scale*f + e.Const. The
// coefficients of f share no factor, and its last is positive.
func (e Expr) Primitive() (f Expr, scale arith.Int) {
	f.Terms, scale = primitive(e.Terms, len(e.Terms)-1)
	return f, scale
}

// primitive divides terms by their common factor, signed so as to make one of them positive.
func primitive(terms []Term, positive int) (sum []Term, factor arith.Int) {
	if len(terms) == 0 {
		return nil, factor
	}
	for _, t := range terms {
		if factor = arith.GCD(factor, t.Coef); factor == one {
			break
		}
	}
	if terms[positive].Coef.Sign() < 0 {
		factor = factor.Neg()
	}
	if factor == one {
		return terms, factor
	}
	sum = make([]Term, len(terms))
	for i, t := range terms {
		sum[i] = Term{t.Var, t.Coef.Quo(factor)}
	}
	return sum, factor
}

// Has reports whether e has a term in v.
func (e Expr) Has(v Var) bool { return !e.Coef(v).IsZero() }

// Without returns e less its term in v.
func (e Expr) Without(v Var) Expr {
	return Expr{e.Const, slices.DeleteFunc(slices.Clone(e.Terms), func(t Term) bool { return t.Var == v })}
}

// Coef returns the coefficient of v.
func (e Expr) Coef(v Var) arith.Int {
	for _, t := range e.Terms {
		if t.Var == v {
			return t.Coef
		}
	}
	return arith.Int{}
}

// Substitute returns e with f in the place of v. f may mention v.
func (e Expr) Substitute(v Var, f Expr) Expr {
	c := e.Coef(v)
	if c.IsZero() {
		return e
	}
	return e.Without(v).AddTimes(c, f)
}

// Eval returns the value of e, given those of its variables.
func (e Expr) Eval(value func(Var) arith.Int) arith.Int {
	sum := e.Const
	for _, t := range e.Terms {
		sum = sum.Add(t.Coef.Mul(value(t.Var)))
	}
	return sum
}

// Exceeds reports whether a number in e has more than so many bits.
func (e Expr) Exceeds(bits int) bool {
	return e.Const.Exceeds(bits) || slices.ContainsFunc(e.Terms, func(t Term) bool { return t.Coef.Exceeds(bits) })
}

// Huge reports whether e has a number too long for the solver, which counts its work by terms.
func (e Expr) Huge() bool { return e.Exceeds(1024) }

func compareTerms(a, b []Term) int {
	return slices.CompareFunc(a, b, func(s, t Term) int {
		return cmp.Or(cmp.Compare(s.Var, t.Var), s.Coef.Cmp(t.Coef))
	})
}

// Floor returns x / y rounded down, for a positive y.
func Floor(x, y arith.Int) arith.Int { return x.Sub(x.Mod(y)).Quo(y) }

func ceiling(x, y arith.Int) arith.Int { return Floor(x.Neg(), y).Neg() }
