package c

import (
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// characters is what getchar can return: a byte, or EOF.
var characters = arith.Between(arith.Of(-1), arith.Of(255))

func (l *lowerer) getchar() (v value) {
	l.through(portOf(fromGetchar), func() { v = l.read(characters) })
	l.steps[len(l.steps)-1].AtEOF = ir.EOFIsLeast
	return v
}

// scanTargets takes all the addresses before anything is read, as scanf does.
func (l *lowerer) scanTargets(e *syntax.Expr) []place {
	places := make([]place, len(e.Args))
	operands := make([]func() value, len(e.Args))
	for i, target := range e.Args {
		operands[len(places)-1-i] = func() value { places[i] = l.place(target); return whereIs(places[i]) }
	}
	l.unsequenced(operands...)
	for i, p := range places {
		places[i] = l.pinned(p)
	}
	return places
}

// scan lowers a scanf whose result is used. Each conversion may meet the end
// of the input, or text that does not fit, and then the call returns.
func (l *lowerer) scan(e *syntax.Expr) value {
	places, end := l.scanTargets(e), new(point)
	result := value{expr: ir.Variable(l.temporary()), span: between(-1, len(places))}
	for i, p := range places {
		values := l.events(p.typ)
		if !values.Bounded { // --ints unbounded leaves no room for the two failures, and no file holds more than this
			values = p.typ.Range()
		}
		least := number(values.Lo)
		format, atEOF, failures := &e.Conversions[i], ir.EOFOrBad, arith.Of(2)
		if format.Verb == 'c' && strings.Trim(format.Before, spaces) == "" { // any text fits
			atEOF, failures = ir.EOFIsLeast, arith.Of(1)
		}
		var v value
		l.through(port{source: fromScanf, typ: p.typ, conversion: format}, func() { v = l.read(arith.Between(values.Lo.Sub(failures), values.Hi)) })
		l.steps[len(l.steps)-1].AtEOF = atEOF
		l.when(exact(ir.Lt, v, least), func() {
			returned := count(i)
			if i == 0 {
				returned = choose(exact(ir.Eq, v, plus(least, -1)), minusOne, zero)
			}
			l.write(result.expr, returned.expr)
			l.jump(end)
		})
		v.span = values
		l.store(p, fromEvent(v, p.typ))
	}
	l.write(result.expr, count(len(places)).expr)
	l.flowInto(end)
	return result
}

// scanRegardless lowers a scanf whose result is not used. A failure leaves the
// variable as it is, which some input does too, so the engines need not try one.
func (l *lowerer) scanRegardless(e *syntax.Expr) {
	for i, p := range l.scanTargets(e) {
		var old value
		known := len(l.trial(func() { old = l.load(p) })) == 0 && p.typ.Kind == syntax.Integer && old.expr.Op == ir.Elem && !l.mayReadUnset(old.expr)
		if known { // the temporary that is read stands in for the element
			l.emit(ir.Node{Action: ir.Assign, Var: l.temporary(), Expr: old.expr}).unseen = true
			l.inUse--
		}
		first := len(l.steps)
		l.through(port{source: fromScanf, conversion: &e.Conversions[i]}, func() { l.inputInto(p) })
		if read := l.steps[first]; read.Action == ir.Read && (known || l.vars[read.Var].block != nil) {
			read.AtEOF = ir.EOFKeeps
		}
	}
}
