package smt

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// op is the operator of a term.
type op uint8

const (
	opConst op = iota
	opVar
	opNot
	opAnd
	opOr
	opIte
	opEq
	opLe
	opAdd
	opSub
	opMul
	opDiv // SMT's: the remainder is never negative
	opMod
	opBitAnd // SMT's integers have none, so the solver is told only some facts of it
)

// term is a formula or an integer expression. Equal terms are the same pointer.
type term struct {
	op      op
	isBool  bool
	degree  uint8 // as a polynomial
	id      int32
	x, y, z *term
	value   arith.Int   // of a constant; true is 1
	bounds  arith.Range // of a variable
}

// Past these limits a product stands for any integer. A program that squares a
// number in a loop would otherwise exhaust the solver's memory, or ours.
const (
	maxDegree = 4
	maxBits   = 1024
)

// terms makes terms, simplifying as it goes.
type terms struct {
	known   map[termKey]*term
	count   int32
	yes, no *term
}

type termKey struct {
	op      op
	x, y, z *term
	value   string
}

func newTerms() *terms {
	b := &terms{known: map[termKey]*term{}}
	b.yes, b.no = b.add(term{isBool: true, value: arith.Of(1)}), b.add(term{isBool: true})
	return b
}

func (b *terms) add(t term) *term {
	b.count++
	t.id = b.count
	return &t
}

func (b *terms) intern(t term) *term {
	key := termKey{op: t.op, x: t.x, y: t.y, z: t.z}
	if t.op == opConst {
		key.value = t.value.String()
	}
	if b.known[key] == nil {
		b.known[key] = b.add(t)
	}
	return b.known[key]
}

func (b *terms) number(v arith.Int) *term { return b.intern(term{value: v}) }
func (b *terms) small(v int64) *term      { return b.number(arith.Of(v)) }

// integer and boolean return new variables.
func (b *terms) integer(r arith.Range) *term { return b.add(term{op: opVar, degree: 1, bounds: r}) }
func (b *terms) boolean() *term              { return b.add(term{op: opVar, isBool: true}) }

func (b *terms) truth(holds bool) *term {
	if holds {
		return b.yes
	}
	return b.no
}

func opposite(x, y *term) bool { return x.op == opNot && x.x == y || y.op == opNot && y.x == x }

func (b *terms) not(x *term) *term {
	if x.op == opConst {
		return b.truth(x == b.no)
	}
	if x.op == opNot {
		return x.x
	}
	return b.intern(term{op: opNot, isBool: true, x: x})
}

func (b *terms) and(x, y *term) *term { return b.connect(opAnd, b.no, x, y) }
func (b *terms) or(x, y *term) *term  { return b.connect(opOr, b.yes, x, y) }

func (b *terms) connect(o op, decisive, x, y *term) *term {
	switch {
	case x == decisive || y == decisive || opposite(x, y):
		return decisive
	case x.op == opConst || x == y:
		return y
	case y.op == opConst:
		return x
	}
	return b.intern(term{op: o, isBool: true, x: x, y: y})
}

func (b *terms) ite(c, x, y *term) *term {
	switch {
	case c == b.yes || x == y:
		return x
	case c == b.no:
		return y
	case c.op == opNot:
		return b.ite(c.x, y, x)
	case x.isBool && (x.op == opConst || y.op == opConst):
		return b.or(b.and(c, x), b.and(b.not(c), y))
	}
	return b.intern(term{op: opIte, isBool: x.isBool, degree: max(x.degree, y.degree), x: c, y: x, z: y})
}

func (b *terms) eq(x, y *term) *term { return b.compare(opEq, x, y) }
func (b *terms) le(x, y *term) *term { return b.compare(opLe, x, y) }
func (b *terms) lt(x, y *term) *term { return b.not(b.le(y, x)) }

func (b *terms) compare(o op, x, y *term) *term {
	switch {
	case x == y:
		return b.yes
	case x.op == opConst && y.op == opConst:
		return b.truth(!apply(o, x.value, y.value).IsZero())
	case x.op == opIte && x.y.op == opConst && x.z.op == opConst && y.op == opConst:
		return b.ite(x.x, b.compare(o, x.y, y), b.compare(o, x.z, y))
	}
	return b.intern(term{op: o, isBool: true, x: x, y: y})
}

func (b *terms) within(x *term, r arith.Range) *term {
	if !r.Bounded || x.bounds.Bounded && r.Contains(x.bounds.Lo) && r.Contains(x.bounds.Hi) {
		return b.yes
	}
	return b.and(b.le(b.number(r.Lo), x), b.le(x, b.number(r.Hi)))
}

