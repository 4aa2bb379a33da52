package c

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// place is an object, or a part of one: at a position in a block, or else at
// one from where pointer[element] is, for elements of scale bytes.
type place struct {
	block            *block
	pointer, element value
	scale            int
	position
	typ      *syntax.Type
	volatile bool
	inStruct bool // the pointer is one to a struct
}

func pointee(pointer value, t *syntax.Type) place {
	return place{pointer: pointer, element: zero, typ: t, volatile: t.Volatile, inStruct: t.Kind == syntax.Struct}
}

// part returns what has a type at a position within p.
func (p place) part(at position, t *syntax.Type) place {
	p.position, p.typ, p.volatile = p.plus(at), t, p.volatile || t.Volatile
	return p
}

// operands returns the values on which it depends where p is.
func (p place) operands() (values []value) {
	if p.block == nil {
		values = append(values, p.pointer, p.element)
	}
	for _, i := range p.indices {
		values = append(values, i.value)
	}
	return values
}

// pinned returns p where no later write can move it.
func (l *lowerer) pinned(p place) place {
	if p.block == nil {
		p.pointer, p.element = l.saved(p.pointer), l.saved(p.element)
	}
	p.indices = slices.Clone(p.indices)
	for n := range p.indices {
		p.indices[n].value = l.saved(p.indices[n].value)
	}
	return p
}

// place emits the side effects of an expression that designates an object or
// whose value is a struct, and the checks that its pointer leads somewhere.
func (l *lowerer) place(e *syntax.Expr) place { return l.followed(l.designate(e)) }

func (l *lowerer) designate(e *syntax.Expr) (p place) {
	//exhaustive:ignore any other expression is a struct's value
	switch e.Kind {
	case syntax.Variable:
		return l.object(e.Object)
	case syntax.Member:
		return l.designate(e.X).part(position{start: e.Field.Offset}, e.Type)
	case syntax.Index:
		var i value
		l.unsequenced(func() value { p = l.designate(e.X); return whereIs(p) }, func() value { i = l.value(e.Y); return i })
		length := e.X.Type.Len
		return p.part(position{}.indexed(fit(i, below(length), ir.BadIndex), dimension{e.Type.Width(), length}), e.Type)
	case syntax.Literal:
		p = l.object(e.Object)
		l.initialise(p, e.Init)
		return p
	case syntax.Deref:
		if e.X.Kind != syntax.Offset {
			return pointee(l.value(e.X), e.Type)
		}
		pointer, element := l.pair(e.X.X, e.X.Y)
		p = pointee(pointer, e.Type)
		p.element, p.scale = element, e.X.Scale
		return p
	}
	return *l.value(e).place
}

// whereIs stands for a place as an operand that is not read.
func whereIs(p place) value {
	p.typ = nil
	return value{place: &p}
}

// followed makes it undefined for the pointer of p to be null, dangling or
// invalid, and leaves it only the targets that remain.
func (l *lowerer) followed(p place) place {
	if p.block != nil {
		return p
	}
	v := p.pointer
	mayBeRegister := v.points.has(invalid|numeric|foreign) && l.layouts.of(p.typ, p.volatile).volatile
	if !mayBeRegister && v.points.isOutside() {
		l.refuse(l.site.Pos, "this follows a pointer to memory that is not the program's",
			v.points.ifInput("make what it points to volatile so that each read is input, or point it to a variable"))
	}
	live := pointsTo{targets: slices.DeleteFunc(slices.Clone(v.points.targets), func(t target) bool { return !t.isAlive() })}
	if mayBeRegister {
		live.others = foreign
	}
	if v.points.others != 0 || len(v.points.targets) != 1 {
		v, p.element = l.shareable(v), l.shareable(p.element)
	}
	if v.points.has(null) {
		l.require(fit(v, l.notNull(), ir.NullPointer))
	}
	for _, b := range v.points.blocks() {
		if !b.isAlive() {
			l.undefinedUnless(not(inRange(v, l.window(b))), ir.Dangling)
		}
	}
	mayStray := len(live.blocks()) > 1 && slices.ContainsFunc(live.targets, func(t target) bool { return !t.isExact() })
	if !mayBeRegister && (mayStray || v.points.has(invalid|numeric|foreign)) {
		l.requireAmong(v, live)
	}
	v.points = live
	if p.pointer = l.folded(v); p.inStruct && p.element.is(zero) {
		l.offerSplit(p.pointer)
	}
	return p
}

// isOutside reports whether following the pointer is meant to reach what is not modelled.
func (p pointsTo) isOutside() bool { return p.has(foreign) || p.has(numeric) && len(p.targets) == 0 }

// ifInput adds to the advice on a pointer that leads outside, if a stub may have given it.
func (p pointsTo) ifInput(advice string) string {
	if p.has(foreign) {
		return advice
	}
	return cmp.Or(advice, "point it to a function") + "; if a stub returns it or is given the struct that holds it, define that function"
}

