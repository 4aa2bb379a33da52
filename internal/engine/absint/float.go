package absint

import (
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// float computes a floating-point function on operands that have few values, and else knows only its range.
func (s *state) float(e *ir.Expr) term {
	x, y := s.eval(e.X), s.eval(e.Y)
	const few = 8
	xs, fewX := s.rangeOf(x).Members(few)
	ys, fewY := s.rangeOf(y).Members(few)
	if s.empty || !fewX || !fewY {
		return someOf(strided.OfRange(e.FloatRange()))
	}
	s.spend(8 * len(xs) * len(ys))
	result := strided.None
	for _, a := range xs {
		for _, b := range ys {
			result = result.Join(strided.Of(e.ApplyFloat(a, b)))
		}
	}
	return s.named(e, result)
}
