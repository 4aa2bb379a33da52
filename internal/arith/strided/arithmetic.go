package strided

import (
	"github.com/sempath/sempath/internal/arith"
)

// Neg returns the negated members.
func (s Set) Neg() Set {
	if s.Sparse() {
		members, _ := s.listed(make([]int64, 0, maxListed))
		for i := range members {
			members[i] = -members[i]
		}
		return ofMembers(members)
	}
	offset := s.offset.Neg()
	if offset.Sign() < 0 {
		offset = offset.Add(s.stride)
	}
	return Set{Interval: arith.Interval{Lo: s.Hi.Neg(), Hi: s.Lo.Neg()}, stride: s.stride, offset: offset}
}

// Add returns the sums.
func (s Set) Add(t Set) Set {
	switch {
	case t == Zero:
		return s
	case s == Zero:
		return t
	case s.Empty() || t.Empty():
		return None
	}
	sums := newSet(s.Lo.Add(t.Lo), s.Hi.Add(t.Hi), arith.GCD(s.stride, t.stride), s.offset.Add(t.offset))
	if s.stride.IsZero() || t.stride.IsZero() {
		return sums.withList(max(s.list, t.list))
	}
	return sums
}

// Sub returns the differences.
func (s Set) Sub(t Set) Set { return s.Add(t.Neg()) }

// Scale returns the members times c.
func (s Set) Scale(c arith.Int) Set {
	switch c {
	case one:
		return s
	case arith.Of(-1):
		return s.Neg()
	}
	return s.Mul(Of(c))
}

// Unscale returns the integers x for which c*x is a member. c must not be 0.
func (s Set) Unscale(c arith.Int) Set {
	switch {
	case c == one:
		return s
	case c.Sign() < 0:
		return s.Neg().Unscale(c.Neg())
	case Huge(c):
		return Any
	}
	if s = s.Meet(Congruent(arith.Int{}, c)); s.Empty() {
		return None
	}
	lo, hi := s.Lo.Quo(arith.Finite(c)), s.Hi.Quo(arith.Finite(c))
	if !divides(c, s.stride) { // the stride grew too large to keep
		return interval(lo, hi)
	}
	return newSet(lo, hi, s.stride.Quo(c), s.offset.Quo(c)).withList(s.list)
}

// Mul returns the products.
func (s Set) Mul(t Set) Set {
	if s.Empty() || t.Empty() {
		return None
	}
	if c, single := t.Single(); single && c.Sign() > 0 {
		return newSet(s.Lo.Mul(t.Lo), s.Hi.Mul(t.Lo), s.stride.Mul(c), s.offset.Mul(c)).withList(s.list)
	}
	a, b, c, d := s.Lo.Mul(t.Lo), s.Lo.Mul(t.Hi), s.Hi.Mul(t.Lo), s.Hi.Mul(t.Hi)
	stride := arith.GCD(s.stride.Mul(arith.GCD(t.stride, t.offset)), t.stride.Mul(s.offset))
	return newSet(arith.Lesser(arith.Lesser(a, b), arith.Lesser(c, d)), arith.Greater(arith.Greater(a, b), arith.Greater(c, d)), stride, s.offset.Mul(t.offset))
}

// Square returns each member times itself.
func (s Set) Square() Set {
	size := s.Meet(NotNegative).Join(s.Meet(Negative).Neg())
	return size.Mul(size)
}

// NotZero returns s without 0, as far as a Set can say that.
func (s Set) NotZero() Set { return s.Meet(Negative).Join(s.Meet(Positive)) }

// Quo returns the quotients, truncated toward zero, by the divisors that are not 0.
func (s Set) Quo(t Set) Set {
	return s.quoPositive(t.Meet(Positive)).Join(s.quoPositive(t.Meet(Negative).Neg()).Neg())
}

func (s Set) quoPositive(t Set) Set {
	if s.Empty() || t.Empty() {
		return None
	}
	if c, ok := t.Single(); ok && divides(c, s.stride) && divides(c, s.offset) {
		return s.Unscale(c)
	}
	return interval(arith.Lesser(s.Lo.Quo(t.Lo), s.Lo.Quo(t.Hi)), arith.Greater(s.Hi.Quo(t.Lo), s.Hi.Quo(t.Hi)))
}

// Rem returns the remainders of [Set.Quo].
func (s Set) Rem(t Set) Set {
	if s.Empty() || t.Empty() || t == Zero {
		return None
	}
	most := arith.Greater(t.Hi, t.Lo.Neg()).Add(arith.Finite(arith.Of(-1)))
	lo, hi := arith.Greater(arith.Lesser(s.Lo, arith.Bound{}), most.Neg()), arith.Lesser(arith.Greater(s.Hi, arith.Bound{}), most)
	return newSet(lo, hi, arith.GCD(s.stride, arith.GCD(t.stride, t.offset)), s.offset).Meet(s.Sub(s.Quo(t).Mul(t)))
}

// Wrap returns the members brought into a bounded range modulo its size.
func (s Set) Wrap(r arith.Range) Set {
	if laps, ok := s.Laps(r); ok {
		return s.Sub(Of(laps.Mul(r.Size())))
	}
	if members, _ := s.Members(maxListed); s.Sparse() {
		wrapped := None
		for _, x := range members {
			wrapped = wrapped.Join(Of(r.Wrap(x)))
		}
		return wrapped
	}
	return s.Add(Congruent(arith.Int{}, r.Size())).Meet(OfRange(r))
}

// Laps returns how many times the size of a bounded range wrapping takes from
// a member, if that is the same for all.
func (s Set) Laps(r arith.Range) (arith.Int, bool) {
	if s.Lo.Infinity != 0 || s.Hi.Infinity != 0 {
		return arith.Int{}, false
	}
	excess := s.Lo.N.Sub(r.Wrap(s.Lo.N))
	return excess.Quo(r.Size()), r.Contains(s.Hi.N.Sub(excess))
}

// divides reports whether x is a multiple of m. Only 0 is a multiple of 0.
func divides(m, x arith.Int) bool {
	if m.IsZero() {
		return x.IsZero()
	}
	return m == one || x.Rem(m).IsZero()
}
