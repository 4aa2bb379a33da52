package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// frame is one copy of a function.
type frame struct {
	fn     *syntax.Func
	caller *frame
	result *place // nil if nothing uses it
	end    *point

	constants           map[*syntax.Object]value // the locals that have one value throughout this copy
	labels              map[*syntax.Stmt]*point
	onBreak, onContinue *point
}

func newFrame(caller *frame, fn *syntax.Func, end *point) *frame {
	return &frame{fn: fn, caller: caller, end: end, constants: map[*syntax.Object]value{}, labels: map[*syntax.Stmt]*point{}}
}

func (f *frame) root() *frame {
	for f.caller != nil {
		f = f.caller
	}
	return f
}

// label returns the point of a label or a case.
func (f *frame) label(s *syntax.Stmt) *point {
	if f.labels[s] == nil {
		f.labels[s] = new(point)
	}
	return f.labels[s]
}

// bind makes a local stand for its first value, if that is a constant and stays.
func (f *frame) bind(o *syntax.Object, v value) bool {
	if v.expr == nil || v.expr.Op != ir.Const || o.Written || o.Unsure || o.Type.Volatile {
		return false
	}
	f.constants[o] = v
	return true
}

// arguments evaluates from right to left, as gcc does on x86, so that a stream
// means the same to the compiled program.
func (l *lowerer) arguments(args []*syntax.Expr) []value {
	values := make([]value, len(args))
	operands := make([]func() value, len(args))
	for i, arg := range args {
		operands[len(args)-1-i] = func() value { values[i] = l.value(arg); return values[i] }
	}
	l.unsequenced(operands...)
	return values
}

// call emits a copy of the function, whose returns write to result.
func (l *lowerer) call(e *syntax.Expr, result *place) {
	f := newFrame(l.frame, e.Func, new(point))
	f.result = result
	for i, v := range l.arguments(e.Args) {
		if param := e.Func.Params[i]; !f.bind(param, v) {
			l.store(l.object(param), v)
		}
	}
	site := l.site
	l.frame = f
	l.stmt(e.Func.Body)
	l.site = e.Func.End
	l.returnNothing()
	l.frame, l.site, l.at = f.caller, site, f.end
}

// returnNothing leaves a function with no value, which is undefined if the caller uses one.
func (l *lowerer) returnNothing() {
	if f := l.frame; f.result != nil {
		never, made := l.noResult[f.fn]
		if !made {
			never = l.hiddenVar("the result of " + f.fn.Name)
			l.noResult[f.fn] = never
		}
		l.emit(ir.Node{Action: ir.Assert, Expr: ir.Variable(never)})
	}
	l.jump(l.frame.end)
}