// requireAmong makes it undefined for a pointer to be none of these.
func (l *lowerer) requireAmong(pointer value, p pointsTo) {
	var allowed []arith.Range
	for _, b := range p.blocks() {
		if slices.ContainsFunc(p.targets, func(t target) bool { return t.block == b && !t.isExact() }) {
			allowed = append(allowed, l.window(b))
			continue
		}
		for _, t := range p.targets {
			if t.block == b {
				allowed = append(allowed, between(t.address(), t.address()))
			}
		}
	}
	if len(allowed) == 1 {
		l.require(fit(pointer, allowed[0], ir.BadPointer))
		return
	}
	somewhere := zero
	for _, r := range allowed {
		somewhere = logical(ir.Or, somewhere, inRange(pointer, r))
	}
	l.undefinedUnless(somewhere, ir.BadPointer)
}

// location is one of the positions that a scalar place may have. It is taken if
// its guard is the first to hold, or if it is the last.
type location struct {
	guard value
	block *block // nil for a register
	position
	valid value // the access is undefined unless this holds
	cause ir.Cause
}

// locations lists where a scalar place may be.
func (l *lowerer) locations(p place, writing bool) (list []location) {
	if p.block != nil {
		return []location{{block: p.block, position: p.position, valid: one}}
	}
	targets := p.pointer.points.targets
	inBlock := map[*block]int{}
	for _, t := range targets {
		inBlock[t.block]++
	}
	exhaustive := len(targets) > 0
	for _, t := range targets {
		// Where a block has several targets, one address may be valid for some only.
		shared := inBlock[t.block] > 1
		at := l.within(t, p, shared)
		if writing && t.isReadOnly() {
			at.valid, at.cause = zero, ir.ReadOnly
		} else if shared {
			exhaustive = exhaustive && at.valid.is(one)
			at.guard, at.valid = logical(ir.And, at.guard, at.valid), one
		}
		list = append(list, at)
	}
	if p.pointer.points.has(foreign) {
		return append(list, location{valid: one})
	}
	if !exhaustive {
		list = append(list, location{valid: zero, cause: ir.BadPointer})
	}
	return list
}

// within returns where a place is if its pointer is one of a target's. Its
// indices fail if they are out of range, or with explicit they are part of valid.
func (l *lowerer) within(t target, p place, explicit bool) location {
	at := location{guard: inRange(p.pointer, l.window(t.block)), block: t.block, valid: one, cause: ir.BadPointer}
	offset := plus(p.pointer, -t.base-t.origin)
	if t.isExact() {
		at.guard, offset = exact(ir.Eq, p.pointer, count(t.address())), count(t.at)
	}
	element, step := p.element, p.scale
	if n, ok := element.small(); ok {
		t, offset, element, step = t.shifted(n*p.scale, 0), plus(offset, n*p.scale), zero, 0
	}
	t = t.shifted(0, step)
	room := 8*(t.room()-t.at) - p.start - p.typ.Width() // the bits to spare at the first position
	if t.Guessed && t.size == 0 && (room < 0 || t.step >= t.room()) {
		l.refuse(t.Pos, "the parameter "+t.Name+" is used as an array, of a length that is not known",
			"declare it with one, as in "+t.Name+"[16], or call the function from a main of your own")
	}
	if room < 0 || 8*t.at+p.start < 0 {
		at.valid = zero
		return at
	}
	add := func(i value, d dimension) {
		if _, isConstant := i.constant(); explicit || isConstant {
			at.valid = logical(ir.And, at.valid, inRange(i, below(d.count)))
		} else {
			i = fit(i, below(d.count), ir.BadPointer)
		}
		at.position = at.indexed(i, d)
	}
	for _, row := range t.rows {
		if row.count > 0 {
			offset, element = exact(ir.Add, offset, exact(ir.Mul, element, count(p.scale))), zero
			add(exact(ir.Div, offset, count(row.stride)), dimension{8 * row.stride, row.count})
			offset = exact(ir.Rem, offset, count(row.stride))
		}
	}
	outer := at.position
	at.position, offset = position{}, plus(offset, -t.at)
	if t.step != 0 {
		if explicit {
			at.valid = logical(ir.And, at.valid, exact(ir.Eq, exact(ir.Rem, offset, count(t.step)), zero))
		}
		i := exact(ir.Add, exact(ir.Div, offset, count(t.step)), exact(ir.Mul, element, count(p.scale/t.step)))
		add(i, dimension{8 * t.step, room/(8*t.step) + 1})
	} else if explicit {
		at.valid = logical(ir.And, at.valid, exact(ir.Eq, offset, zero))
	}
	inner := at.plus(position{indices: p.indices})
	if inner.last() > room { // as when a struct is laid over a shorter buffer
		at.valid = logical(ir.And, at.valid, exact(ir.Le, inner.in(8), count(room/8)))
		inner.indices = slices.Clone(inner.indices)
		for n, i := range inner.indices {
			inner.indices[n].count = min(i.count, room/i.stride+1)
		}
	}
	at.position = outer.plus(inner).after(8*(t.origin+t.at) + p.start)
	if t.Length != nil {
		size := exact(ir.Mul, l.lengthOf(t.block), count(t.typ.Elem.Size))
		at.valid = logical(ir.And, at.valid, exact(ir.Lt, at.after(p.typ.Width()-1).in(8), size))
	}
	return at
}
