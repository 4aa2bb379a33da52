package linear

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// span is an interval less some points.
type span struct {
	arith.Interval
	holes []arith.Int // ascending and strictly inside; shared, so never changed in place
}

var anything = span{Interval: arith.All}

func (s *span) single() bool { return s.Lo.Cmp(s.Hi) == 0 }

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
		*s = span{Interval: arith.Interval{Lo: arith.Finite(one)}}
	case exact:
		s.pierce(root)
	}
}

func (s *span) raise(lo arith.Int) {
	if s.Lo.Cmp(arith.Finite(lo)) >= 0 {
		return
	}
	for ; len(s.holes) > 0 && s.holes[0].Cmp(lo) <= 0; s.holes = s.holes[1:] {
		if s.holes[0].Cmp(lo) == 0 {
			lo = lo.Add(one)
		}
	}
	s.Lo = arith.Finite(lo)
}

func (s *span) lower(hi arith.Int) {
	if s.Hi.Cmp(arith.Finite(hi)) <= 0 {
		return
	}
	for n := len(s.holes); n > 0 && s.holes[n-1].Cmp(hi) >= 0; n-- {
		if s.holes[n-1].Cmp(hi) == 0 {
			hi = hi.Sub(one)
		}
		s.holes = s.holes[:n-1]
	}
	s.Hi = arith.Finite(hi)
}

func (s *span) pierce(x arith.Int) {
	switch {
	case arith.Finite(x).Cmp(s.Lo) <= 0:
		s.raise(x.Add(one))
	case arith.Finite(x).Cmp(s.Hi) >= 0:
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
	if up.Empty() || !down.Empty() && down.Hi.N.Neg().Cmp(up.Lo.N) < 0 {
		return down.Hi.N
	}
	return up.Lo.N
}
