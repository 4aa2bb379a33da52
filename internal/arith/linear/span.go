package linear

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// span is an interval less some points. The zero span is all integers.
type span struct {
	lo, hi       arith.Int
	hasLo, hasHi bool
	holes        []arith.Int // ascending and strictly inside; shared, so never changed in place
}

func (s *span) empty() bool { return s.hasLo && s.hasHi && s.lo.Cmp(s.hi) > 0 }

func (s *span) single() bool { return s.hasLo && s.hasHi && s.lo.Cmp(s.hi) == 0 }

// restrict keeps the x for which a*x + c stands in the relation to 0. a is not 0.
func (s *span) restrict(a, c arith.Int, is Relation) {
	root, exact := c.Neg().Quo(a), c.Rem(a).IsZero()
	switch {
	case is == NonNegative && a.Sign() > 0:
		s.raise(ceiling(c.Neg(), a))
	case is == NonNegative:
		s.lower(Floor(c, a.Neg()))
	case is == Zero && exact:
		s.raise(root)
		s.lower(root)
	case is == Zero:
		*s = span{lo: one, hasLo: true, hasHi: true}
	case exact:
		s.pierce(root)
	}
}

func (s *span) raise(lo arith.Int) {
	if s.hasLo && s.lo.Cmp(lo) >= 0 {
		return
	}
	for ; len(s.holes) > 0 && s.holes[0].Cmp(lo) <= 0; s.holes = s.holes[1:] {
		if s.holes[0].Cmp(lo) == 0 {
			lo = lo.Add(one)
		}
	}
	s.lo, s.hasLo = lo, true
}

func (s *span) lower(hi arith.Int) {
	if s.hasHi && s.hi.Cmp(hi) <= 0 {
		return
	}
	for n := len(s.holes); n > 0 && s.holes[n-1].Cmp(hi) >= 0; n-- {
		if s.holes[n-1].Cmp(hi) == 0 {
			hi = hi.Sub(one)
		}
		s.holes = s.holes[:n-1]
	}
	s.hi, s.hasHi = hi, true
}

func (s *span) pierce(x arith.Int) {
	switch {
	case s.hasLo && x.Cmp(s.lo) <= 0:
		s.raise(x.Add(one))
	case s.hasHi && x.Cmp(s.hi) >= 0:
		s.lower(x.Sub(one))
	default:
		if i, found := slices.BinarySearchFunc(s.holes, x, arith.Int.Cmp); !found {
			s.holes = slices.Insert(slices.Clip(s.holes), i, x)
		}
	}
}

// nearestZero returns the member of least magnitude, the positive one of two.
func (s *span) nearestZero() arith.Int {
	up, down := *s, *s
	up.raise(arith.Int{})
	down.lower(arith.Int{})
	if up.empty() || !down.empty() && down.hi.Neg().Cmp(up.lo) < 0 {
		return down.hi
	}
	return up.lo
}
