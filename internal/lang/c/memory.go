package c

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

var byteType = syntax.Unsigned(8)

// copy moves what lies between two bits of a layout, cell by cell.
func (l *lowerer) copy(to, from place, s *layout, first, end int, withPadding bool) {
	l.eachCell(s, first, end, maxUnrolled, func(at position, cell *layout) {
		if withPadding || !cell.padding {
			l.store(to.part(at, cell.cell), l.load(from.part(at, cell.cell)))
		}
	})
}

// fill gives every byte between two bits of a layout one value.
func (l *lowerer) fill(to place, b value, s *layout, first, end int) {
	l.eachCell(s, first, end, maxUnrolled, func(at position, cell *layout) {
		shift := at.start % 8
		ones := arith.Bits(uint(shift+cell.bits+7)/8*8, false).Hi.Quo(arith.Of(255)) // 0x0101…
		t := syntax.Unsigned(cell.bits)
		l.store(to.part(at, t), wrap(exact(ir.Shr, exact(ir.Mul, b, number(ones)), count(shift)), t.Range()))
	})
}

// initialise gives every cell of an object its first value.
func (l *lowerer) initialise(p place, inits []syntax.Init) {
	if p.typ.Scalar() && len(inits) == 1 {
		l.evaluateInto(p, inits[0].Value)
		return
	}
	items := make([]func() value, len(inits))
	values := make([]value, len(inits))
	for i, init := range inits {
		items[i] = func() value { values[i] = l.value(init.Value); return values[i] }
	}
	l.unsequenced(items...)
	l.clear(p, 0, slices.SortedStableFunc(slices.Values(inits), func(a, b syntax.Init) int { return cmp.Compare(a.Offset, b.Offset) }))
	for i, init := range inits {
		l.store(p.part(position{start: init.Offset}, init.Value.Type), values[i])
	}
}

// clear zeroes what the sorted inits leave out of the part of an object at an offset, and all unions.
func (l *lowerer) clear(p place, offset int, inits []syntax.Init) {
	from := func(bit int) int { return sort.Search(len(inits), func(i int) bool { return inits[i].Offset >= bit }) }
	t := p.typ
	inits = inits[from(offset):from(offset+t.Width())]
	switch {
	case len(inits) == 0 || t.Union:
		l.fill(p, zero, l.layouts.of(t, false), 0, t.Width())
	case inits[0].Offset == offset && inits[0].Value.Type.Width() == t.Width() && (t.Scalar() || inits[0].Value.Type.Kind == t.Kind):
	case t.Kind == syntax.Array:
		size := t.Elem.Width()
		given := (inits[len(inits)-1].Offset-offset)/size + 1
		for i := range given {
			l.clear(p.part(position{start: i * size}, t.Elem), offset+i*size, inits)
		}
		l.fill(p.part(position{start: given * size}, t), zero, l.layouts.of(t, false), given*size, t.Width())
	default:
		for _, f := range t.Fields {
			l.clear(p.part(position{start: f.Offset}, f.Type), offset+f.Offset, inits)
		}
	}
}

// intrinsic lowers what the library cannot say in C, or not as simply.
func (l *lowerer) intrinsic(e *syntax.Expr) value {
	args := l.arguments(e.Args)
	switch e.Name {
	case "arguments":
		return l.extraArguments()
	case "atomic_update":
		return l.atomicUpdate(e.X)
	case "compare_exchange":
		return l.compareExchange(e.X, e.Y)
	case "mask":
		return l.saved(l.masked())
	case "set_mask":
		l.setMask(args[0])
		return zero
	case "atomic_block":
		l.refuse(l.site.Pos, "__builtin_atomic_block is not the condition of a while", "use ATOMIC_BLOCK")
	case "unreachable":
		l.undefinedUnless(zero, ir.Unreachable)
		return zero
	case "check_format":
		l.checkFormat(args[0])
		return zero
	case "reaches":
		l.requireInBounds(l.bytesAt(args[0]).byteAt(args[1]))
		return zero
	case "apart":
		l.requireApart(args[0], args[1], args[2])
	case "memset":
		l.when(exact(ir.Ne, args[2], zero), func() { l.memset(l.bytesAt(args[0]), args[1], args[2]) })
	case "memcpy", "memmove":
		l.when(exact(ir.Ne, args[2], zero), func() { l.memmove(l.bytesAt(args[0]), l.bytesAt(args[1]), args[2], e.Name == "memmove") })
	default:
		return floatFunction(e.Name, e.Type, args)
	}
	return args[0]
}

