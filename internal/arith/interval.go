package arith

import "cmp"

// Bound is an end of an interval: an integer or an infinity. The zero Bound is 0.
type Bound struct {
	N        Int
	Infinity int // its sign, or 0 for the integer N
}

// The infinite bounds.
var (
	MinusInfinity = Bound{Infinity: -1}
	PlusInfinity  = Bound{Infinity: 1}
)

// Finite returns the bound n.
func Finite(n Int) Bound { return Bound{N: n} }

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Bound) Cmp(b Bound) int {
	if a.Infinity != 0 || b.Infinity != 0 {
		return cmp.Compare(a.Infinity, b.Infinity)
	}
	return a.N.Cmp(b.N)
}

// Sign returns -1, 0 or 1.
func (a Bound) Sign() int { return a.Cmp(Bound{}) }

// Neg returns -a.
func (a Bound) Neg() Bound { return Bound{a.N.Neg(), -a.Infinity} }

// Add returns a + b, which must not be opposite infinities.
func (a Bound) Add(b Bound) Bound {
	if infinity := cmp.Or(a.Infinity, b.Infinity); infinity != 0 {
		return Bound{Infinity: infinity}
	}
	return Finite(a.N.Add(b.N))
}

// Mul returns a * b, where 0 times an infinity is 0.
func (a Bound) Mul(b Bound) Bound {
	if a.Infinity != 0 || b.Infinity != 0 {
		return Bound{Infinity: a.Sign() * b.Sign()}
	}
	return Finite(a.N.Mul(b.N))
}

// Quo divides by a positive bound, toward zero.
func (a Bound) Quo(b Bound) Bound {
	switch {
	case a.Infinity != 0:
		return a
	case b.Infinity != 0:
		return Bound{}
	}
	return Finite(a.N.Quo(b.N))
}

// Rsh returns a divided by 2^n, rounded down.
func (a Bound) Rsh(n uint) Bound { return Bound{a.N.Rsh(n), a.Infinity} }

// Lesser returns the lesser of two bounds.
func Lesser(a, b Bound) Bound {
	if a.Cmp(b) <= 0 {
		return a
	}
	return b
}

// Greater returns the greater of two bounds.
func Greater(a, b Bound) Bound {
	if a.Cmp(b) >= 0 {
		return a
	}
	return b
}

// Interval is the integers from Lo to Hi, exactly. The zero Interval is {0}.
type Interval struct{ Lo, Hi Bound }

// All holds every integer.
var All = Interval{MinusInfinity, PlusInfinity}

// Empty reports whether i has no member.
func (i Interval) Empty() bool { return i.Lo.Cmp(i.Hi) > 0 }

// Min returns the least member, if there is one.
func (i Interval) Min() (Int, bool) { return i.Lo.N, i.Lo.Infinity == 0 }

// Max returns the greatest member, if there is one.
func (i Interval) Max() (Int, bool) { return i.Hi.N, i.Hi.Infinity == 0 }

// Contains reports whether x is a member.
func (i Interval) Contains(x Int) bool { return i.Lo.Cmp(Finite(x)) <= 0 && i.Hi.Cmp(Finite(x)) >= 0 }

// Covers reports whether both ends of j lie in i.
func (i Interval) Covers(j Interval) bool { return i.Lo.Cmp(j.Lo) <= 0 && j.Hi.Cmp(i.Hi) <= 0 }

// NearestZero returns the member of least magnitude. There must be one.
func (i Interval) NearestZero() Int { return Greater(i.Lo, Lesser(i.Hi, Bound{})).N }

// Range returns the least Range that holds i.
func (i Interval) Range() Range {
	if i.Lo.Infinity != 0 || i.Hi.Infinity != 0 {
		return Range{}
	}
	return Between(i.Lo.N, i.Hi.N)
}

// Interval returns the integers of r.
func (r Range) Interval() Interval {
	if !r.Bounded {
		return All
	}
	return Interval{Finite(r.Lo), Finite(r.Hi)}
}
