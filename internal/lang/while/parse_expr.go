package while

import (
	"github.com/sempath/sempath/internal/ir"
)

const (
	// A chain longer than this is regrouped as a balanced tree, if that keeps
	// its meaning, so that its length does not become depth.
	longChain = 64
	// maxHeight bounds what cannot be regrouped, such as x / 2 / 2 / ..., to
	// what a recursive pass can descend.
	maxHeight = 200_000
)

var binaryOps = map[string]ir.Op{
	"*": ir.Mul, "/": ir.Div, "%": ir.Rem, "+": ir.Add, "-": ir.Sub,
	"<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge, "==": ir.Eq, "=": ir.Eq, "!=": ir.Ne,
	"&&": ir.And, "||": ir.Or,
}

// operand is an expression within a chain, with the operator on its left.
type operand struct {
	op     ir.Op
	expr   *ir.Expr
	height int32
}

func (p *parser) expr() *ir.Expr { return p.binary(0).expr }

// binary reads an expression whose operators bind more tightly than above.
func (p *parser) binary(above int) operand {
	left := p.unary()
	for {
		op, ok := binaryOps[p.tok.text]
		level := op.Precedence()
		if !ok || level <= above {
			return left
		}
		start, chain := p.tok.pos, []operand{left}
		for ; ok && op.Precedence() == level; op, ok = binaryOps[p.tok.text] {
			p.next()
			right := p.binary(level)
			right.op = op
			chain = append(chain, right)
		}
		if left = group(chain); left.height > maxHeight {
			p.failAt(start, "this chains more than the limit of 200,000 divisions or comparisons; split it into assignments")
		}
	}
}

func group(chain []operand) operand {
	if len(chain) > longChain && associates(chain[1:]) {
		return balance(chain)
	}
	left := chain[0]
	for _, right := range chain[1:] {
		left = combine(left, right)
	}
	return left
}

func associates(rest []operand) bool {
	for _, o := range rest {
		if o.op == ir.Div || o.op == ir.Rem || o.op.Compares() {
			return false
		}
	}
	return true
}

// balance may change the operators in chain.
func balance(chain []operand) operand {
	if len(chain) == 1 {
		return chain[0]
	}
	left, right := chain[:len(chain)/2], chain[len(chain)/2:]
	if right[0].op == ir.Sub { // a - b + c is a - (b - c)
		for i := range right[1:] {
			right[i+1].op = ir.Add + ir.Sub - right[i+1].op
		}
	}
	return combine(balance(left), balance(right))
}

func combine(left, right operand) operand {
	return operand{left.op, ir.Binary(right.op, left.expr, right.expr), max(left.height, right.height) + 1}
}

func (p *parser) unary() operand {
	opener := p.tok
	if !p.accept("(") && !p.accept("-") && !p.accept("!") {
		return operand{expr: p.atom()}
	}
	p.enter()
	defer p.leave()
	if opener.text == "(" {
		inner := p.binary(0)
		p.close(")", opener)
		p.program.Brackets[inner.expr]++
		return inner
	}
	inner := p.unary()
	switch {
	case opener.text == "!":
		inner.expr = ir.Unary(ir.Not, inner.expr)
	case inner.expr.Op == ir.Const: // -2 is a literal, and so a safe divisor
		inner.expr = ir.Number(inner.expr.Value.Neg())
	default:
		inner.expr = ir.Unary(ir.Neg, inner.expr)
	}
	inner.height++
	return inner
}

func (p *parser) atom() *ir.Expr {
	switch {
	case p.accept("true"):
		return ir.Small(1)
	case p.accept("false"):
	case p.atNumber():
		return ir.Number(p.number())
	case p.atName():
		return ir.Variable(p.name())
	default:
		p.fail("expected an expression, but found %s; one starts with a name, a number, (, - or !", p.found())
	}
	return ir.Small(0)
}