func (b *terms) neg(x *term) *term { return b.arith(opSub, b.small(0), x) }

// arith returns x o y for an operator from opAdd on.
func (b *terms) arith(o op, x, y *term) *term {
	degree := max(x.degree, y.degree)
	if o == opMul {
		degree = x.degree + y.degree
	}
	switch {
	case degree > maxDegree:
		return b.integer(arith.Range{})
	case x.op == opConst && y.op == opConst:
		if v := apply(o, x.value, y.value); v.Big().BitLen() <= maxBits {
			return b.number(v)
		}
		return b.integer(arith.Range{})
	case y.op == opConst && y.value.IsZero() && (o == opAdd || o == opSub):
		return x
	case y.op == opConst && y.value.IsZero():
		return y
	case x.op == opConst && (o == opAdd || o == opMul):
		return b.arith(o, y, x)
	}
	return b.intern(term{op: o, degree: max(degree, 1), x: x, y: y})
}

// nonlinear reports whether t's own operator is beyond linear arithmetic.
func (t *term) nonlinear() bool { return t.op == opBitAnd || t.op >= opMul && t.y.op != opConst }

// irOps holds the operators that mean the same in the IR.
var irOps = [...]ir.Op{opEq: ir.Eq, opLe: ir.Le, opAdd: ir.Add, opSub: ir.Sub, opMul: ir.Mul, opBitAnd: ir.BitAnd}

// apply computes a comparison or an arithmetic operator. Dividing by zero gives
// 0; the encoding never lets that value matter.
func apply(o op, x, y arith.Int) arith.Int {
	if o != opDiv && o != opMod {
		v, cause := ir.Apply(irOps[o], x, y)
		if cause != ir.OK {
			return arith.Int{}
		}
		return v
	}
	if y.IsZero() {
		return y
	}
	rest := x.Mod(y.Abs())
	if o == opMod {
		return rest
	}
	return x.Sub(rest).Quo(y)
}

// model gives values to variables, and remembers those of the terms made of them.
type model map[*term]arith.Int

func (m model) holds(t *term) bool { return !m.eval(t).IsZero() }

func (m model) eval(t *term) arith.Int {
	v, known := m[t]
	if known {
		return v
	}
	switch t.op {
	case opConst:
		return t.value
	case opVar: // the solver was not asked about it, so any value will do
		if !t.bounds.Contains(v) {
			v = t.bounds.Lo
		}
	case opNot:
		v = arith.OfBool(!m.holds(t.x))
	case opAnd:
		v = arith.OfBool(m.holds(t.x) && m.holds(t.y))
	case opOr:
		v = arith.OfBool(m.holds(t.x) || m.holds(t.y))
	case opIte:
		if m.holds(t.x) {
			v = m.eval(t.y)
		} else {
			v = m.eval(t.z)
		}
	case opEq, opLe, opAdd, opSub, opMul, opDiv, opMod, opBitAnd:
		v = apply(t.op, m.eval(t.x), m.eval(t.y))
	}
	m[t] = v
	return v
}

// visit calls each with the terms within t that seen lacks, operands first.
func (t *term) visit(seen map[*term]bool, each func(*term)) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	t.x.visit(seen, each)
	t.y.visit(seen, each)
	t.z.visit(seen, each)
	each(t)
}

// conjuncts returns the formulas of which t is the conjunction.
func (t *term) conjuncts() []*term {
	if t.op == opAnd {
		return append(t.x.conjuncts(), t.y.conjuncts()...)
	}
	return []*term{t}
}

// substitute returns t with some variables replaced. It adds to replaced.
func (b *terms) substitute(t *term, replaced map[*term]*term) *term {
	if t == nil || t.op == opConst {
		return t
	}
	if replaced[t] != nil {
		return replaced[t]
	}
	x, y, z := b.substitute(t.x, replaced), b.substitute(t.y, replaced), b.substitute(t.z, replaced)
	switch t.op {
	case opConst, opVar:
		return t
	case opNot:
		replaced[t] = b.not(x)
	case opAnd:
		replaced[t] = b.and(x, y)
	case opOr:
		replaced[t] = b.or(x, y)
	case opIte:
		replaced[t] = b.ite(x, y, z)
	case opEq, opLe:
		replaced[t] = b.compare(t.op, x, y)
	case opAdd, opSub, opMul, opDiv, opMod, opBitAnd:
		replaced[t] = b.arith(t.op, x, y)
	}
	return replaced[t]
}
