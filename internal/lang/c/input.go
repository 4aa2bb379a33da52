package c

import (
	"math"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// read takes the next value of the stream. Every Read is emitted here.
func (l *lowerer) read(r arith.Range) value {
	t := l.temporary()
	l.emit(ir.Node{Action: ir.Read, Var: t, Range: r}).port = new(l.port)
	return value{expr: ir.Variable(t), span: r}
}

// events returns what a test may give for a scalar. A pointer is 0 for null, or 1 for an address outside the program.
func (l *lowerer) events(t *syntax.Type) arith.Range {
	//exhaustive:ignore an integer is itself
	switch t.Kind {
	case syntax.Pointer:
		return truths
	case syntax.Float:
		return ir.FloatEvents
	}
	return l.span(t)
}

func fromEvent(v value, t *syntax.Type) value {
	//exhaustive:ignore an integer is itself
	switch t.Kind {
	case syntax.Pointer:
		return v.pointing(pointsTo{others: null | numeric})
	case syntax.Float:
		return floatValue(widthOf(t).FromEvent(v.expr), t.Range(), v)
	}
	return v
}

// input takes a scalar from the stream.
func (l *lowerer) input(t *syntax.Type) value {
	l.port.typ = t
	return fromEvent(l.read(l.events(t)), t)
}

// storeRead stores a value. If that was just read for no other use, the Read itself writes the variable.
func (l *lowerer) storeRead(p place, v value) {
	n := len(l.steps)
	fresh := n > 0 && l.steps[n-1].next.to == l.at && l.steps[n-1].Action == ir.Read &&
		v.expr.Op == ir.Load && v.expr.Var == l.steps[n-1].Var && l.inUse > 0 && v.expr.Var == l.temps[l.inUse-1]
	if l.store(p, v); fresh && len(l.steps) == n+1 && l.steps[n].Action == ir.Assign && l.steps[n].Expr == v.expr {
		read := l.steps[n-1]
		read.Var, read.next.to.step, l.at, l.steps = l.steps[n].Var, nil, read.next.to, l.steps[:n]
		l.inUse--
	}
}

// inputInto gives each cell of a place a value from the stream.
func (l *lowerer) inputInto(p place) {
	s := l.layouts.of(p.typ, false)
	l.eachCell(s, 0, s.bits, maxUnrolled, func(at position, cell *layout) {
		if !cell.padding {
			l.inputAt(p, at, cell.cell)
		}
	})
}

// stub takes as input what each pointer to something not const leads to, and then the result.
func (l *lowerer) stub(e *syntax.Expr, fn *syntax.Func, args []value, result *place) {
	if l.addStub(fn); fn.Masking == syntax.KeepsMask {
		l.stubbed[fn.Name] = true
	}
	var outputs []port
	for i, v := range slices.Backward(args) {
		t := e.Args[i].Type
		if i < len(fn.Params) {
			t = fn.Params[i].Type
		}
		if l.escapeToStub(fn, t, v, args[i+1:]); t.Kind == syntax.Pointer && !t.ToConst && len(v.points.targets) > 0 {
			outputs = append(outputs, port{source: fromStub, fn: fn, place: i + 1, base: l.saved(v)})
		} else {
			l.discard(v)
		}
		for _, b := range v.points.blocks() {
			if b.fn != nil && b.fn.Body != nil {
				l.callbacks[b.fn] = syntax.Refusal{
					Pos: e.Pos, Cause: "the stub " + fn.Name + " is given " + b.Name + ", which nothing calls",
					Advice: "call " + b.Name + " where it may run, as in the main loop, or name it with --interrupt",
				}
			}
		}
	}
	for _, output := range slices.Backward(outputs) {
		l.through(output, func() { l.inputThrough(output.base) })
	}
	l.through(port{source: fromStub, fn: fn}, func() { l.stubResult(fn, result) })
	if fn.Result.Kind == syntax.Void && takesInput(fn) {
		l.emit(ir.Node{}).port = &port{source: fromReturn, fn: fn}
	}
}

// takesInput reports whether a call of a stub can.
func takesInput(fn *syntax.Func) bool {
	return fn.Result.Kind != syntax.Void || slices.ContainsFunc(fn.Params, func(p *syntax.Object) bool { return p.Type.Kind == syntax.Pointer && !p.Type.ToConst })
}

func (l *lowerer) stubResult(fn *syntax.Func, result *place) {
	switch {
	case fn.Result.Kind == syntax.Void:
		l.anyResult(result)
	case result == nil && fn.Result.Scalar():
		l.input(fn.Result)
	case result == nil:
		l.inputInto(l.scratch(&syntax.Expr{Type: fn.Result}))
	case fn.Result.Scalar():
		l.storeRead(*result, l.convert(l.input(fn.Result), fn.Result, result.typ))
	default:
		l.inputInto(*result)
	}
}

// inputThrough gives new values to what had its address taken, or to the rest of the array.
func (l *lowerer) inputThrough(pointer value) {
	targets := slices.DeleteFunc(slices.Clone(pointer.points.targets), func(t target) bool {
		return !t.isAlive() || t.isReadOnly() || t.at < 0 || t.at >= t.room()
	})
	only := func(t target, v value) place { return l.bytesAt(l.folded(v.pointing(pointsTo{targets: []target{t}}))) }
	guard := func(i int) value {
		t := targets[i]
		if t.isExact() {
			return exact(ir.Eq, pointer, count(t.address()))
		}
		return l.within(t, only(t, pointer), true).isTaken()
	}
	l.cases(len(targets)+1, guard, func(i int) value {
		if i == len(targets) {
			return value{}
		}
		t := targets[i]
		size := t.room() - t.at
		switch {
		case t.thing != 0:
			l.inputBytes(only(t, pointer), t, min(t.thing, size))
		case t.step == 0 && t.Length == nil:
			l.inputBytes(only(t, pointer), t, size)
		default:
			t = t.shifted(0, gcd(size, t.unit()))
			next := value{expr: ir.Variable(l.temporary()), span: l.pointers}
			l.write(next.expr, pointer.expr)
			head := new(point)
			l.flowInto(head)
			l.when(l.within(t, only(t, next), true).isTaken(), func() {
				l.inputBytes(only(t, next), t, t.step)
				l.write(next.expr, plus(next, t.step).expr)
				l.jump(head)
			})
		}
		return value{}
	})
}

func (at location) isTaken() value { return logical(ir.And, at.guard, at.valid) }

// unit is the size of an element of a variable-length array, and otherwise 0.
func (t target) unit() int {
	if t.Length == nil {
		return 0
	}
	return t.typ.Elem.Size
}

// inputBytes leaves alone a member that the program makes point to something of its own.
func (l *lowerer) inputBytes(p place, t target, size int) {
	first := 8 * (t.origin + t.at)
	l.eachCell(l.layoutOf(t.block), first, first+8*size, maxUnrolled, func(at position, cell *layout) {
		part := p.part(at, cell.cell)
		switch {
		case cell.padding, l.isInput(t.block, columnType{layout: cell}):
		case cell.cell.Kind == syntax.Pointer && cell.bits < 8*size && l.mayPointInside(part):
		default:
			l.inputAt(p, at, cell.cell)
		}
	})
}

func (l *lowerer) mayPointInside(p place) (found bool) {
	l.trial(func() { found = len(l.load(p).points.targets) > 0 })
	return found
}

// takeInputs makes an input of each scalar in the entry function's parameters, and in what they point to.
func (l *lowerer) takeInputs() {
	for i, param := range l.entry.Params {
		isMain := l.entry.Name == "main"
		l.port.place = i + 1
		switch {
		case !param.Used && (isMain && i == 0 || param.Type.Kind == syntax.Pointer):
		case isMain && param.Type.Kind == syntax.Pointer:
			l.store(l.object(param), one.pointing(pointsTo{others: foreign}))
		case param.Pointee != nil:
			l.takePointee(param)
		default:
			l.takeCells(l.block(param))
			if isMain && i == 0 && len(l.program.Inputs) == 1 {
				l.program.Inputs[0].Range = arith.Between(arith.Of(1), param.Type.Range().Hi)
			}
		}
	}
	l.port = port{}
}

func (l *lowerer) isPointee(b *block) bool {
	return slices.ContainsFunc(l.entry.Params, func(param *syntax.Object) bool { return param.Pointee == b.Object })
}

// takePointee makes the pointer itself an input only if the program asks whether it is null.
func (l *lowerer) takePointee(param *syntax.Object) {
	b := l.block(param.Pointee)
	b.born = 1
	v := l.addressOf(b)
	if b.isArray() {
		v.points.targets[0].thing = 0
	}
	if b.nullTested {
		l.ofInputs = append(l.ofInputs, port{typ: byteType, offset: count(8 * l.port.place).expr})
		v = choose(l.addInput(param.Name, truths), v, zero.pointing(pointsTo{others: null}))
	}
	if !l.frame.bind(param, v) {
		l.store(l.object(param), v)
	}
	l.takeCells(b)
}

func (l *lowerer) addInput(name string, r arith.Range) value {
	v := l.addVar(ir.Var{Name: name, Hidden: true}, variable{})
	l.program.Inputs = append(l.program.Inputs, ir.Input{Var: v, Range: r})
	return value{expr: ir.Variable(v), span: r}
}

func (l *lowerer) takeCells(b *block) {
	s, whole := l.storage(b), l.layoutOf(b)
	l.eachCell(whole, 0, whole.bits, math.MaxInt, func(at position, cell *layout) {
		p := locate(whole, at, cell.bits)[0]
		if cell.padding || l.isInput(b, s.types[p.column]) {
			return
		}
		v := reference(s.columns[p.column], p.row).Var
		l.ofInputs = append(l.ofInputs, port{typ: cell.cell, place: l.port.place, offset: at.in(1).expr})
		if cell.cell.Kind == syntax.Integer {
			l.program.Inputs = append(l.program.Inputs, ir.Input{Var: v, Range: l.events(cell.cell)})
		} else {
			l.storeCell(b, p, fromEvent(l.addInput(l.program.Vars[v].Name, l.events(cell.cell)), cell.cell))
		}
	})
}
