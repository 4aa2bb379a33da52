package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// An invariant with more terms or characters than this helps no reader.
const (
	maxQuotedTerms = 80
	maxQuoted      = 200
)

// explain words a proof: which lemmas hold where, and that they leave no way to the word.
func (p *prover) explain(goals []goal, used []lemma) string {
	if len(goals) == 0 {
		return "the conditions on the way to it are constant, and lead elsewhere"
	}
	var places, facts []string
	for _, b := range p.blocks {
		if !slices.ContainsFunc(goals, func(g goal) bool { return g.block == b }) {
			continue
		}
		place := fmt.Sprintf("line %d", p.program.Nodes[b.head].Pos.Line)
		places = append(places, place)
		if invariant := p.invariant(b, used); invariant == p.no {
			facts = append(facts, place+" is never reached")
		} else if invariant != p.yes {
			facts = append(facts, p.quote(invariant)+" always holds at "+place)
		}
	}
	from := strings.Join(slices.Compact(places), " or ")
	switch said := strings.Join(facts, ", and "); {
	case len(facts) == 0:
		return "the conditions on the way from " + from + " cannot all hold (z3)"
	case len(said) > 2*maxQuoted:
		return "an invariant that is too long to quote holds at " + from + ", so the conditions on the way from there cannot all hold (z3)"
	default:
		return said + ", so the conditions on the way from there cannot all hold (z3)"
	}
}

// quote spells a formula over a block's store as source code, if that is short.
func (p *prover) quote(formula *term) string {
	vars := slices.Clone(p.program.Vars)
	for _, v := range p.program.Vars {
		vars = append(vars, ir.Var{Name: "has_value(" + v.Name + ")"})
	}
	if room := maxQuotedTerms; formula.fits(&room) {
		if quoted := ir.Format(p.source(formula, false), vars); len(quoted) <= maxQuoted {
			return quoted
		}
	}
	return "an invariant that is too long to quote"
}

// fits takes the size of t, as a tree, from room, and reports whether there was enough.
func (t *term) fits(room *int) bool {
	if t == nil {
		return true
	}
	*room--
	return *room >= 0 && t.x.fits(room) && t.y.fits(room) && t.z.fits(room)
}

// source returns t, or its negation, as an expression. A slot is a variable's number.
func (p *prover) source(t *term, negate bool) *ir.Expr {
	var e *ir.Expr
	switch t.op {
	case opNot:
		return p.source(t.x, !negate)
	case opAnd, opOr:
		connective := ir.Or
		if t.op == opAnd != negate {
			connective = ir.And
		}
		return ir.Binary(connective, p.source(t.x, negate), p.source(t.y, negate))
	case opEq, opLe:
		return p.comparison(t, negate)
	case opConst:
		e = ir.Number(t.value)
	case opVar:
		e = ir.Variable(ir.VarID(p.slots[t].slot))
	case opIte:
		e = &ir.Expr{Op: ir.Cond, X: p.source(t.x, false), Y: p.source(t.y, false), Z: p.source(t.z, false)}
	case opMod, opDiv:
		// Source code has no operator that rounds down, so spell one out.
		x, y := p.source(t.x, false), p.source(t.y, false)
		e = ir.Binary(ir.Rem, ir.Binary(ir.Add, ir.Binary(ir.Rem, x, y), y), y)
		if t.op == opDiv {
			e = ir.Binary(ir.Div, ir.Binary(ir.Sub, x, e), y)
		}
	case opAdd, opSub, opMul, opBitAnd:
		e = ir.Binary(irOps[t.op], p.source(t.x, false), p.source(t.y, false))
	}
	if negate {
		return ir.Unary(ir.Not, e)
	}
	return e
}

// comparison rearranges z3's "x + -1*y <= 0" as "x <= y".
func (p *prover) comparison(t *term, negate bool) *ir.Expr {
	relation := ir.Le
	if t.op == opEq {
		relation = ir.Eq
	}
	if negate {
		relation = relation.Negated()
	}
	if t.x.op == opMod && t.y.op == opConst && t.y.value.IsZero() {
		// Being divisible is the same however division rounds.
		divisible := map[bool]ir.Op{false: ir.Eq, true: ir.Ne}[negate]
		return ir.Binary(divisible, ir.Binary(ir.Rem, p.source(t.x.x, false), p.source(t.x.y, false)), p.source(t.y, false))
	}
	var sides [2]*ir.Expr
	var constant arith.Int // on the right
	var move func(t *term, factor arith.Int)
	move = func(t *term, factor arith.Int) {
		switch {
		case t.op == opConst:
			constant = constant.Sub(t.value.Mul(factor))
		case t.op == opAdd:
			move(t.x, factor)
			move(t.y, factor)
		case t.op == opSub:
			move(t.x, factor)
			move(t.y, factor.Neg())
		case t.op == opMul && t.y.op == opConst:
			move(t.x, factor.Mul(t.y.value))
		default:
			side, e := 0, p.source(t, false)
			if factor.Sign() < 0 {
				side, factor = 1, factor.Neg()
			}
			if factor.Cmp(arith.Of(1)) != 0 {
				e = ir.Binary(ir.Mul, ir.Number(factor), e)
			}
			if sides[side] != nil {
				e = ir.Binary(ir.Add, sides[side], e)
			}
			sides[side] = e
		}
	}
	move(t.x, arith.Of(1))
	move(t.y, arith.Of(-1))
	left, right := sides[0], sides[1]
	if left == nil {
		left, right, relation, constant = right, nil, relation.Mirrored(), constant.Neg()
	}
	switch {
	case right == nil:
		right = ir.Number(constant)
	case constant.Sign() > 0:
		right = ir.Binary(ir.Add, right, ir.Number(constant))
	case constant.Sign() < 0:
		right = ir.Binary(ir.Sub, right, ir.Number(constant.Neg()))
	}
	if left == nil {
		left = ir.Number(arith.Int{})
	}
	return ir.Binary(relation, left, right)
}
