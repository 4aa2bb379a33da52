package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// value emits the side effects of an expression and returns the rest. That
// must be used before anything that C sequences after the expression.
func (l *lowerer) value(e *syntax.Expr) value {
	if l.operators++; l.operators > maxOperators {
		l.tooLarge(maxOperators, "operator")
	}
	if e.Type.Kind == syntax.Void {
		l.effects(e)
		return value{}
	}
	switch e.Kind {
	case syntax.Constant:
		return number(e.Value)
	case syntax.Variable:
		return l.variable(e.Object)
	case syntax.Member, syntax.Index, syntax.Literal, syntax.Deref:
		return l.load(l.place(e))
	case syntax.Address:
		return l.address(e.X)
	case syntax.Decay:
		return l.decay(e.X)
	case syntax.FuncAddress:
		return l.addressOf(l.functionBlock(e.Func))
	case syntax.Offset:
		pointer, n := l.pair(e.X, e.Y)
		return l.moved(pointer, n, e.Scale, false)
	case syntax.Distance:
		x, y := l.pair(e.X, e.Y)
		v := exact(ir.Div, exact(ir.Sub, x, y), count(e.Scale))
		v.span = narrowed(v.span, e.Type.Range())
		return v.pointing(pointsTo{})
	case syntax.Convert:
		return l.convert(l.value(e.X), e.X.Type, e.Type)
	case syntax.Not:
		return not(l.noteNullTest(l.value(e.X)))
	case syntax.Negate:
		if e.Type.Kind == syntax.Float {
			return floatNegation(l.value(e.X), e.Type)
		}
		return l.arithmetic(ir.Sub, e.Type, zero, l.value(e.X))
	case syntax.Complement:
		return exact(ir.Sub, wrap(minusOne, e.Type.Range()), l.value(e.X))
	case syntax.Binary:
		x, y := l.pair(e.X, e.Y)
		return l.arithmetic(e.Op, e.X.Type, x, y)
	case syntax.Statements:
		var v value
		l.compound(e.Body, func() { v = l.value(e.X) })
		return v
	case syntax.Intrinsic:
		return l.intrinsic(e)
	case syntax.Logical:
		return l.logicalValue(e)
	case syntax.Conditional:
		return l.conditional(e)
	case syntax.Sequence:
		l.effects(e.X)
		return l.value(e.Y)
	case syntax.Assign:
		return l.assign(e, true)
	case syntax.Update:
		return l.update(e, true)
	case syntax.Character:
		return l.getchar()
	case syntax.Scan:
		return l.scan(e)
	case syntax.Input, syntax.Call:
		if e.Kind == syntax.Input && e.Type.Scalar() {
			var v value
			l.nondet(e, func() { v = l.input(e.Type) })
			return v
		}
		p := l.scratch(e)
		l.evaluateInto(p, e)
		return l.load(p)
	case syntax.Output, syntax.Assume, syntax.Assert, syntax.Fault, syntax.Exit:
	}
	panic("c: an expression of this kind has no value")
}

func (l *lowerer) variable(o *syntax.Object) value {
	if v, bound := l.frame.constants[o]; bound {
		return v
	}
	v := l.load(l.object(o))
	if r, known := l.frame.spans[o]; known && v.expr.Op != ir.Const {
		v.span = narrowed(v.span, r)
	}
	return v
}

// pair evaluates two operands whose order is open.
func (l *lowerer) pair(left, right *syntax.Expr) (x, y value) {
	l.unsequenced(func() value { x = l.value(left); return x }, func() value { y = l.value(right); return y })
	return x, y
}

