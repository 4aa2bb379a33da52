package c

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// load returns what a place holds. Only what is input is read here and now.
func (l *lowerer) load(p place) value {
	if !p.typ.Scalar() {
		return value{place: &p}
	}
	if l.isStatusRegister(p) {
		return l.saved(l.readStatus())
	}
	list := l.locations(p, false)
	v := l.cases(len(list), func(i int) value { return list[i].guard }, func(i int) value {
		pieces, possible := l.reach(list[i], p.typ)
		switch {
		case !possible:
			return zero
		case pieces == nil:
			l.noteVolatile(list[i].block, false)
			return l.input(p.typ)
		case p.volatile:
			list[i].block.markReadAsVolatile(pieces)
		}
		return l.readPieces(list[i].block, pieces, p.typ)
	})
	if p.typ.Kind == syntax.Pointer {
		return l.folded(v)
	}
	return v
}

// store writes a value of the place's type. What is written to an input is
// never read back, so it is not kept.
func (l *lowerer) store(p place, v value) {
	if v.place != nil {
		from, s := l.pinned(*v.place), l.layouts.of(p.typ, false)
		l.copy(l.pinned(p), from, s, 0, s.bits, false)
		return
	}
	if l.isStatusRegister(p) {
		l.writeStatus(v)
		return
	}
	list, first := l.locations(p, true), len(l.steps)
	if len(list) > 1 {
		v = l.shareable(v)
	}
	l.cases(len(list), func(i int) value { return list[i].guard }, func(i int) value {
		at := list[i]
		pieces, possible := l.reach(at, p.typ)
		if len(pieces) > 1 || len(pieces) == 1 && pieces[0].ways != nil { // one write must not change what the next one uses
			at.position, at.valid = l.pinned(place{block: at.block, position: at.position}).position, one
			pieces, _ = l.reach(at, p.typ)
			l.writePieces(at, pieces, l.saved(v), p.typ)
		} else if pieces != nil {
			l.writePieces(at, pieces, v, p.typ)
		} else if possible {
			l.noteVolatile(at.block, true)
			l.escapeToRegister(v, p.typ)
			l.discard(v)
		}
		return value{}
	})
	for _, s := range l.steps[first:] {
		s.perhaps = s.perhaps || len(list) > 1
	}
}

