// Package strided has strided intervals, the reduced product of the interval and
// congruence domains: "from 1 to 9 and odd". A set with few members is exact: "1, 3 or 9".
//
// Every operation returns a set that holds all the exact results, and perhaps
// more. Integers have any size; bounds past 2^256 are loosened.
package strided

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Set is the integers from Lo to Hi that are offset plus a multiple of stride.
// Finite bounds are members, and stride is 0 exactly when there is one member.
// The zero Set is {0}.
type Set struct {
	arith.Interval
	stride, offset arith.Int
	list           list // if it has only some of those
}

// Sets that are often needed.
var (
	Any         = Set{Interval: arith.All, stride: one}
	None        = Set{Interval: arith.Interval{Lo: arith.PlusInfinity, Hi: arith.MinusInfinity}, stride: one}
	Zero        = Set{}
	Positive    = AtLeast(one)
	Negative    = Positive.Neg()
	NotNegative = AtLeast(arith.Int{})
	NotPositive = NotNegative.Neg()
)

var one = arith.Of(1)

// MaxBits is where bounds stop being exact, so that a program that squares a
// number in a loop cannot make an analysis slow.
const MaxBits = 256

// Huge reports whether x is too large to be worth knowing exactly.
func Huge(x arith.Int) bool { return x.Exceeds(MaxBits) }

// Of returns the set of one integer.
func Of(x arith.Int) Set {
	if Huge(x) {
		return Between(x, x)
	}
	return Set{Interval: arith.Interval{Lo: arith.Finite(x), Hi: arith.Finite(x)}, offset: x}
}

// Between returns the integers from lo to hi.
func Between(lo, hi arith.Int) Set { return interval(arith.Finite(lo), arith.Finite(hi)) }

// AtLeast returns the integers from lo up.
func AtLeast(lo arith.Int) Set { return interval(arith.Finite(lo), arith.PlusInfinity) }

// AtMost returns the integers up to hi.
func AtMost(hi arith.Int) Set { return interval(arith.MinusInfinity, arith.Finite(hi)) }

// Congruent returns offset plus the multiples of a stride that is not negative.
func Congruent(offset, stride arith.Int) Set {
	return newSet(arith.MinusInfinity, arith.PlusInfinity, stride, offset)
}

// OfRange returns the integers of r.
func OfRange(r arith.Range) Set { return interval(r.Interval().Lo, r.Interval().Hi) }

func interval(lo, hi arith.Bound) Set { return newSet(lo, hi, one, arith.Int{}) }

func newSet(lo, hi arith.Bound, stride, offset arith.Int) Set {
	if stride.IsZero() {
		lo, hi = arith.Greater(lo, arith.Finite(offset)), arith.Lesser(hi, arith.Finite(offset))
	}
	if lo.Cmp(hi) > 0 {
		return None
	}
	if stride.IsZero() || stride == one || Huge(stride) {
		stride, offset = one, arith.Int{}
	}
	if Huge(lo.N) || Huge(hi.N) {
		lo, hi = loosened(lo), loosened(hi.Neg()).Neg()
	}
	if stride != one {
		offset = offset.Mod(stride)
		lo = lo.Add(arith.Finite(offset.Sub(lo.N).Mod(stride)))
		hi = hi.Add(arith.Finite(hi.N.Sub(offset).Mod(stride).Neg()))
	}
	switch order := lo.Cmp(hi); {
	case order > 0:
		return None
	case order == 0:
		return Set{Interval: arith.Interval{Lo: lo, Hi: hi}, offset: lo.N}
	}
	return Set{Interval: arith.Interval{Lo: lo, Hi: hi}, stride: stride, offset: offset}
}

// loosened returns a lower bound that is at most 2^MaxBits.
func loosened(lo arith.Bound) arith.Bound {
	switch {
	case !Huge(lo.N):
		return lo
	case lo.Sign() < 0:
		return arith.MinusInfinity
	}
	return arith.Finite(one.Lsh(MaxBits))
}

// Empty reports whether s has no member.
func (s Set) Empty() bool { return s.Lo.Infinity > 0 }

// IsAny reports whether s holds every integer.
func (s Set) IsAny() bool { return s == Any }

// Single returns the member of a set that has exactly one.
func (s Set) Single() (arith.Int, bool) { return s.offset, s.stride.IsZero() }

// Congruence returns what every member is congruent to, and modulo what.
func (s Set) Congruence() (offset, stride arith.Int) { return s.offset, s.stride }

// Has reports whether x is a member.
func (s Set) Has(x arith.Int) bool {
	return s.Contains(x) && divides(s.stride, x.Sub(s.offset)) && (!s.Sparse() || s.lists(x))
}

// Compare returns how the least member and the greatest compare with x: -1, 0 or 1.
func (s *Set) Compare(x arith.Int) (least, most int) {
	return s.Lo.Cmp(arith.Finite(x)), s.Hi.Cmp(arith.Finite(x))
}

