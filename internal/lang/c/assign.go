package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// evaluateInto stores e in a place whose row is constant. Input and the result
// of a call go straight there.
func (l *lowerer) evaluateInto(p place, e *syntax.Expr) {
	direct := e.Type.Kind == syntax.Integer && !p.volatile
	switch {
	case e.Kind == syntax.Call:
		l.call(e, &p)
	case e.Kind == syntax.Input && direct:
		l.read(l.span(e.Type), p.reference())
	case e.Kind == syntax.Input:
		for _, cell := range cells(p) {
			l.store(cell, l.read(l.span(cell.typ), nil))
		}
	case e.Kind == syntax.Character && direct:
		l.read(characters, p.reference())
	case e.Kind == syntax.Convert && e.X.Kind == syntax.Input && direct && (value{span: l.span(e.X.Type)}).within(l.span(e.Type)):
		l.read(l.span(e.X.Type), p.reference())
	default:
		l.store(p, l.value(e))
	}
}

// yieldsInPlace reports whether evaluateInto saves a temporary for e.
func yieldsInPlace(e *syntax.Expr) bool {
	return e.Kind == syntax.Call || e.Kind == syntax.Input || e.Kind == syntax.Character ||
		e.Kind == syntax.Convert && e.X.Kind == syntax.Input
}

func (l *lowerer) assign(e *syntax.Expr, used bool) value {
	var p place
	var v value
	if e.X.Kind == syntax.Variable && e.Type.Kind == syntax.Integer && !e.Type.Volatile && yieldsInPlace(e.Y) {
		p = l.place(e.X)
		l.evaluateInto(p, e.Y)
		return l.load(p)
	}
	first := len(l.steps)
	l.unsequenced(func() value { p = l.place(e.X); return p.row }, func() value { v = l.value(e.Y); return v })
	l.refuseSecondWrite(p, l.steps[first:])
	return l.stored(p, v, used)
}

// stored stores v, and if the result is used returns the value that the place then has.
func (l *lowerer) stored(p place, v value, used bool) value {
	switch {
	case !used:
		l.store(p, v)
		return value{}
	case p.volatile || v.place != nil:
		kept := l.scratch(p.typ)
		l.store(kept, v)
		l.store(p, l.load(kept))
		return l.load(kept)
	}
	p = l.pinned(p)
	l.store(p, v)
	return l.load(p)
}

func (l *lowerer) update(e *syntax.Expr, used bool) value {
	var p place
	var old, y value
	l.unsequenced(
		func() value {
			if p = l.place(e.X); used {
				p = l.pinned(p)
			}
			old = l.load(p)
			return old
		},
		func() value { y = l.value(e.Y); return y },
	)
	// Where nothing wraps, the old value is the new one with the step undone.
	undoable := e.Type.Signed && e.Type.Bits == e.Via.Bits && !p.volatile
	if e.Postfix && used && !undoable {
		old = l.saved(old)
	}
	first := len(l.steps)
	result := l.stored(p, l.convert(l.arithmetic(e.Op, e.Via, l.convert(old, e.Via), y), e.Type), used)
	for _, s := range l.steps[first:] {
		s.updates = true
	}
	if !e.Postfix || !used {
		return result
	}
	if undoable {
		undo := ir.Add
		if e.Op == ir.Add {
			undo = ir.Sub
		}
		old.expr = exact(undo, result, one).expr
	}
	return old
}

// scan takes all its addresses before it reads anything, as scanf does.
func (l *lowerer) scan(targets []*syntax.Expr) {
	places := make([]place, len(targets))
	operands := make([]func() value, len(targets))
	for i, target := range targets {
		operands[len(targets)-1-i] = func() value { places[i] = l.place(target); return places[i].row }
	}
	l.unsequenced(operands...)
	for i, p := range places {
		places[i] = l.pinned(p)
	}
	for _, p := range places {
		if !p.volatile && p.reference().Op == ir.Load {
			l.read(l.span(p.typ), p.reference())
		} else {
			l.store(p, l.read(l.span(p.typ), nil))
		}
	}
}
