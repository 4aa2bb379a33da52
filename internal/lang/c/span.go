package c

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

var spanOps = map[ir.Op]func(a, b strided.Set) strided.Set{
	ir.Add: strided.Set.Add, ir.Sub: strided.Set.Sub, ir.Mul: strided.Set.Mul, ir.Div: strided.Set.Quo, ir.Rem: strided.Set.Rem,
	ir.BitAnd: strided.Set.And, ir.BitOr: strided.Set.Or, ir.BitXor: strided.Set.Xor,
	ir.Shl: func(a, b strided.Set) strided.Set { return a.Lsh(b.Distances()) },
	ir.Shr: func(a, b strided.Set) strided.Set { return a.Rsh(b.Distances()) },
}

// spanOf returns a range that holds x op y. It decides which wraps and checks can be left out.
func spanOf(op ir.Op, x, y value) arith.Range {
	if op.Compares() {
		return truths
	}
	if values := spanOps[op](strided.OfRange(x.span), strided.OfRange(y.span)); !values.Empty() {
		return values.Range()
	}
	return arith.Range{} // the operation always fails
}

func hull(values ...arith.Int) arith.Range {
	return arith.Between(slices.MinFunc(values, arith.Int.Cmp), slices.MaxFunc(values, arith.Int.Cmp))
}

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