// Members lists s in ascending order, unless it has more than limit members.
func (s Set) Members(limit int) ([]arith.Int, bool) {
	if s.Empty() {
		return nil, true
	}
	if x, ok := s.Single(); ok {
		return []arith.Int{x}, true
	}
	var members []arith.Int
	if s.Sparse() && s.list.len() <= limit {
		for i := range s.list.len() {
			members = append(members, s.Lo.N.Add(s.stride.Mul(arith.Of(s.list.at(i)))))
		}
		return members, true
	}
	if s.Lo.Infinity != 0 || s.Hi.Infinity != 0 || s.Hi.N.Sub(s.Lo.N).Quo(s.stride).Cmp(arith.Of(int64(limit))) >= 0 {
		return nil, false
	}
	for x := s.Lo.N; x.Cmp(s.Hi.N) <= 0; x = x.Add(s.stride) {
		members = append(members, x)
	}
	return members, true
}

// Within reports whether every member of s is one of t.
func (s Set) Within(t Set) bool {
	if s.Empty() {
		return true
	}
	within := t.Covers(s.Interval) && divides(t.stride, s.stride) && divides(t.stride, s.offset.Sub(t.offset))
	if !within || !t.Sparse() || s == t {
		return within
	}
	members, few := s.listed(make([]int64, 0, maxListed))
	all, _ := t.listed(make([]int64, 0, maxListed))
	return few && !slices.ContainsFunc(members, func(x int64) bool { return !slices.Contains(all, x) })
}

// Join returns the least Set that holds both.
func (s Set) Join(t Set) Set {
	switch {
	case s.Empty():
		return t
	case t.Empty():
		return s
	}
	if members, few := s.listed(make([]int64, 0, 2*maxListed)); few {
		if members, few = t.listed(members); few {
			return ofMembers(members)
		}
	}
	return s.hull(t)
}

// hull is the Join, with no list, of two sets that are not empty.
func (s Set) hull(t Set) Set {
	stride := arith.GCD(arith.GCD(s.stride, t.stride), s.offset.Sub(t.offset))
	return newSet(arith.Lesser(s.Lo, t.Lo), arith.Greater(s.Hi, t.Hi), stride, s.offset)
}

// Meet returns the members that s and t share.
func (s Set) Meet(t Set) Set {
	switch {
	case s.Sparse():
		return s.those(&t)
	case t.Sparse():
		return t.those(&s)
	case s.stride == one && t.stride == one:
		return interval(arith.Greater(s.Lo, t.Lo), arith.Lesser(s.Hi, t.Hi))
	}
	common, gap := arith.GCD(s.stride, t.stride), t.offset.Sub(s.offset)
	if s.Empty() || t.Empty() || !divides(common, gap) {
		return None
	}
	lo, hi := arith.Greater(s.Lo, t.Lo), arith.Lesser(s.Hi, t.Hi)
	switch {
	case divides(t.stride, s.stride):
		return newSet(lo, hi, s.stride, s.offset)
	case divides(s.stride, t.stride):
		return newSet(lo, hi, t.stride, t.offset)
	}
	// The Chinese remainder theorem.
	period := t.stride.Quo(common)
	inverse := arith.OfBig(new(big.Int).ModInverse(s.stride.Quo(common).Mod(period).Big(), period.Big()))
	strides := gap.Quo(common).Mul(inverse)
	return newSet(lo, hi, s.stride.Mul(period), s.offset.Add(strides.Mul(s.stride)))
}

// Widen is Join, but a bound that moves goes on to the next of the ascending
// thresholds, or to infinity. So a set can be widened only finitely often.
func (s Set) Widen(t Set, thresholds []arith.Int) Set {
	joined := s.Join(t)
	if s.Empty() {
		return joined
	}
	j := joined
	if j.Lo.Cmp(s.Lo) < 0 && j.Lo.Infinity == 0 {
		i, found := slices.BinarySearchFunc(thresholds, j.Lo.N, arith.Int.Cmp)
		if !found {
			j.Lo = arith.MinusInfinity
			if i > 0 {
				j.Lo = arith.Finite(thresholds[i-1])
			}
		}
	}
	if j.Hi.Cmp(s.Hi) > 0 && j.Hi.Infinity == 0 {
		i, _ := slices.BinarySearchFunc(thresholds, j.Hi.N, arith.Int.Cmp)
		j.Hi = arith.PlusInfinity
		if i < len(thresholds) {
			j.Hi = arith.Finite(thresholds[i])
		}
	}
	if j = newSet(j.Lo, j.Hi, j.stride, j.offset); !joined.Sparse() {
		return j
	}
	return joined.Join(j.Meet(AtMost(joined.Lo.N))).Join(j.Meet(AtLeast(joined.Hi.N)))
}

func (s Set) String() string {
	if s.Empty() {
		return "none"
	}
	if members, _ := s.Members(maxListed); s.Sparse() {
		return fmt.Sprint(members)
	}
	end := func(b arith.Bound) string {
		if b.Infinity != 0 {
			return ""
		}
		return b.N.String()
	}
	if s.stride.Cmp(one) <= 0 {
		return end(s.Lo) + ".." + end(s.Hi)
	}
	return fmt.Sprintf("%s..%s, %s modulo %s", end(s.Lo), end(s.Hi), s.offset, s.stride)
}
