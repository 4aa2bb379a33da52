package smt

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// store is a symbolic state: each variable's value, and then for each whether
// it has one. An index into it is a slot. A store is copied, never changed.
type store []*term

func (s store) hasSlot(v ir.VarID) int { return len(s)/2 + int(v) }

// firstStore returns the state in which p starts, and the variables for its inputs.
func (b *terms) firstStore(p *ir.Program) (store, []*term) {
	s := make(store, 2*len(p.Vars))
	for i, v := range p.Vars {
		s[i], s[s.hasSlot(ir.VarID(i))] = b.number(v.Initial), b.truth(v.Preset)
	}
	inputs := make([]*term, len(p.Inputs))
	for i, input := range p.Inputs {
		inputs[i] = b.integer(input.Range)
		s[input.Var], s[s.hasSlot(input.Var)] = inputs[i], b.yes
	}
	return s, inputs
}

// effect is [ir.Effect] for a symbolic state.
type effect struct {
	ok    *term // the step does not fail
	taken *term // it goes to Next, given that it does not fail
	event *term // what a Read takes
	after store
}

func (b *terms) step(n *ir.Node, s store) effect {
	value, ok := b.expr(n.Expr, s)
	e := effect{ok: ok, taken: b.yes, after: s}
	if n.Action.Writes() {
		e.after = slices.Clone(s)
	}
	switch n.Action {
	case ir.Branch:
		e.taken = b.nonzero(value)
	case ir.Assert:
		e.ok = b.and(e.ok, b.nonzero(value))
	case ir.Read:
		e.event = b.integer(n.Range)
		e.after[n.Var], e.after[s.hasSlot(n.Var)] = e.event, b.yes
	case ir.Assign:
		e.after[n.Var], e.after[s.hasSlot(n.Var)] = value, b.yes
	case ir.Store:
		index, ok := b.expr(n.Index, s)
		e.ok = b.and(b.and(ok, b.within(index, upTo(int64(n.Len)-1))), e.ok)
		for i := range ir.VarID(n.Len) {
			hit, v := b.eq(index, b.small(int64(i))), n.Var+i
			e.after[v], e.after[s.hasSlot(v)] = b.ite(hit, value, s[v]), b.or(hit, s[s.hasSlot(v)])
		}
	case ir.Skip, ir.Print:
	}
	return e
}

func upTo(n int64) arith.Range { return arith.Between(arith.Int{}, arith.Of(n)) }

func (b *terms) nonzero(x *term) *term { return b.not(b.eq(x, b.small(0))) }
func (b *terms) oneIf(c *term) *term   { return b.ite(c, b.small(1), b.small(0)) }

// expr returns the value of e, which may be nil, and the condition on which it has one.
func (b *terms) expr(e *ir.Expr, s store) (value, ok *term) {
	if e == nil {
		return nil, b.yes
	}
	x, ok := b.expr(e.X, s)
	y, yOK := b.expr(e.Y, s)
	both := b.and(ok, yOK)
	switch e.Op {
	case ir.Const:
		return b.number(e.Value), b.yes
	case ir.Load:
		return s[e.Var], s[s.hasSlot(e.Var)]
	case ir.Neg:
		return b.neg(x), ok
	case ir.Not:
		return b.oneIf(b.not(b.nonzero(x))), ok
	case ir.Wrap:
		return b.wrap(x, *e.Range), ok
	case ir.Fit:
		return x, b.and(ok, b.within(x, *e.Range))
	case ir.Elem:
		value, has := s[e.Var], s[s.hasSlot(e.Var)]
		for i := ir.VarID(1); i < ir.VarID(e.Len); i++ {
			hit := b.eq(x, b.small(int64(i)))
			value, has = b.ite(hit, s[e.Var+i], value), b.ite(hit, s[s.hasSlot(e.Var+i)], has)
		}
		return value, b.and(ok, b.and(b.within(x, upTo(int64(e.Len)-1)), has))
	case ir.Cond:
		z, zOK := b.expr(e.Z, s)
		return b.ite(b.nonzero(x), y, z), b.and(ok, b.ite(b.nonzero(x), yOK, zOK))
	case ir.And:
		return b.oneIf(b.and(b.nonzero(x), b.nonzero(y))), b.and(ok, b.or(b.not(b.nonzero(x)), yOK))
	case ir.Or:
		return b.oneIf(b.or(b.nonzero(x), b.nonzero(y))), b.and(ok, b.or(b.nonzero(x), yOK))
	case ir.Float:
		if x.op == opConst && y.op == opConst {
			return b.number(e.ApplyFloat(x.value, y.value)), both
		}
		return b.integer(e.FloatRange()), both
	case ir.Add:
		return b.arith(opAdd, x, y), both
	case ir.Sub:
		return b.arith(opSub, x, y), both
	case ir.Mul:
		return b.arith(opMul, x, y), both
	case ir.Div:
		return b.truncated(opDiv, x, y), b.and(both, b.nonzero(y))
	case ir.Rem:
		return b.truncated(opMod, x, y), b.and(both, b.nonzero(y))
	case ir.Shl:
		return b.shift(opMul, x, y), b.and(both, b.within(y, upTo(ir.MaxShift)))
	case ir.Shr:
		return b.shift(opDiv, x, y), b.and(both, b.within(y, upTo(ir.MaxShift)))
	case ir.BitAnd:
		return b.bitAnd(x, y), both
	case ir.BitOr:
		return b.arith(opSub, b.arith(opAdd, x, y), b.bitAnd(x, y)), both
	case ir.BitXor:
		return b.arith(opSub, b.arith(opAdd, x, y), b.arith(opMul, b.bitAnd(x, y), b.small(2))), both
	case ir.Lt:
		return b.oneIf(b.lt(x, y)), both
	case ir.Le:
		return b.oneIf(b.le(x, y)), both
	case ir.Gt:
		return b.oneIf(b.lt(y, x)), both
	case ir.Ge:
		return b.oneIf(b.le(y, x)), both
	case ir.Eq:
		return b.oneIf(b.eq(x, y)), both
	case ir.Ne:
		return b.oneIf(b.not(b.eq(x, y))), both
	}
	panic(fmt.Sprint("smt: unknown op ", e.Op))
}

