// Package linear decides conjunctions of linear constraints over the integers.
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
func (e Expr) Times(c arith.Int) Expr {
	if c == one {
		return e
	}
	return Expr{}.AddTimes(c, e)
}

// AddTimes returns e + c*f.
func (e Expr) AddTimes(c arith.Int, f Expr) Expr {
	sum := e.Plus(c.Mul(f.Const))
	if f.IsConstant() || c.IsZero() {
		return sum
	}
	sum.Terms = make([]Term, 0, len(e.Terms)+len(f.Terms))
	rest := e.Terms
	for _, t := range f.Terms {
		for len(rest) > 0 && rest[0].Var < t.Var {
			sum.Terms, rest = append(sum.Terms, rest[0]), rest[1:]
		}
		t.Coef = t.Coef.Mul(c)
		if len(rest) > 0 && rest[0].Var == t.Var {
			t.Coef, rest = t.Coef.Add(rest[0].Coef), rest[1:]
		}
		if !t.Coef.IsZero() {
			sum.Terms = append(sum.Terms, t)
		}
	}
	sum.Terms = append(sum.Terms, rest...)
	return sum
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
	return e.AddTimes(c, f.Sub(Variable(v)))
}

// Eval returns the value of e, given those of its variables.
func (e Expr) Eval(value func(Var) arith.Int) arith.Int {
	sum := e.Const
	for _, t := range e.Terms {
		sum = sum.Add(t.Coef.Mul(value(t.Var)))
	}
	return sum
}

// maxBits keeps arithmetic cheap enough for its work to be counted by terms.
const maxBits = 1024

// Huge reports whether e has a number too long to be worth computing with.
func (e Expr) Huge() bool {
	return huge(e.Const) || slices.ContainsFunc(e.Terms, func(t Term) bool { return huge(t.Coef) })
}

func huge(x arith.Int) bool {
	_, small := x.Int64()
	return !small && x.Big().BitLen() > maxBits
}

func compareTerms(a, b []Term) int {
	return slices.CompareFunc(a, b, func(s, t Term) int {
		return cmp.Or(cmp.Compare(s.Var, t.Var), s.Coef.Cmp(t.Coef))
	})
}

// Floor returns x / y rounded down, for a positive y.
func Floor(x, y arith.Int) arith.Int { return x.Sub(x.Mod(y)).Quo(y) }

func ceiling(x, y arith.Int) arith.Int { return Floor(x.Neg(), y).Neg() }
