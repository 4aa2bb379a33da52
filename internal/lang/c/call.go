package c

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// callChain is a chain of calls, with what the passes know of its copy of a function.
type callChain struct {
	callees map[callKey]*callChain
	blocks  map[*syntax.Object]*block
	extra   *syntax.Object // the arguments for the ellipsis
	reached bool           // it is a recursive call that is not ruled out
	tooLate bool           // the program was large by then
}

type callKey struct {
	call *syntax.Expr
	fn   *syntax.Func
}

func newCallChain() *callChain {
	return &callChain{callees: map[callKey]*callChain{}, blocks: map[*syntax.Object]*block{}}
}

// frame is one copy of a function in one pass.
type frame struct {
	*callChain
	callKey
	caller *frame
	depth  int    // how many of its callers are copies of the same function
	result *place // nil if nothing uses it
	end    *point

	// Of the locals that keep their first value, that value if it is a constant, or else its range.
	constants map[*syntax.Object]value
	spans     map[*syntax.Object]arith.Range

	labels              map[*syntax.Stmt]*point
	onBreak, onContinue *point
	masksAfter          []value // of the ATOMIC_BLOCKs under way
}

func newFrame(caller *frame, fn *syntax.Func, c *callChain, end *point) *frame {
	return &frame{
		callChain: c, callKey: callKey{fn: fn}, caller: caller, end: end,
		constants: map[*syntax.Object]value{}, spans: map[*syntax.Object]arith.Range{}, labels: map[*syntax.Stmt]*point{},
	}
}

// label returns the point of a label or a case.
func (f *frame) label(s *syntax.Stmt) *point {
	if f.labels[s] == nil {
		f.labels[s] = new(point)
	}
	return f.labels[s]
}