// truncated divides as C does, which SMT does only for x ≥ 0. It is made of
// one division of x itself, as the Horn solver copes badly with a second.
func (b *terms) truncated(o op, x, y *term) *term {
	zero, rest := b.small(0), b.arith(opMod, x, y)
	agree := b.or(b.le(zero, x), b.eq(rest, zero))
	if o == opMod {
		return b.ite(agree, rest, b.arith(opSub, rest, b.abs(y)))
	}
	quotient := b.arith(opDiv, x, y)
	return b.ite(agree, quotient, b.arith(opAdd, quotient, b.ite(b.le(zero, y), b.small(1), b.small(-1))))
}

func (b *terms) abs(x *term) *term { return b.ite(b.le(b.small(0), x), x, b.neg(x)) }

func (b *terms) power(n int) *term { return b.number(arith.Of(1).Lsh(uint(n))) }

func (b *terms) shift(o op, x, distance *term) *term {
	shifted := x
	for n := 1; n <= ir.MaxShift; n++ {
		if hit := b.eq(distance, b.small(int64(n))); hit != b.no {
			shifted = b.ite(hit, b.arith(o, x, b.power(n)), shifted)
		}
	}
	return shifted
}

func (b *terms) wrap(x *term, r arith.Range) *term {
	if !r.Bounded {
		return x
	}
	lo := b.number(r.Lo)
	return b.ite(b.within(x, r), x, b.arith(opAdd, b.arith(opMod, b.arith(opSub, x, lo), b.number(r.Size())), lo))
}

// bitAnd is exact when one side is a constant: it adds up the bit fields of x
// that lie under the mask's runs of ones.
func (b *terms) bitAnd(x, y *term) *term {
	if x.op == opConst {
		x, y = y, x
	}
	if y.op != opConst {
		return b.arith(opBitAnd, x, y)
	}
	mask := y.value.Big()
	if mask.Sign() < 0 {
		return b.arith(opSub, x, b.bitAnd(x, b.number(arith.OfBig(new(big.Int).Not(mask)))))
	}
	if mask.BitLen() > maxBits {
		return b.integer(arith.Range{})
	}
	sum := b.small(0)
	for i := range mask.BitLen() + 1 {
		if i > 0 && mask.Bit(i) != mask.Bit(i-1) {
			sum = b.arith([]op{opAdd, opSub}[mask.Bit(i)], sum, b.arith(opMod, x, b.power(i)))
		}
	}
	return sum
}

// facts returns what holds of a nonlinear term and can be said linearly.
func (b *terms) facts(t *term) *term {
	zero, one := b.small(0), b.small(1)
	x, y, all := t.x, t.y, b.yes
	given := func(premise, conclusion *term) { all = b.and(all, b.or(b.not(premise), conclusion)) }
	//exhaustive:ignore // Nothing is claimed of any other op.
	switch t.op {
	case opMul:
		given(b.or(b.eq(x, zero), b.eq(y, zero)), b.eq(t, zero))
		given(b.eq(x, one), b.eq(t, y))
		given(b.eq(y, one), b.eq(t, x))
		sameSign := b.eq(b.le(zero, x), b.le(zero, y))
		given(b.and(b.nonzero(x), b.nonzero(y)), b.le(b.arith(opSub, b.arith(opAdd, b.abs(x), b.abs(y)), one), b.ite(sameSign, t, b.neg(t))))
	case opMod:
		given(b.nonzero(y), b.and(b.le(zero, t), b.lt(t, b.abs(y))))
		given(b.and(b.nonzero(y), b.le(zero, x)), b.ite(b.lt(x, b.abs(y)), b.eq(t, x), b.le(t, b.arith(opSub, x, b.abs(y)))))
		given(b.and(b.nonzero(y), b.eq(x, y)), b.eq(t, zero))
	case opDiv:
		given(b.nonzero(y), b.le(b.abs(t), b.abs(x)))
		given(b.eq(y, one), b.eq(t, x))
		given(b.and(b.lt(zero, y), b.le(zero, x)), b.ite(b.lt(x, y), b.eq(t, zero), b.le(one, t)))
	case opBitAnd:
		given(b.le(zero, x), b.and(b.le(zero, t), b.le(t, x)))
		given(b.le(zero, y), b.and(b.le(zero, t), b.le(t, y)))
		given(b.eq(x, y), b.eq(t, x))
	}
	return all
}
