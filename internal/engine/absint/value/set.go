// Package value describes a set of integers by an interval and a congruence,
// each tightened by the other: "from 1 to 9 and odd".
//
// Every operation returns a set that holds all the exact results, and perhaps
// more. Integers have any size; bounds past 2^256 are loosened.
//
// This is the reduced product of the interval and congruence domains.
package value

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Set is the integers from lo to hi that are offset plus a multiple of stride.
// Finite bounds are members, and stride is 0 exactly when there is one member.
// The zero Set is {0}.
type Set struct {
	lo, hi         bound
	stride, offset arith.Int
}

// Sets that are often needed.
var (
	Any         = Set{lo: minusInfinity, hi: plusInfinity, stride: one}
	None        = Set{lo: plusInfinity, hi: minusInfinity, stride: one}
	Zero        = Set{}
	Positive    = AtLeast(one)
	Negative    = Positive.Neg()
	NotNegative = AtLeast(arith.Int{})
	NotPositive = NotNegative.Neg()
)

// Of returns the set of one integer.
func Of(x arith.Int) Set {
	if Huge(x) {
		return Between(x, x)
	}
	return Set{lo: finite(x), hi: finite(x), offset: x}
}

// Between returns the integers from lo to hi.
func Between(lo, hi arith.Int) Set { return interval(finite(lo), finite(hi)) }

// AtLeast returns the integers from lo up.
func AtLeast(lo arith.Int) Set { return interval(finite(lo), plusInfinity) }

// AtMost returns the integers up to hi.
func AtMost(hi arith.Int) Set { return interval(minusInfinity, finite(hi)) }

// Congruent returns offset plus the multiples of a stride that is not negative.
func Congruent(offset, stride arith.Int) Set {
	return newSet(minusInfinity, plusInfinity, stride, offset)
}

// OfRange returns the integers of r.
func OfRange(r arith.Range) Set {
	if !r.Bounded {
		return Any
	}
	return Between(r.Lo, r.Hi)
}

func interval(lo, hi bound) Set { return newSet(lo, hi, one, arith.Int{}) }

func newSet(lo, hi bound, stride, offset arith.Int) Set {
	if stride.IsZero() {
		lo, hi = greater(lo, finite(offset)), lesser(hi, finite(offset))
	}
	if lo.cmp(hi) > 0 {
		return None
	}
	if stride.IsZero() || stride == one || Huge(stride) {
		stride, offset = one, arith.Int{}
	}
	if Huge(lo.n) || Huge(hi.n) {
		lo, hi = loosened(lo), loosened(hi.neg()).neg()
	}
	if stride != one {
		offset = offset.Mod(stride)
		lo = lo.add(finite(offset.Sub(lo.n).Mod(stride)))
		hi = hi.add(finite(hi.n.Sub(offset).Mod(stride).Neg()))
	}
	switch order := lo.cmp(hi); {
	case order > 0:
		return None
	case order == 0:
		return Set{lo: lo, hi: hi, offset: lo.n}
	}
	return Set{lo, hi, stride, offset}
}

// loosened returns a lower bound that is not much larger than [largest].
func loosened(lo bound) bound {
	switch {
	case !Huge(lo.n):
		return lo
	case lo.sign() < 0:
		return minusInfinity
	}
	return finite(largest)
}

// Empty reports whether s has no member.
func (s Set) Empty() bool { return s.lo.infinity > 0 }

// IsAny reports whether s holds every integer.
func (s Set) IsAny() bool { return s == Any }

// Single returns the member of a set that has exactly one.
func (s Set) Single() (arith.Int, bool) { return s.offset, s.stride.IsZero() }

// Min returns the least member, if there is one.
func (s Set) Min() (arith.Int, bool) { return s.lo.n, s.lo.infinity == 0 }

// Max returns the greatest member, if there is one.
func (s Set) Max() (arith.Int, bool) { return s.hi.n, s.hi.infinity == 0 }

// Congruence returns what every member is congruent to, and modulo what.
func (s Set) Congruence() (offset, stride arith.Int) { return s.offset, s.stride }