// bind notes the first value of a local if that stays, and reports whether it is a constant.
func (f *frame) bind(o *syntax.Object, v value) bool {
	if v.expr == nil || o.Written || o.Addressed || o.Unsure || o.Type.Volatile {
		return false
	}
	if v.expr.Op != ir.Const {
		f.spans[o] = v.span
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

// call emits a copy of each function that may be called, whose returns write to result.
func (l *lowerer) call(e *syntax.Expr, result *place) {
	if e.X.Kind == syntax.FuncAddress {
		l.invoke(e, e.X.Func, l.arguments(e.Args), result)
		return
	}
	args := l.arguments(append(e.Args[:len(e.Args):len(e.Args)], e.X))
	pointer, args := args[len(e.Args)], args[:len(e.Args)]
	if pointer.points.isOutside() {
		l.refuse(e.Pos, "this calls through a pointer to code that is not the program's", pointer.points.ifInput(""))
	}
	var callees []*block
	total := !pointer.points.has(invalid | numeric | foreign)
	for _, t := range pointer.points.targets {
		if t.fn != nil && accepts(t.fn, e) {
			callees = append(callees, t.block)
		} else {
			total = false
		}
	}
	if pointer = l.shareable(pointer); pointer.points.has(null) {
		l.require(fit(pointer, l.notNull(), ir.NullPointer))
	}
	if !total || len(callees) == 0 {
		callees = append(callees, nil)
	}
	l.cases(len(callees), func(i int) value { return exact(ir.Eq, pointer, count(callees[i].base)) }, func(i int) value {
		if callees[i] == nil {
			l.undefinedUnless(zero, ir.BadCall)
			l.anyResult(result)
		} else {
			l.invoke(e, callees[i].fn, args, result)
		}
		return value{}
	})
}

// accepts reports whether a function can be called with these arguments, as
// compilers allow: spare arguments do no harm, and nor do other pointer types.
func accepts(fn *syntax.Func, call *syntax.Expr) bool {
	alike := func(t, u *syntax.Type) bool {
		return t.Size == u.Size && (t.Kind == u.Kind || t.Scalar() && u.Scalar() && t.Kind != syntax.Float && u.Kind != syntax.Float)
	}
	for i, param := range fn.Params {
		if i >= len(call.Args) {
			return false
		}
		if t, u := param.Type, call.Args[i].Type; !alike(t, u) && (t.Kind != syntax.Integer || u.Kind != syntax.Integer) {
			return false
		}
	}
	return call.Type.Kind == syntax.Void || fn.Result.Kind == syntax.Void || alike(fn.Result, call.Type) ||
		fn.Result.Kind == syntax.Integer && call.Type.Kind == syntax.Integer
}

// anyResult keeps a result from lacking a value on a way that no run takes.
func (l *lowerer) anyResult(result *place) {
	if result != nil && result.typ.Scalar() {
		l.store(*result, zero)
	}
}

func (l *lowerer) invoke(e *syntax.Expr, fn *syntax.Func, args []value, result *place) {
	switch fn.Masking {
	case syntax.Masks:
		l.setMask(one)
	case syntax.Unmasks:
		defer l.setMask(zero)
	case syntax.KeepsMask:
	}
	if fn.Body == nil && !fn.Stub {
		l.unknownExternal(fn, e.Pos)
		if l.anyResult(result); fn.Result.Kind == syntax.Integer { // so that what depends on it is refused in the same message
			l.stubResult(fn, result)
		}
		return
	}
	if l.called[fn] = true; fn.Body == nil || l.replaced[fn] {
		l.stub(e, fn, args, result)
		return
	}
	key := callKey{e, fn}
	if l.frame.callees[key] == nil {
		l.frame.callees[key] = newCallChain()
	}
	f := newFrame(l.frame, fn, l.frame.callees[key], new(point))
	f.callKey, f.result = key, result
	if !l.mayEnter(f, e.Pos) {
		l.anyResult(result)
		return
	}
	defer l.countCopy(fn)()
	site := l.site
	l.frame = f
	l.report(fn.Refusals...)
	locals := fn.Params
	if l.readsExtra[fn] {
		locals = append(locals[:len(locals):len(locals)], f.extraObject())
	}
	l.begin(locals)
	l.scope(locals, func() {
		l.passArguments(e, args)
		l.stmt(fn.Body)
	})
	l.setSite(fn.End)
	l.returnNothing()
	l.frame, l.site, l.at = f.caller, site, f.end
}

// passArguments gives the arguments to the parameters of the current frame.
func (l *lowerer) passArguments(e *syntax.Expr, args []value) {
	f, offset := l.frame, 0
	if l.readsExtra[f.fn] {
		l.initialise(l.object(f.extra), nil)
	}
	for i, v := range args {
		switch t := e.Args[i].Type; {
		case i < len(f.fn.Params):
			if v = l.convert(v, t, f.fn.Params[i].Type); !f.bind(f.fn.Params[i], v) {
				l.store(l.object(f.fn.Params[i]), v)
			}
		case !l.readsExtra[f.fn]:
			l.discard(v)
		case t.Scalar():
			l.store(l.object(f.extra).part(position{start: offset}, slotType), reinterpret(v, t, slotType))
			offset += slotType.Width()
		default:
			l.store(l.object(f.extra).part(position{start: offset}, t), v)
			offset += slots(t) * slotType.Width()
		}
	}
}

// slotType is what stdarg.h takes the extra arguments to be an array of.
var slotType = syntax.Unsigned(64)

func slots(t *syntax.Type) int { return (t.Size + slotType.Size - 1) / slotType.Size }

func (f *frame) extraObject() *syntax.Object {
	if f.extra == nil {
		n := 0
		for _, arg := range f.call.Args[len(f.fn.Params):] {
			n += slots(arg.Type)
		}
		f.extra = &syntax.Object{Type: syntax.ArrayOf(slotType, max(n, 1)), Align: slotType.Size, Addressed: true}
	}
	return f.extra
}

// extraArguments is the pointer that va_start gives.
func (l *lowerer) extraArguments() value {
	f := l.frame
	if f.caller == nil {
		l.refuse(l.site.Pos, "the entry function reads extra arguments", "call it from a main of your own")
		return zero
	}
	if !l.readsExtra[f.fn] {
		l.readsExtra[f.fn], l.again = true, true
	}
	v := l.addressOf(l.block(f.extraObject()))
	v.points.targets[0].thing = 0
	return v
}

// returnNothing leaves a function with no value, which is undefined if the caller uses one.
func (l *lowerer) returnNothing() {
	l.leaveAtomicBlocks()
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
