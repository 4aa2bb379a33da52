package c

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// block is what a pointer can lead to: a function, a static object, or a local
// of one copy of a function. Blocks last from one pass to the next.
type block struct {
	*syntax.Object
	fn    *syntax.Func
	typ   *syntax.Type // the object's, with a length for a variable-length array
	depth int          // how many calls of its function were under way before its own
	facts []facts      // by column

	base, reserved int // its addresses; base is 0 until one is taken
	born           int // when its life began, in the order of lowering; 0 while it is not alive
	holders        []holder
	enteredIn      int // the last pass in which its life began

	inHandler bool // it is a local of an interrupt handler, or of what that calls
	handled   bool // a handler uses it, so it is memory even if it is volatile

	temporary  *storage // of a block that lasts for one statement
	phase      phase
	nullTested bool // it is a Pointee, and the pointer to it is compared with null
}

// phase is how far the initialiser of a static object has got.
type phase uint8

const (
	uninitialised phase = iota
	evaluating
	storing
	initialised
)

// facts is what is known of a column.
type facts struct {
	contents
	sharing sharing
	readIn  int         // the last pass that relied on these facts
	written bool        // a static column that is not is made of constants
	initial []arith.Int // nil if all are 0
	span    arith.Range // of initial, once it has been asked for

	readAsVolatile bool // through a pointer or a cast, though it may not be declared so
}

func (b *block) isArray() bool { return b.typ.Kind == syntax.Array }

func (b *block) isAlive() bool { return b.Static || b.born > 0 }

// isReadOnly is true of string literals and const tables.
func (b *block) isReadOnly() bool {
	return b.Static && b.typ.Const && !b.typ.Volatile && b.phase != storing
}

func (b *block) isConstant(column int) bool {
	return b.Static && !b.facts[column].written || b.phase == storing
}

func (f *facts) initialAt(row int) arith.Int {
	if f.initial == nil {
		return arith.Int{}
	}
	return f.initial[row]
}

// block returns the block that a name stands for in the current copy of its function.
func (l *lowerer) block(o *syntax.Object) *block {
	home, depth := l.frame.callChain, l.frame.depth
	if o.Static {
		home, depth = l.statics, 0
	}
	b := home.blocks[o]
	if b == nil {
		b = &block{Object: o, typ: o.Type, depth: depth, inHandler: l.inHandler && !o.Static, reserved: o.Type.Size}
		b.facts = make([]facts, l.layouts.of(o.Type, false).columns)
		if o.Static && o.Written && o.Type.Scalar() {
			b.facts[0].written = true // which saves a pass
		}
		if o.Length != nil {
			b.reserved = maxLength * o.Type.Elem.Size
		}
		home.blocks[o] = b
	}
	if o.Length != nil {
		b.typ = l.capacity(o)
	}
	return b
}

func (l *lowerer) functionBlock(fn *syntax.Func) *block {
	if l.functions[fn] == nil {
		l.functions[fn] = &block{Object: &syntax.Object{Name: fn.Name, Static: true, Align: 1}, fn: fn, typ: new(syntax.Type)}
	}
	return l.functions[fn]
}

// addressSpace gives out addresses that fit the target's pointers. They are
// round decimal numbers, since reasons quote them. Around each block is a margin
// into which its pointers may stray, as in while (p >= first) p--.
type addressSpace struct {
	pointers     arith.Range
	next, margin int
	freed        *block // to which stale pointers are turned
}

func newAddressSpace(bits uint) addressSpace {
	space := addressSpace{pointers: arith.Bits(bits, false), next: 1_000_000, margin: 2_000}
	if bits < 32 {
		space.next, space.margin = 8_000, 16
	}
	space.freed = &block{Object: new(syntax.Object), typ: new(syntax.Type), base: space.next - 4*space.margin}
	return space
}

// window returns the addresses that a pointer into a block may have.
func (s *addressSpace) window(b *block) arith.Range {
	return between(b.base-s.margin, b.base+b.reserved+s.margin-1)
}

// addressOf returns a pointer to the start of a block.
func (l *lowerer) addressOf(b *block) value {
	if b.base == 0 {
		unit := max(l.margin, b.Align)
		for unit%max(b.Align, 1) != 0 {
			unit += l.margin
		}
		b.base = (l.next + unit - 1) / unit * unit
		l.next = b.base + b.reserved + 2*l.margin
	}
	if !l.pointers.Contains(arith.Of(int64(l.next))) {
		l.refuse(l.site.Pos, "the objects whose addresses are taken do not fit in "+text.Count(l.pointerBits, "bit"),
			"make the arrays smaller for the analysis, perhaps with -D")
	}
	v := count(b.base)
	v.points.targets = []target{{block: b, thing: b.typ.Size}}
	return v
}

// recall returns what a cell may point to.
func (l *lowerer) recall(b *block, column, row int) pointsTo {
	b.facts[column].readIn = l.pass
	return b.facts[column].get(row)
}

// record notes that a cell is given a value.
func (l *lowerer) record(b *block, column, row int, p pointsTo) {
	f := &b.facts[column]
	grown := f.add(row, p)
	if b.Static && b.phase != storing && !f.written {
		f.written, grown = true, true
	}
	l.again = l.again || grown && f.readIn == l.pass
	for _, t := range p.targets {
		l.noteHolder(t.block, holder{b, column})
	}
}

// initialiseStatic folds the initialiser of a static object, once.
func (l *lowerer) initialiseStatic(b *block) {
	notConstant := syntax.Refusal{Pos: b.Pos, Cause: "the initialiser of " + b.Name + " is not constant, or is undefined as 1 << 31 is", Advice: "correct it"}
	if b.phase == evaluating {
		b.Refusals = append(b.Refusals, notConstant)
	}
	if b.phase != uninitialised {
		return
	}
	b.phase = evaluating
	values := make([]value, len(b.Init))
	for i, init := range b.Init {
		before := l.at
		if values[i] = l.value(init.Value); l.at != before || values[i].expr == nil || values[i].expr.Op != ir.Const {
			b.Refusals, values = append(b.Refusals, notConstant), nil
			break
		}
	}
	b.phase = storing
	for i, v := range values {
		l.store(place{block: b, position: position{start: b.Init[i].Offset}, typ: b.Init[i].Value.Type}, v)
	}
	b.phase = initialised
	for i, c := range l.layoutOf(b).columnTypes() {
		f := &b.facts[i]
		if c.cell.Kind == syntax.Pointer && f.initial == nil {
			f.add(anyRow, pointsTo{others: null})
		}
		for row, x := range f.initial {
			if c.cell.Kind == syntax.Pointer && x.IsZero() {
				f.add(row, pointsTo{others: null})
			}
		}
	}
}
