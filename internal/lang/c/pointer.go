package c

import (
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// lowestForeign is the least constant that is taken for an address, and not for a number in a pointer's clothes.
const lowestForeign = 4096

func (l *lowerer) notNull() arith.Range { return arith.Between(arith.Of(1), l.pointers.Hi) }

// folded returns a pointer that can have only one value as a constant.
func (l *lowerer) folded(v value) value {
	if t := v.points.targets; v.points.others == 0 && len(t) == 1 && t[0].isExact() && !v.risky {
		return count(t[0].address()).pointing(v.points)
	}
	return v
}

// address is &e.
func (l *lowerer) address(e *syntax.Expr) (v value) {
	thing := e.Type.Size
	//exhaustive:ignore any other expression is an object as a whole, or a struct's value
	switch e.Kind {
	case syntax.Member:
		v = l.moved(l.address(e.X), count(e.Field.Offset/8), 1, false)
	case syntax.Index:
		var i value
		l.unsequenced(func() value { v = l.decay(e.X); return v }, func() value { i = l.value(e.Y); return i })
		if v = l.moved(v, i, e.Type.Size, false); e.Type.Scalar() {
			return v
		}
	case syntax.Deref:
		v = l.value(e.X)
		if e.X.Kind == syntax.Offset && e.Type.Scalar() {
			return v
		}
	default:
		p := l.designate(e)
		if e.Kind != syntax.Variable && e.Kind != syntax.Literal {
			kept := l.scratch(e)
			if p.block != kept.block {
				l.store(kept, l.load(p))
			}
			p = kept
		}
		return l.addressOf(p.block)
	}
	v.points = v.points.mapped(func(t target) target { t.thing = thing; return t })
	return v
}

// decay is a pointer to the first element of an array. That of a member cannot
// leave it, while one into a row of a matrix may go on into the next.
func (l *lowerer) decay(e *syntax.Expr) value {
	v := l.address(e)
	v.points = v.points.mapped(func(t target) target {
		if t.thing = 0; e.Kind == syntax.Member && !e.IsOpenEnded() {
			return t.narrowed(e.Type.Size)
		}
		return t
	})
	return v
}

// moved is a pointer plus n times scale bytes. With repeated, it is likely to be moved again and again.
func (l *lowerer) moved(pointer, n value, scale int, repeated bool) value {
	if n.is(zero) {
		return pointer
	}
	small, known := n.small()
	_, isConstant := pointer.constant()
	points := pointer.points.mapped(func(t target) target {
		if known && !repeated && (isConstant || t.thing != 0 || t.step != 0 || small*scale < 0) {
			return t.shifted(small*scale, 0)
		}
		if known {
			return t.shifted(0, small*scale)
		}
		return t.shifted(0, scale)
	})
	if points.has(null) {
		points = points.with(invalid)
	}
	by, blocks := exact(ir.Mul, n, count(scale)), points.blocks()
	switch {
	case len(blocks) == 0:
		return wrap(exact(ir.Add, pointer, by), l.pointers).pointing(points)
	case by.within(between(-l.margin, l.margin)):
		sum := exact(ir.Add, pointer, by)
		sum.span = narrowed(sum.span, l.pointers)
		return sum.pointing(points)
	case len(blocks) == 1 && points.others == 0:
		return fit(exact(ir.Add, pointer, by), l.window(blocks[0]), ir.BadPointer).pointing(points)
	}
	// A long way could lead into another block.
	pointer = l.shareable(pointer)
	sum := exact(ir.Add, pointer, l.shareable(by))
	v := wrap(sum, l.pointers)
	if !points.has(numeric | foreign) {
		v = fit(sum, between(0, l.margin), ir.NullPointer)
	}
	for i, b := range blocks {
		if inside := fit(sum, l.window(b), ir.BadPointer); i == 0 && points.others == 0 {
			v = inside
		} else {
			v = choose(inRange(pointer, l.window(b)), inside, v)
		}
	}
	return v.pointing(points)
}

// toPointer converts an integer or a pointer.
func (l *lowerer) toPointer(v value, from, to *syntax.Type) value {
	points := pointsTo{v.points.targets, v.points.others &^ cast}
	x, isConstant := v.constant()
	switch {
	case from.Kind == syntax.Pointer:
	case len(points.targets) > 0 && isConstant:
	case len(points.targets) > 0:
		points = points.with(null | invalid)
	case !isConstant:
		points = pointsTo{others: null | numeric}
	case x.IsZero():
		points = pointsTo{others: null}
	case x.Cmp(arith.Of(lowestForeign)) < 0:
		points = pointsTo{others: numeric}
	default:
		points = pointsTo{others: foreign}
	}
	if to.ToStruct > 0 { // a struct that does not fit in an array is the one around it
		points = points.mapped(func(t target) target {
			if t.size > 0 && (t.at < 0 || t.at+to.ToStruct > t.size) {
				return t.widened()
			}
			return t
		})
	}
	return wrap(v, l.pointers).pointing(points)
}

// addressArithmetic returns the targets of x op y for integers that may be addresses.
// Their low bits depend on the linker, beyond what alignment fixes.
func (l *lowerer) addressArithmetic(op ir.Op, x, y value) pointsTo {
	both := pointsTo{targets: x.points.or(y.points).targets}
	if !x.points.has(cast) {
		x, y = y, x
	}
	switch {
	case op.Compares(), op == ir.Sub && y.points.has(cast):
		return pointsTo{}
	case !x.points.has(cast): // bytes may be taken apart and put together again
		return both
	}
	if modulus, known := y.small(); known && modulus > 0 && (op == ir.Rem || op == ir.BitAnd && modulus < lowestForeign) {
		if op == ir.BitAnd {
			modulus++
		}
		for _, b := range x.points.blocks() {
			if max(b.Align, 1)%modulus != 0 && modulus&(modulus-1) == 0 && modulus <= 64 {
				l.refuse(l.site.Pos, "this depends on where the linker puts "+b.Name, "declare it with _Alignas("+strconv.Itoa(modulus)+")")
			}
		}
		return pointsTo{}
	}
	return both.with(cast).mapped(func(t target) target { return t.shifted(0, 1) })
}

// noteNullTest is told of each pointer that is compared with null.
func (l *lowerer) noteNullTest(v value) value {
	for _, t := range v.points.targets {
		if !t.nullTested && l.isPointee(t.block) {
			t.nullTested, l.again = true, true
		}
	}
	return v
}
