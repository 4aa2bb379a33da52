package c

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// maxSpanBits keeps a long product of unbounded integers from slowing the lowering.
const maxSpanBits = 256

// spanOf returns a range that holds x op y. It decides which wraps and checks can be left out.
func spanOf(op ir.Op, x, y value) arith.Range {
	a, b := x.span, y.span
	switch {
	case op.Compares():
		return truths
	case op == ir.BitAnd && x.nonNegative() && y.nonNegative():
		return hull(arith.Int{}, hull(a.Hi, b.Hi).Lo)
	case op == ir.BitAnd && x.nonNegative():
		return hull(arith.Int{}, a.Hi)
	case op == ir.BitAnd && y.nonNegative():
		return hull(arith.Int{}, b.Hi)
	case op == ir.Rem && b.Bounded:
		most := magnitude(b).Sub(arith.Of(1))
		if x.nonNegative() {
			return hull(arith.Int{}, most)
		}
		return hull(most.Neg(), most)
	case !a.Bounded || !b.Bounded || magnitude(a).Big().BitLen() > maxSpanBits:
		return arith.Range{}
	}
	switch op {
	case ir.BitAnd, ir.BitOr, ir.BitXor:
		bits := uint(hull(magnitude(a), magnitude(b)).Hi.Big().BitLen())
		if x.nonNegative() && y.nonNegative() {
			return arith.Bits(bits, false)
		}
		return arith.Bits(bits+1, true)
	case ir.Div:
		if b.Contains(arith.Int{}) {
			return hull(magnitude(a).Neg(), magnitude(a))
		}
	default:
	}
	// What is left is monotonic in each operand.
	corners := make([]arith.Int, 0, 4)
	for _, left := range [...]arith.Int{a.Lo, a.Hi} {
		for _, right := range [...]arith.Int{b.Lo, b.Hi} {
			corner, _ := ir.Apply(op, left, right)
			corners = append(corners, corner)
		}
	}
	return hull(corners...)
}

func hull(values ...arith.Int) arith.Range {
	return arith.Between(slices.MinFunc(values, arith.Int.Cmp), slices.MaxFunc(values, arith.Int.Cmp))
}

func magnitude(r arith.Range) arith.Int { return hull(r.Lo.Neg(), r.Hi).Hi }

// narrowed returns what a and b have in common, or b if that is nothing.
func narrowed(a, b arith.Range) arith.Range {
	if !b.Bounded {
		return a
	}
	if !a.Bounded || a.Hi.Cmp(b.Lo) < 0 || b.Hi.Cmp(a.Lo) < 0 {
		return b
	}
	return arith.Between(hull(a.Lo, b.Lo).Hi, hull(a.Hi, b.Hi).Lo)
}