func (l *lowerer) bytesAt(pointer value) place {
	p := l.followed(pointee(pointer, byteType))
	p.scale = 1
	return p
}

func (p place) byteAt(i value) place {
	p.element = i
	return p
}

// guide returns the layout of an object that has room for n bytes at p, and their bits in it.
// Any way of cutting up the bytes is right, and this one keeps most cells whole.
func (l *lowerer) guide(p place, n value) (s *layout, first, end int) {
	size, known := n.small()
	for _, t := range p.pointer.points.targets {
		if known && t.at >= 0 && t.at+size <= t.room() {
			return l.layoutOf(t.block), 8 * (t.origin + t.at), 8 * (t.origin + t.at + size)
		}
	}
	return nil, 0, 0
}

// maxUnrolledBytes is the greatest variable length for which each byte gets its own step, and so a constant index.
const maxUnrolledBytes = 16

// eachByte emits a body for each of n bytes, which must all be there at the places.
func (l *lowerer) eachByte(n value, body func(i value), places ...place) {
	most := 1 << 30
	for _, p := range places {
		room := 0
		for _, t := range p.pointer.points.targets {
			room = max(room, t.room()-min(t.at, 0))
			if t.Guessed && t.size == 0 && t.isArray() {
				room = max(room, 2) // so that the second byte is refused
			}
		}
		most = min(most, room)
	}
	l.undefinedUnless(inRange(n, between(0, most)), ir.BadPointer)
	if hi, ok := number(n.span.Hi).small(); ok && n.span.Bounded {
		most = min(most, hi)
	}
	l.upTo(n, most, maxUnrolledBytes, body)
}

func (l *lowerer) memset(to place, b, n value) {
	if s, first, end := l.guide(to, n); s != nil {
		l.fill(to, b, s, first, end)
		return
	}
	l.eachByte(n, func(i value) { l.store(to.byteAt(i), b) }, to)
}

func (l *lowerer) memmove(to, from place, n value, mayOverlap bool) {
	forwards := func() {
		if s, first, end := l.guide(to, n); s != nil {
			l.copy(to, from, s, first, end, true)
			return
		}
		l.eachByte(n, func(i value) { l.store(to.byteAt(i), l.load(from.byteAt(i))) }, to, from)
	}
	backwards := func() {
		l.eachByte(n, func(i value) {
			i = l.saved(exact(ir.Sub, plus(n, -1), i))
			l.store(to.byteAt(i), l.load(from.byteAt(i)))
		}, to, from)
	}
	if mayOverlap && to.pointer.points.mayMeet(from.pointer.points) {
		l.when(startsIn(to.pointer, from.pointer, n), backwards)
		l.when(not(startsIn(to.pointer, from.pointer, n)), forwards)
		return
	}
	l.requireApart(to.pointer, from.pointer, n)
	forwards()
}

// startsIn is 1 if a points past the first of n bytes at b, and to one of them.
func startsIn(a, b, n value) value {
	return logical(ir.And, exact(ir.Gt, a, b), exact(ir.Lt, a, exact(ir.Add, b, n)))
}

// requireApart makes it undefined for n bytes at two pointers to overlap in part.
func (l *lowerer) requireApart(a, b, n value) {
	if a.points.mayMeet(b.points) {
		l.undefinedUnless(not(logical(ir.Or, startsIn(a, b, n), startsIn(b, a, n))), ir.Overlap)
	}
}

// requireInBounds makes the checks of a read, and reads nothing.
func (l *lowerer) requireInBounds(p place) {
	list := l.locations(p, false)
	l.cases(len(list), func(i int) value { return list[i].guard }, func(i int) value {
		l.undefinedUnless(list[i].valid, list[i].cause)
		for _, index := range list[i].indices {
			l.discard(index.value)
		}
		return value{}
	})
}

// mayMeet reports whether two pointers can be in one array.
func (p pointsTo) mayMeet(q pointsTo) bool {
	return slices.ContainsFunc(p.targets, func(t target) bool {
		return slices.ContainsFunc(q.targets, func(u target) bool { return t.block == u.block && t.origin < u.end() && u.origin < t.end() })
	})
}
