package c

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// Interrupts are lowered by sequentialisation. Wherever a handler could make a
// difference, the program reads from the stream which one runs, has a copy of
// each, and reads again until the answer is none. Those points are the start, each
// access to a variable that a handler shares, and each change of the mask.

// noInterrupt is the event for none; those of the handlers follow it. It is far
// from any number that a test is likely to hold, since tests spell these by name.
const noInterrupt = 0x1234_5678 << 30

// interrupts is what the passes know of the handlers.
type interrupts struct {
	handlers    []*syntax.Func
	calls       []*syntax.Expr // of each handler
	handlerRoot *callChain
	masks       bool // the program changes the mask
	unmasks     bool // outside the handlers, and not just by restoring the mask
}

// interruption is the state of one pass.
type interruption struct {
	inHandler    bool
	handler      *syntax.Func // the last to have been entered
	indivisible  bool         // an atomic operation is under way
	mask         *ir.Expr     // 1 while interrupts are off; nil until it is needed
	lastPoint    *point       // where the last chance of an interrupt ended
	lastRead     access       // the last that raced
	handlerSteps int
}

func newInterrupts(handlers []*syntax.Func) interrupts {
	all := interrupts{handlers: handlers, handlerRoot: newCallChain()}
	for _, fn := range handlers {
		call := &syntax.Expr{Kind: syntax.Call, Type: fn.Result, X: &syntax.Expr{Kind: syntax.FuncAddress, Func: fn}, Pos: fn.End.Pos}
		for _, param := range fn.Params {
			call.Args = append(call.Args, &syntax.Expr{Kind: syntax.Input, Type: param.Type})
		}
		all.calls = append(all.calls, call)
	}
	return all
}

// learn sets a fact on which the pass may have relied already.
func (l *lowerer) learn(fact *bool) {
	l.again, *fact = l.again || !*fact, true
}

// mayBeInterrupted lets handlers run at a moment of the current statement. Their steps
// are kept out of l.steps, since they are no part of the expression that they interrupt.
func (l *lowerer) mayBeInterrupted(moment string) {
	if len(l.handlers) == 0 || l.inHandler || l.indivisible || l.at == l.lastPoint {
		return
	}
	l.emit(ir.Node{}).phantom = true
	steps, frame, site, port, inUse := l.steps, l.frame, l.site, l.port, l.inUse
	l.steps, l.inHandler = nil, true
	head, enabled := new(point), one
	if l.flowInto(head); l.masks {
		enabled = not(l.masked())
	}
	l.when(enabled, func() {
		l.port = portOf(fromSchedule)
		choice := l.read(between(noInterrupt, noInterrupt+len(l.handlers)))
		read := l.steps[len(l.steps)-1]
		read.Source, read.site, l.port = ir.FromSchedule, &syntax.Site{Pos: site.Pos, Text: moment}, portOf(fromRegister)
		for i, call := range l.calls {
			l.when(exact(ir.Eq, choice, count(noInterrupt+1+i)), func() {
				l.frame = newFrame(nil, l.entry, l.handlerRoot, nil)
				if l.handler = l.handlers[i]; l.handler.Nests {
					l.nesting = l.handler
				} else if l.masks && l.abi == syntax.AVR {
					l.write(l.masked().expr, one.expr)
				}
				l.call(call, nil)
				if l.masks && l.abi != syntax.ARM32 { // returning restores the mask, but not a Cortex-M's PRIMASK
					l.write(l.masked().expr, zero.expr)
				}
				l.jump(head)
			})
		}
	})
	if l.handlerSteps += len(l.steps); l.handlerSteps > maxSteps {
		l.tooLarge(maxSteps, "step")
	}
	for _, s := range l.steps {
		s.order = len(steps)
	}
	l.steps, l.frame, l.site, l.port, l.inUse, l.inHandler, l.lastPoint = steps, frame, site, port, inUse, false, l.at
}

