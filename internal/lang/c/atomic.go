package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// atomically reads a place and changes it, with no interrupt in between. It returns what was read.
func (l *lowerer) atomically(p place, change func(old value)) value {
	l.mayBeInterrupted("before an atomic operation")
	l.indivisible = true
	old := l.saved(l.load(p))
	change(old)
	l.indivisible = false
	l.mayBeInterrupted("after an atomic operation")
	return old
}

// atomicOperands evaluates the two sides of an Assign or an Update.
func (l *lowerer) atomicOperands(e *syntax.Expr) (p place, y value) {
	l.unsequenced(func() value { p = l.place(e.X); return whereIs(p) }, func() value { y = l.value(e.Y); return y })
	return l.pinned(p), l.saved(y)
}

// atomicUpdate is an Update or an Assign in one step. Signed sums wrap.
func (l *lowerer) atomicUpdate(e *syntax.Expr) value {
	p, v := l.atomicOperands(e)
	old := l.atomically(p, func(old value) {
		switch {
		case e.Kind == syntax.Assign:
		case e.Type.Signed && e.Via.Kind == syntax.Integer && (e.Op == ir.Add || e.Op == ir.Sub):
			v = wrap(exact(e.Op, old, v), l.span(e.Type))
		default:
			v = l.updated(e, old, v)
		}
		v = l.saved(v)
		l.store(p, v)
	})
	if e.Postfix {
		return old
	}
	return v
}

// compareExchange makes an Assign if its place holds what is expected, and otherwise corrects the expectation.
func (l *lowerer) compareExchange(assign, expected *syntax.Expr) value {
	p, desired := l.atomicOperands(assign)
	at := l.pinned(l.place(expected))
	wanted := l.saved(l.load(at))
	old := l.atomically(p, func(old value) {
		l.when(exact(ir.Eq, old, wanted), func() { l.store(p, desired) })
	})
	l.when(exact(ir.Ne, old, wanted), func() { l.store(at, old) })
	return exact(ir.Eq, old, wanted)
}
