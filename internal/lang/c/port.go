package c

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// port says where the compiled program gets the value of a Read.
type port struct {
	source source
	typ    *syntax.Type // of the value

	fn     *syntax.Func // a stub
	place  int          // 0 for the result, or 1 + the argument that points to the value
	base   value        // that argument
	offset *ir.Expr     // in bits from there, or within the result

	conversion *syntax.Conversion // of a scanf
}

// ports is what the program takes from the world outside it.
type ports struct {
	byNode   []port
	ofInputs []port         // the place is 1 + the parameter; or 0, for a byte by parameter that says if a pointer is not null
	stubs    []*syntax.Func // one for each name

	register, volatile *syntax.Site // the first use of a register, and the first read of a volatile as input
}

func (p *ports) addStub(fn *syntax.Func) {
	if p.stubNumber(fn) < 0 {
		p.stubs = append(p.stubs, fn)
	}
}

func (p *ports) stubNumber(fn *syntax.Func) int {
	return slices.IndexFunc(p.stubs, func(other *syntax.Func) bool { return other.Name == fn.Name })
}

// noteVolatile notes an access to a register, if b is nil, or to a volatile that is input.
func (l *lowerer) noteVolatile(b *block, writing bool) {
	switch {
	case b == nil || b.External:
		l.register = cmp.Or(l.register, l.site)
	case writing:
		l.lostWrites[b.Name] = true
	default:
		l.volatile = cmp.Or(l.volatile, l.site)
	}
}

type source uint8

const (
	fromRegister source = iota // or any other volatile
	fromStub
	fromScanf
	fromGetchar
	fromSchedule
	fromNowhere // a local has no value yet
	fromReturn  // no Read: a stub with no result returns, so that a replay can tell its calls apart
)

func portOf(s source) port { return port{source: s} }

// through lowers something whose reads come from a port.
func (l *lowerer) through(p port, lower func()) {
	outer := l.port
	l.port = p
	lower()
	l.port = outer
}

// inputAt takes a cell of a place from the stream.
func (l *lowerer) inputAt(p place, at position, cell *syntax.Type) {
	offset := at.in(1)
	if l.port.place > 0 {
		offset = exact(ir.Add, offset, exact(ir.Mul, exact(ir.Sub, p.pointer, l.port.base), count(8)))
	}
	l.port.offset = offset.expr
	l.storeRead(p.part(at, cell), l.input(cell))
}

// nondet lowers something whose reads are the result of __VERIFIER_nondet_int or its kin.
func (l *lowerer) nondet(e *syntax.Expr, lower func()) {
	if e.Func != nil {
		l.addStub(e.Func)
	}
	l.through(port{source: fromStub, fn: e.Func}, lower)
}