// masked is 1 while interrupts are off. An AVR starts so, unless what unmasks them is out of sight.
func (l *lowerer) masked() value {
	if l.mask == nil {
		v := ir.Var{Name: l.unique("interrupts masked"), Preset: true, Hidden: len(l.handlers) == 0}
		if l.abi == syntax.AVR && l.unmasks && l.entry.Name == "main" {
			v.Initial = one.expr.Value
		}
		l.mask = ir.Variable(l.addVar(v, variable{}))
	}
	return value{expr: l.mask, span: truths}
}

// setMask turns interrupts off if the low bit of v is set, and else on.
func (l *lowerer) setMask(v value) {
	v = wrap(v, truths)
	if l.learn(&l.masks); v.is(zero) && !l.inHandler {
		l.learn(&l.unmasks)
	} else if v.is(zero) && l.abi == syntax.AVR {
		l.nesting = l.handler
	}
	if !v.is(zero) { // a read has no point after it, and the next access may be masked
		l.mayBeInterrupted("before interrupts are masked")
	}
	if l.write(l.masked().expr, v.expr); !v.is(one) {
		l.mayBeInterrupted("once interrupts are unmasked")
	}
}

// atomicBlock lowers AVR's ATOMIC_BLOCK, which util/atomic.h spells as a loop.
func (l *lowerer) atomicBlock(s *syntax.Stmt) {
	f, args, end := l.frame, l.arguments(s.Expr.Args), new(point)
	after := l.saved(choose(args[1], l.masked(), not(args[0])))
	l.setMask(args[0])
	onBreak, onContinue := f.onBreak, f.onContinue
	f.onBreak, f.onContinue, f.masksAfter = end, end, append(f.masksAfter, after)
	l.stmt(s.Body)
	f.onBreak, f.onContinue, f.masksAfter = onBreak, onContinue, f.masksAfter[:len(f.masksAfter)-1]
	l.flowInto(end)
	l.setMask(after)
}

// leaveAtomicBlocks is for a return.
func (l *lowerer) leaveAtomicBlocks() {
	for _, after := range slices.Backward(l.frame.masksAfter) {
		l.setMask(after)
	}
}

// statusRegister is the address of AVR's SREG, whose top bit enables interrupts.
const statusRegister = 0x5f

func (l *lowerer) isStatusRegister(p place) bool {
	return l.abi == syntax.AVR && p.block == nil && p.pointer.is(count(statusRegister)) && p.element.is(zero) && p.typ.Size == 1
}

func (l *lowerer) readStatus() value {
	l.learn(&l.masks)
	return choose(l.masked(), zero, count(0x80))
}

func (l *lowerer) writeStatus(v value) {
	if v.within(between(0x80, 0xff)) { // as in SREG |= 0x80
		v = count(0x80)
	}
	l.setMask(not(exact(ir.BitAnd, v, count(0x80))))
}

// checkHandlers refuses the handlers that need a pointer, for which no input can stand.
func (l *lowerer) checkHandlers() {
	var names []string
	var at lts.Pos
	for _, fn := range l.handlers {
		if i := slices.IndexFunc(fn.Params, func(p *syntax.Object) bool { return p.Used && p.Type.Kind == syntax.Pointer }); i >= 0 {
			names, at = append(names, fn.Name), cmp.Or(at, fn.Params[i].Pos)
		}
	}
	if len(names) > 0 {
		l.refuse(at, "an interrupt would call "+listOfSome(names)+" with a pointer, and nothing says to what",
			"make the call in a function that takes none and name that with --interrupt, or leave it out with --stub "+strings.Join(names, ","))
	}
}

// eventNames spells the choices of an interrupt.
func (l *lowerer) eventNames() (names []ir.Symbol) {
	seen := map[string]int{}
	for i, fn := range l.handlers {
		name := fn.Name
		if seen[name]++; seen[name] > 1 { // they are static, in several files
			name += "_" + strconv.Itoa(seen[name])
		}
		if i == 0 {
			names = append(names, ir.Symbol{Name: ".", Event: count(noInterrupt).expr.Value})
		}
		names = append(names, ir.Symbol{Name: name, Event: count(noInterrupt + 1 + i).expr.Value})
	}
	return names
}