// reach emits the checks of an access, and returns its pieces: none if it is one of input.
func (l *lowerer) reach(at location, t *syntax.Type) (pieces []piece, possible bool) {
	if l.undefinedUnless(at.valid, at.cause); at.valid.is(zero) || at.block == nil {
		return nil, !at.valid.is(zero)
	}
	var isInput func(p piece) bool
	s := l.storage(at.block)
	isInput = func(p piece) bool {
		for _, w := range p.ways {
			if !all(w.pieces, isInput) {
				return false
			}
		}
		return p.ways != nil || p.column != outside && l.isInput(at.block, s.types[p.column])
	}
	// An index that can only be 0 would not be evaluated.
	indices := at.indices
	at.indices = slices.DeleteFunc(slices.Clone(indices), func(i index) bool { return i.count == 1 })
	if pieces = locate(l.layoutOf(at.block), at.position, t.Width()); all(pieces, isInput) {
		pieces = nil
	}
	for _, i := range indices {
		if pieces == nil || i.count == 1 {
			l.discard(i.value)
		}
	}
	return pieces, true
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

// gather reads a scalar from its pieces. Every target is little-endian.
func (l *lowerer) gather(b *block, pieces []piece, t *syntax.Type) value {
	if len(pieces) > 1 {
		sum, shift, points := zero, 0, pointsTo{}
		for _, p := range pieces {
			v := l.gather(b, []piece{p}, syntax.Unsigned(p.bits))
			sum, shift, points = exact(ir.Add, sum, shiftedUp(v, shift)), shift+p.bits, points.or(v.points)
		}
		return reinterpret(sum.pointing(points), syntax.Unsigned(shift), t)
	}
	p := pieces[0]
	if p.ways != nil {
		return l.cases(len(p.ways), func(i int) value { return p.ways[i].guard }, func(i int) value { return l.gather(b, p.ways[i].pieces, t) })
	}
	if p.column == outside {
		return zero
	}
	v, cell := l.loadCell(b, p), l.storage(b).types[p.column].cell
	if p.bits < cell.Width() {
		v, cell = exact(ir.Shr, v, count(p.shift)).pointing(v.points), syntax.Unsigned(cell.Width())
	}
	return reinterpret(v, cell, t)
}

// scatter writes a scalar to its pieces.
func (l *lowerer) scatter(b *block, pieces []piece, v value, t *syntax.Type) {
	shift := 0
	for _, p := range pieces {
		part, from := v, t
		if len(pieces) > 1 {
			part, from = exact(ir.Shr, v, count(shift)).pointing(v.points), syntax.Unsigned(t.Width())
		}
		shift += p.bits
		first := len(l.steps)
		if p.ways != nil {
			if len(pieces) > 1 {
				part, from = reinterpret(part, from, syntax.Unsigned(p.bits)), syntax.Unsigned(p.bits)
			}
			l.cases(len(p.ways), func(i int) value { return p.ways[i].guard }, func(i int) value {
				l.scatter(b, p.ways[i].pieces, part, from)
				return value{}
			})
		} else if p.column != outside && l.storeBits(b, p, part, from) {
			continue
		}
		for _, s := range l.steps[first:] {
			s.perhaps = true
		}
	}
}

// storeBits writes the low bits of v to a piece, and reports whether that is a whole cell.
func (l *lowerer) storeBits(b *block, p piece, v value, from *syntax.Type) bool {
	c := l.storage(b).types[p.column]
	if l.isInput(b, c) {
		l.noteVolatile(b, true)
		l.discard(v)
		return true
	}
	if p.bits < c.bits {
		from = syntax.Unsigned(c.bits)
		old, bits := l.loadCell(b, p), arith.Bits(uint(p.bits), false)
		others := from.Range().Hi.Sub(bits.Hi.Lsh(uint(p.shift)))
		v = exact(ir.BitOr, exact(ir.BitAnd, old, number(others)), shiftedUp(wrap(v, bits), p.shift)).pointing(v.points)
	}
	first := len(l.steps)
	l.storeCell(b, p, reinterpret(v, from, c.cell))
	for _, s := range l.steps[first:] {
		s.merges = s.merges || p.bits < c.bits && s.frame == l.frame
	}
	return p.bits == c.bits
}

func shiftedUp(v value, bits int) value { return exact(ir.Mul, v, number(arith.Of(1).Lsh(uint(bits)))) }

// reinterpret takes the low bits of v for a value of another type.
func reinterpret(v value, from, to *syntax.Type) value {
	points := v.points
	if from.Kind != syntax.Pointer && to.Kind == syntax.Pointer {
		if points.others = points.others&^cast | null; !v.is(zero) {
			points = points.with(invalid)
		}
	}
	switch {
	case to.Bool && !from.Bool:
		v = truth(wrap(v, syntax.Unsigned(to.Width()).Range()))
	case from.Signed != to.Signed || from.Bits != to.Bits:
		v = wrap(v, to.Range())
	}
	return v.pointing(points)
}

// rowOf returns the row of a piece if that is a constant, and otherwise anyRow.
func rowOf(p piece, c columnType) int {
	if row, ok := p.row.small(); ok && 0 <= row && row < c.rows {
		return row
	}
	return anyRow
}

// loadCell returns the whole cell of a piece. Every read of a variable comes through here.
func (l *lowerer) loadCell(b *block, p piece) value {
	s, f := l.storage(b), &b.facts[p.column]
	c := s.types[p.column]
	row := rowOf(p, c)
	v := value{span: l.span(c.cell), points: l.recall(b, p.column, row)}
	switch {
	case l.isInput(b, c):
		l.noteVolatile(b, false)
		return l.input(c.cell)
	case l.loose[objectColumn{b.Object, p.column}] != "":
		return l.loosened(c.cell, v.points)
	case c.padding && !l.padded[b.Object]:
		return zero
	case b.isConstant(p.column) && row != anyRow:
		return number(f.initialAt(row)).pointing(v.points)
	case b.isConstant(p.column):
		if !f.span.Bounded {
			f.span = hull(append(slices.Clone(f.initial), f.initialAt(0))...)
		}
		v.span = f.span
	case b.Unsure && c.cell.Kind == syntax.Pointer:
		v.points = v.points.with(null | invalid)
	}
	v.expr = reference(l.column(b, s, p.column), p.row)
	v.risky = p.row.risky || !p.row.within(below(c.rows))
	return v
}

// storeCell writes the whole cell of a piece. Every write of a variable comes through here.
func (l *lowerer) storeCell(b *block, p piece, v value) {
	s, f := l.storage(b), &b.facts[p.column]
	c := s.types[p.column]
	if c.padding && !l.padded[b.Object] {
		if v.is(zero) {
			return
		}
		l.padded[b.Object], l.again = true, true
	}
	l.record(b, p.column, rowOf(p, c), v.points)
	if b.phase != storing {
		l.write(reference(l.column(b, s, p.column), p.row), v.expr)
	} else if !v.is(zero) || f.initial != nil {
		if f.initial == nil {
			f.initial = make([]arith.Int, c.rows)
		}
		f.initial[rowOf(p, c)] = v.expr.Value
	}
}

// reference is the Load or the Elem of a cell.
func reference(c column, row value) *ir.Expr {
	if i, ok := row.small(); ok && 0 <= i && i < c.len {
		return ir.Variable(c.first + ir.VarID(i))
	}
	e := row.expr
	if e.Op == ir.Fit && e.Why == ir.BadIndex && e.Range.Lo.IsZero() && e.Range.Size() == arith.Of(int64(c.len)) {
		e = e.X // Elem makes the same check
	}
	return &ir.Expr{Op: ir.Elem, Var: c.first, Len: int32(c.len), X: e}
}

// write assigns to a Load or an Elem.
func (l *lowerer) write(to, e *ir.Expr) {
	if to.Op == ir.Load {
		l.emit(ir.Node{Action: ir.Assign, Var: to.Var, Expr: e})
	} else {
		l.emit(ir.Node{Action: ir.Store, Var: to.Var, Len: to.Len, Index: to.X, Expr: e})
	}
}

// saved evaluates v now.
func (l *lowerer) saved(v value) value {
	if _, ok := v.constant(); ok {
		return v
	}
	t := l.temporary()
	l.emit(ir.Node{Action: ir.Assign, Var: t, Expr: v.expr})
	return value{expr: ir.Variable(t), span: v.span, points: v.points}
}

// shareable returns v as an expression that is small enough to be repeated.
func (l *lowerer) shareable(v value) value {
	if v.expr.Op == ir.Load {
		return v
	}
	return l.saved(v)
}

// discard evaluates v only if that could be undefined or take input.
func (l *lowerer) discard(v value) {
	switch {
	case v.place != nil && v.place.volatile:
		s := l.layouts.of(v.place.typ, true)
		l.eachCell(s, 0, s.bits, maxUnrolled, func(at position, cell *layout) {
			if !cell.padding {
				l.discard(l.load(v.place.part(at, cell.cell)))
			}
		})
	case v.place != nil:
		for _, operand := range v.place.operands() {
			l.discard(operand)
		}
	case v.risky:
		l.saved(v)
	case v.expr != nil && l.mayReadUnset(v.expr):
		l.emit(ir.Node{Expr: v.expr}).phantom = true
	}
}

func (l *lowerer) mayReadUnset(e *ir.Expr) bool {
	for part := range e.All() {
		if part.Op != ir.Load && part.Op != ir.Elem {
			continue
		}
		if b := l.vars[part.Var].block; b != nil && b.Unsure {
			return true
		}
	}
	return false
}
