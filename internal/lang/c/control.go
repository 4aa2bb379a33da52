package c

import (
	"github.com/sempath/sempath/internal/ir"
)

// The control flow that the lowering adds has no labels.

// arm lowers something between two points.
func (l *lowerer) arm(from, to *point, lower func()) {
	l.at = from
	lower()
	l.jump(to)
}

// when lowers something that happens only if a condition holds.
func (l *lowerer) when(condition value, lower func()) {
	if c, ok := condition.constant(); ok {
		if !c.IsZero() {
			lower()
		}
		return
	}
	yes, end := new(point), new(point)
	l.branch(condition.expr, edge{to: yes}, edge{to: end})
	l.arm(yes, end, lower)
	l.at = end
}

// require evaluates a Fit whose range has no 0. As an assertion, no engine can take it for dead code.
func (l *lowerer) require(v value) {
	if v.expr.Op == ir.Fit {
		l.emit(ir.Node{Action: ir.Assert, Expr: v.expr})
	}
}

// undefinedUnless ends the run if a condition is false. What follows keeps its labels even if it always is.
func (l *lowerer) undefinedUnless(condition value, cause ir.Cause) {
	l.when(not(condition), func() { l.require(fit(zero, one.span, cause)) })
}

// cases lowers the first of n things whose guard holds, or else the last, and
// returns its value. If none has a side effect, that is one expression.
func (l *lowerer) cases(n int, guard func(i int) value, lower func(i int) value) value {
	type arm struct {
		guard, value value
		from, to     *point
	}
	var arms []arm
	start, pure := l.at, true
	for i := range n {
		a := arm{guard: one, from: new(point)}
		if i < n-1 {
			a.guard = guard(i)
		}
		if a.guard.is(zero) {
			continue
		}
		if a.guard.is(one) && len(arms) == 0 {
			return lower(i)
		}
		l.at = a.from
		a.value, a.to = lower(i), l.at
		if arms, pure = append(arms, a), pure && a.to == a.from && a.value.expr != nil; a.guard.is(one) {
			break
		}
	}
	l.at = start
	result := arms[len(arms)-1].value
	for i := len(arms) - 2; i >= 0 && result.expr != nil; i-- {
		result = choose(arms[i].guard, arms[i].value, result)
	}
	if pure {
		return result
	}
	if result.expr != nil {
		result.expr, result.risky = ir.Variable(l.temporary()), false
	}
	end := new(point)
	for i, a := range arms {
		rest := new(point)
		if i < len(arms)-1 {
			l.branch(a.guard.expr, edge{to: a.from}, edge{to: rest})
		} else {
			l.jump(a.from)
		}
		l.arm(a.to, end, func() {
			if result.expr != nil {
				l.write(result.expr, a.value.expr)
			}
		})
		l.at = rest
	}
	l.at = end
	return result
}

// repeat emits a loop that counts from 0 to below n, which it must not change.
func (l *lowerer) repeat(n value, body func(i value)) {
	i := value{expr: ir.Variable(l.temporary()), span: n.span}
	i.span.Lo = zero.span.Lo
	l.write(i.expr, zero.expr)
	head, round, end := new(point), new(point), new(point)
	l.flowInto(head)
	l.branch(exact(ir.Lt, i, n).expr, edge{to: round}, edge{to: end})
	l.arm(round, head, func() {
		body(i)
		l.write(i.expr, plus(i, 1).expr)
	})
	l.at = end
}

// upTo is repeat for an n of at most most, with a copy of the body for each round if they are few.
func (l *lowerer) upTo(n value, most, few int, body func(i value)) {
	if most > few {
		n.span = narrowed(n.span, between(0, most))
		l.repeat(n, body)
		return
	}
	end := new(point)
	for i := range most {
		l.when(exact(ir.Le, n, count(i)), func() { l.jump(end) })
		inUse := l.inUse
		body(count(i))
		l.inUse = inUse
	}
	l.flowInto(end)
}
