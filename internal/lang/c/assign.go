package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// evaluateInto stores e in a place that cannot move. Input and the result of a call go straight there.
// It returns the value, if that is a scalar that was not made in place.
func (l *lowerer) evaluateInto(p place, e *syntax.Expr) (v value) {
	switch {
	case e.Kind == syntax.Call:
		l.call(e, &p)
	case e.Kind == syntax.Input:
		l.nondet(e, func() { l.inputInto(p) })
	case isRead(e):
		v = l.value(e)
		l.storeRead(p, v)
	default:
		v = l.value(e)
		l.store(p, v)
	}
	return v
}

// isRead reports whether the value of e is one from the stream, perhaps converted.
func isRead(e *syntax.Expr) bool {
	return e.Kind == syntax.Input || e.Kind == syntax.Character || e.Kind == syntax.Convert && isRead(e.X)
}

func (l *lowerer) assign(e *syntax.Expr, used bool) value {
	var p place
	var v value
	if e.X.Kind == syntax.Variable && e.Type.Scalar() && (e.Y.Kind == syntax.Call || isRead(e.Y)) && !l.object(e.X.Object).mayChange() {
		p = l.place(e.X)
		l.evaluateInto(p, e.Y)
		return l.load(p)
	}
	first := len(l.steps)
	l.unsequenced(func() value { p = l.place(e.X); return whereIs(p) }, func() value { v = l.value(e.Y); return v })
	own := len(l.steps)
	v = l.stored(p, v, e, used)
	l.refuseSecondWrite(l.steps[first:own], l.steps[own:])
	return v
}

// stored stores v, and if the result is used returns the value that the place then has.
func (l *lowerer) stored(p place, v value, e *syntax.Expr, used bool) value {
	switch {
	case !used:
		l.store(p, v)
		return value{}
	case p.mayChange() || v.place != nil || p.block == nil:
		kept := l.scratch(e)
		l.store(kept, v)
		l.store(p, l.load(kept))
		return l.load(kept)
	}
	p = l.pinned(p)
	l.store(p, v)
	return l.load(p)
}

func (l *lowerer) update(e *syntax.Expr, used bool) value {
	if e.Type.Atomic {
		return l.atomicUpdate(e)
	}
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
	undoable := e.Type.Signed && e.Type.Bits == e.Via.Bits && !p.mayChange()
	if e.Postfix && used && !undoable {
		old = l.saved(old)
	}
	v := l.updated(e, old, y)
	first := len(l.steps)
	result := l.stored(p, v, e, used && (!e.Postfix || undoable))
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
		old.expr, old.risky = exact(undo, result, one).expr, result.risky
	}
	return old
}

// updated is the value that an Update stores.
func (l *lowerer) updated(e *syntax.Expr, old, y value) value {
	if e.Type.Kind == syntax.Pointer {
		return l.moved(old, y, e.Scale, true)
	}
	return l.convert(l.arithmetic(e.Op, e.Via, l.convert(old, e.Type, e.Via), y), e.Via, e.Type)
}
