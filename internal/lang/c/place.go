package c

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// place is an object, or a part of one.
type place struct {
	*storage
	typ      *syntax.Type
	column   int   // the first that it spans
	row      value // which of the rows it is, counting through every array around it
	rows     int
	volatile bool
}

func whole(s *storage, t *syntax.Type) place {
	return place{storage: s, typ: t, row: zero, rows: 1, volatile: t.Volatile}
}

func below(n int) arith.Range { return arith.Between(arith.Int{}, arith.Of(int64(n)-1)) }

func (p place) member(f *syntax.Field) place {
	p.typ, p.column, p.volatile = f.Type, p.column+f.Column, p.volatile || f.Type.Volatile
	return p
}

func (p place) element(index value) place {
	length := p.typ.Len
	// The outermost index needs no check of its own, as the row has one when it is used.
	if p.rows > 1 || !p.row.is(zero) {
		index = fit(index, below(length), ir.BadIndex)
	}
	p.row = exact(ir.Add, exact(ir.Mul, p.row, count(length)), index)
	p.typ, p.rows, p.volatile = p.typ.Elem, p.rows*length, p.volatile || p.typ.Elem.Volatile
	return p
}

// cells lists the integers of a place in the order of memory.
func cells(p place) []place { return appendCells(make([]place, 0, p.typ.Cells), p) }

func appendCells(list []place, p place) []place {
	if p.typ.Kind == syntax.Integer {
		return append(list, p)
	}
	for i := range p.typ.Len {
		list = appendCells(list, p.element(count(i)))
	}
	for _, f := range p.typ.Fields {
		list = appendCells(list, p.member(f))
	}
	return list
}

func (p place) inBounds() bool { return p.row.within(below(p.rows)) }

// reference is the Load or Elem of an integer that has a variable.
func (p place) reference() *ir.Expr {
	c := p.columns[p.column]
	if row, ok := p.row.constant(); ok && p.inBounds() {
		i, _ := row.Int64()
		return ir.Variable(c.first + ir.VarID(i))
	}
	return &ir.Expr{Op: ir.Elem, Var: c.first, Len: int32(c.len), X: p.row.expr}
}

// pinned returns p with a row that no later write can change.
func (l *lowerer) pinned(p place) place {
	p.row = l.saved(p.row)
	return p
}

// saved evaluates v now.
func (l *lowerer) saved(v value) value {
	if _, ok := v.constant(); ok {
		return v
	}
	t := l.temporary()
	l.emit(ir.Node{Action: ir.Assign, Var: t, Expr: v.expr})
	return value{expr: ir.Variable(t), span: v.span}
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
		l.store(l.scratch(v.place.typ), v)
	case v.place != nil:
		l.checkRow(*v.place)
	case v.risky:
		l.saved(v)
	case v.expr != nil && l.mayReadUnset(v.expr):
		l.emit(ir.Node{Expr: v.expr}).phantom = true
	}
}

func (l *lowerer) mayReadUnset(e *ir.Expr) bool {
	for part := range e.All() {
		if (part.Op == ir.Load || part.Op == ir.Elem) && l.vars[part.Var].unsure {
			return true
		}
	}
	return false
}

func (l *lowerer) checkRow(p place) { l.discard(fit(p.row, below(p.rows), ir.BadIndex)) }

// load returns what a place holds. Only a volatile integer is read here and now.
func (l *lowerer) load(p place) value {
	switch {
	case p.typ.Kind != syntax.Integer:
		return value{place: &p}
	case p.volatile:
		l.checkRow(p)
		return l.read(l.span(p.typ), nil)
	case p.constant != nil:
		return number(p.constant[0])
	}
	e := p.reference()
	if p.frozen && e.Op == ir.Load {
		return number(l.program.Vars[e.Var].Initial)
	}
	return value{expr: e, span: l.span(p.typ), risky: p.row.risky || !p.inBounds()}
}

// read takes the next value of the stream, into a variable if one is given.
func (l *lowerer) read(r arith.Range, into *ir.Expr) value {
	if into == nil {
		into = ir.Variable(l.temporary())
	}
	l.emit(ir.Node{Action: ir.Read, Var: into.Var, Range: r})
	return value{expr: into, span: r}
}

// store writes a value of the place's type. What is written to a volatile is
// never read back, so it is not kept.
func (l *lowerer) store(p place, v value) {
	switch {
	case v.place != nil:
		from := cells(l.pinned(*v.place))
		for i, cell := range cells(l.pinned(p)) {
			l.store(cell, l.load(from[i]))
		}
	case p.volatile:
		l.checkRow(p)
		l.discard(v)
	default:
		l.write(p.reference(), v.expr)
	}
}

// write assigns to a Load or an Elem.
func (l *lowerer) write(to, e *ir.Expr) {
	if to.Op == ir.Load {
		l.emit(ir.Node{Action: ir.Assign, Var: to.Var, Expr: e})
	} else {
		l.emit(ir.Node{Action: ir.Store, Var: to.Var, Len: to.Len, Index: to.X, Expr: e})
	}
}

// place emits the side effects of an expression that names an object, or whose value is a struct.
func (l *lowerer) place(e *syntax.Expr) place {
	switch e.Kind {
	case syntax.Variable:
		return l.object(e.Object)
	case syntax.Member:
		return l.place(e.X).member(e.Field)
	case syntax.Index:
		var array place
		var index value
		l.unsequenced(
			func() value { array = l.place(e.X); return array.row },
			func() value { index = l.value(e.Y); return index },
		)
		return array.element(index)
	case syntax.Literal:
		p := l.scratch(e.Type)
		l.initialise(p, e.Init)
		return p
	default:
		return *l.value(e).place
	}
}

// initialise gives every integer of a place its first value.
func (l *lowerer) initialise(p place, inits []syntax.Init) {
	if p.typ.Kind == syntax.Integer && len(inits) == 1 {
		l.evaluateInto(p, inits[0].Value)
		return
	}
	all, given := cells(p), make([]bool, p.typ.Cells)
	items := make([]func() value, len(inits))
	values := make([]value, len(inits))
	for i, init := range inits {
		items[i] = func() value { values[i] = l.value(init.Value); return values[i] }
	}
	l.unsequenced(items...)
	for i, init := range inits {
		if values[i].place == nil {
			l.store(all[init.Cell], values[i])
			given[init.Cell] = true
			continue
		}
		for j, from := range cells(l.pinned(*values[i].place)) {
			l.store(all[init.Cell+j], l.load(from))
			given[init.Cell+j] = true
		}
	}
	for i, cell := range all {
		if !given[i] {
			l.store(cell, zero)
		}
	}
}