// Has reports whether x is a member.
func (s Set) Has(x arith.Int) bool {
	return s.lo.cmp(finite(x)) <= 0 && s.hi.cmp(finite(x)) >= 0 && divides(s.stride, x.Sub(s.offset))
}

// Compare returns how the least member and the greatest compare with x: -1, 0 or 1.
func (s *Set) Compare(x arith.Int) (least, most int) { return s.lo.cmp(finite(x)), s.hi.cmp(finite(x)) }

// Members lists s in ascending order, unless it has more than limit members.
func (s Set) Members(limit int) ([]arith.Int, bool) {
	if s.Empty() {
		return nil, true
	}
	if x, ok := s.Single(); ok {
		return []arith.Int{x}, true
	}
	if s.lo.infinity != 0 || s.hi.infinity != 0 || s.hi.n.Sub(s.lo.n).Quo(s.stride).Cmp(arith.Of(int64(limit))) >= 0 {
		return nil, false
	}
	var members []arith.Int
	for x := s.lo.n; x.Cmp(s.hi.n) <= 0; x = x.Add(s.stride) {
		members = append(members, x)
	}
	return members, true
}

// Within reports whether every member of s is one of t.
func (s Set) Within(t Set) bool {
	return s.Empty() || t.lo.cmp(s.lo) <= 0 && s.hi.cmp(t.hi) <= 0 &&
		divides(t.stride, s.stride) && divides(t.stride, s.offset.Sub(t.offset))
}

// Join returns the least Set that holds both.
func (s Set) Join(t Set) Set {
	switch {
	case s.Empty():
		return t
	case t.Empty():
		return s
	}
	stride := arith.GCD(arith.GCD(s.stride, t.stride), s.offset.Sub(t.offset))
	return newSet(lesser(s.lo, t.lo), greater(s.hi, t.hi), stride, s.offset)
}

// Meet returns the members that s and t share.
func (s Set) Meet(t Set) Set {
	if s.stride == one && t.stride == one {
		return interval(greater(s.lo, t.lo), lesser(s.hi, t.hi))
	}
	common, gap := arith.GCD(s.stride, t.stride), t.offset.Sub(s.offset)
	if s.Empty() || t.Empty() || !divides(common, gap) {
		return None
	}
	lo, hi := greater(s.lo, t.lo), lesser(s.hi, t.hi)
	switch {
	case divides(t.stride, s.stride):
		return newSet(lo, hi, s.stride, s.offset)
	case divides(s.stride, t.stride):
		return newSet(lo, hi, t.stride, t.offset)
	}
	// The Chinese remainder theorem.
	period := t.stride.Quo(common)
	strides := gap.Quo(common).Mul(inverse(s.stride.Quo(common), period))
	return newSet(lo, hi, s.stride.Mul(period), s.offset.Add(strides.Mul(s.stride)))
}

// Widen is Join, but a bound that moves goes on to the next of the ascending
// thresholds, or to infinity. So a set can be widened only finitely often.
func (s Set) Widen(t Set, thresholds []arith.Int) Set {
	j := s.Join(t)
	if s.Empty() {
		return j
	}
	if j.lo.cmp(s.lo) < 0 && j.lo.infinity == 0 {
		i, found := slices.BinarySearchFunc(thresholds, j.lo.n, arith.Int.Cmp)
		if !found {
			j.lo = minusInfinity
			if i > 0 {
				j.lo = finite(thresholds[i-1])
			}
		}
	}
	if j.hi.cmp(s.hi) > 0 && j.hi.infinity == 0 {
		i, _ := slices.BinarySearchFunc(thresholds, j.hi.n, arith.Int.Cmp)
		j.hi = plusInfinity
		if i < len(thresholds) {
			j.hi = finite(thresholds[i])
		}
	}
	return newSet(j.lo, j.hi, j.stride, j.offset)
}

func (s Set) String() string {
	if s.Empty() {
		return "none"
	}
	end := func(b bound) string {
		if b.infinity != 0 {
			return ""
		}
		return b.n.String()
	}
	if s.stride.Cmp(one) <= 0 {
		return end(s.lo) + ".." + end(s.hi)
	}
	return fmt.Sprintf("%s..%s, %s modulo %s", end(s.lo), end(s.hi), s.offset, s.stride)
}