// effects evaluates an expression whose value is not used.
func (l *lowerer) effects(e *syntax.Expr) {
	//exhaustive:ignore any other expression is evaluated for its value
	switch e.Kind {
	case syntax.Convert:
		l.effects(e.X)
	case syntax.Sequence:
		l.effects(e.X)
		l.effects(e.Y)
	case syntax.Conditional:
		yes, no, end := new(point), new(point), new(point)
		l.decide(e.X, edge{to: yes}, edge{to: no})
		l.arm(yes, end, func() { l.effects(e.Y) })
		l.arm(no, end, func() { l.effects(e.Z) })
		l.at = end
	case syntax.Assign:
		l.assign(e, false)
	case syntax.Update:
		l.update(e, false)
	case syntax.Call:
		l.call(e, nil)
	case syntax.Statements:
		l.compound(e.Body, func() { l.effects(e.X) })
	case syntax.Scan:
		l.scanRegardless(e)
	case syntax.Output:
		for i, v := range l.arguments(e.Args) {
			if v.expr != nil {
				l.emit(ir.Node{Action: ir.Print, Expr: toEvent(v, e.Args[i].Type)})
			}
		}
	case syntax.Assume:
		holds := new(point)
		l.decide(e.X, edge{to: holds}, edge{to: l.exit})
		l.at = holds
	case syntax.Assert:
		l.assert(e)
	case syntax.Fault:
		l.fault(e.Site)
	case syntax.Exit:
		l.sign()
		l.jump(l.exit)
	default:
		l.discard(l.value(e))
	}
}

// assert keeps a condition that may be undefined out of the step that has the label of the fault.
func (l *lowerer) assert(e *syntax.Expr) {
	holds, fails := edge{to: new(point)}, edge{to: new(point)}
	condition := l.test(e.X, holds, fails)
	if !condition.risky && !holds.to.reached && !fails.to.reached {
		l.emit(ir.Node{Action: ir.Assert, Expr: condition.expr}).fault = mark{e.Site, lts.Fault}
		return
	}
	l.branch(condition.expr, holds, fails)
	l.at = fails.to
	l.fault(e.Site)
	l.at = holds.to
}

func (l *lowerer) fault(site *syntax.Site) {
	s := l.emit(ir.Node{Action: ir.Assert, Expr: zero.expr})
	s.site, s.fault = site, mark{site, lts.Fault}
	l.jump(l.exit)
}

// decide leaves by yes if e is not 0, and otherwise by no.
func (l *lowerer) decide(e *syntax.Expr, yes, no edge) { l.branch(l.test(e, yes, no).expr, yes, no) }

// test lowers a condition up to its last side effect, leaving by yes or no
// wherever it is settled before that, and returns what remains to be tested.
func (l *lowerer) test(e *syntax.Expr, yes, no edge) value {
	if e.Kind == syntax.Not {
		return not(l.test(e.X, no, yes))
	}
	if e.Kind != syntax.Logical {
		return l.noteNullTest(l.value(e))
	}
	right := new(point)
	leftYes, leftNo := edge{to: right}, no
	if e.Op == ir.Or {
		leftYes, leftNo = yes, edge{to: right}
	}
	x, afterLeft := l.test(e.X, leftYes, leftNo), l.at
	l.at = right
	y, afterRight := l.test(e.Y, yes, no), l.at
	l.at = afterLeft
	if afterRight == right && !right.reached {
		return logical(e.Op, x, y)
	}
	l.branch(x.expr, leftYes, leftNo)
	l.at = afterRight
	return y
}

func (l *lowerer) logicalValue(e *syntax.Expr) value {
	yes, no, end := edge{to: new(point)}, edge{to: new(point)}, new(point)
	rest := l.test(e, yes, no)
	if !yes.to.reached && !no.to.reached {
		return truth(rest).pointing(pointsTo{})
	}
	l.branch(rest.expr, yes, no)
	result := ir.Variable(l.temporary())
	l.arm(yes.to, end, func() { l.write(result, one.expr) })
	l.arm(no.to, end, func() { l.write(result, zero.expr) })
	l.at = end
	return value{expr: result, span: truths}
}

func (l *lowerer) conditional(e *syntax.Expr) value {
	yes, no, end := new(point), new(point), new(point)
	condition, afterCondition := l.test(e.X, edge{to: yes}, edge{to: no}), l.at
	l.at = yes
	y, afterYes := l.value(e.Y), l.at
	l.at = no
	z, afterNo := l.value(e.Z), l.at
	l.at = afterCondition
	if afterYes == yes && afterNo == no && !yes.reached && !no.reached && e.Type.Scalar() {
		return choose(condition, y, z)
	}
	l.branch(condition.expr, edge{to: yes}, edge{to: no})
	result := l.scratch(e)
	l.arm(afterYes, end, func() { l.store(result, y) })
	l.arm(afterNo, end, func() { l.store(result, z) })
	l.at = end
	return l.load(result)
}
