package syntax

import (
	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

var operators = map[string]ir.Op{
	"*": ir.Mul, "/": ir.Div, "%": ir.Rem, "+": ir.Add, "-": ir.Sub, "<<": ir.Shl, ">>": ir.Shr,
	"<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge, "==": ir.Eq, "!=": ir.Ne,
	"&": ir.BitAnd, "^": ir.BitXor, "|": ir.BitOr, "&&": ir.And, "||": ir.Or,
}

func (b *builder) unary(n *cc.UnaryExpression) *Expr {
	switch n.Case {
	case cc.UnaryExpressionInc:
		return b.increment(n.UnaryExpression, ir.Add, false)
	case cc.UnaryExpressionDec:
		return b.increment(n.UnaryExpression, ir.Sub, false)
	case cc.UnaryExpressionNot:
		return &Expr{Kind: Not, Type: b.int, X: b.condition(n.CastExpression)}
	case cc.UnaryExpressionPlus:
		x := b.scalar(n.CastExpression)
		return &Expr{Kind: Convert, Type: b.promoted(x.Type), X: x}
	case cc.UnaryExpressionMinus:
		x := b.scalar(n.CastExpression)
		if x.Type.Kind != Float {
			b.wantInteger(x, n)
		}
		return &Expr{Kind: Negate, Type: b.promoted(x.Type), X: convert(x, b.promoted(x.Type))}
	case cc.UnaryExpressionCpl:
		x := b.integer(n.CastExpression)
		return &Expr{Kind: Complement, Type: b.promoted(x.Type), X: convert(x, b.promoted(x.Type))}
	case cc.UnaryExpressionSizeofExpr:
		if array, ok := n.UnaryExpression.Type().Undecay().(*cc.ArrayType); ok && array.IsVLA() {
			return b.variableSize(n.UnaryExpression)
		}
		if name, ok := unparen(n.UnaryExpression).(*cc.PrimaryExpression); ok {
			if e, ok := name.ResolvedTo().(*cc.Enumerator); ok {
				return constant(arith.Of(int64(b.enumerator(e, n).Type.Size)), b.size)
			}
		}
		return b.sizeOf(n.UnaryExpression.Type(), n)
	case cc.UnaryExpressionSizeofType:
		return b.sizeOf(n.TypeName.Type(), n)
	case cc.UnaryExpressionAlignofExpr, cc.UnaryExpressionAlignofType:
		return constant(b.known(n), b.size)
	case cc.UnaryExpressionDeref:
		return b.deref(b.value(n.CastExpression), n)
	case cc.UnaryExpressionAddrof:
		return b.address(n.CastExpression)
	case cc.UnaryExpressionLabelAddr:
		b.unsupported(n, "this is the address of a label", "computed goto")
	case cc.UnaryExpressionReal, cc.UnaryExpressionImag:
		b.unsupported(n, n.Token.SrcStr()+" takes a complex number", "such numbers")
	case cc.UnaryExpressionPostfix:
	}
	return b.expr(n.PostfixExpression)
}

// sizeOf refuses the enums whose size the parser has wrong.
func (b *builder) sizeOf(t cc.Type, n *cc.UnaryExpression) *Expr {
	if enum, ok := t.(*cc.EnumType); ok {
		b.enumType(enum, n, "the operand of sizeof")
	}
	return constant(b.known(n), b.size)
}

// variableSize is sizeof of a variable-length array.
func (b *builder) variableSize(n cc.ExpressionNode) *Expr {
	array := b.expr(n)
	if array.Kind != Variable || array.Object.Length == nil {
		b.unsupported(n, "this has a variable length", "its size")
	}
	each := constant(arith.Of(int64(array.Type.Elem.Size)), b.size)
	return &Expr{Kind: Binary, Op: ir.Mul, Type: b.size, X: variable(array.Object.Length), Y: each}
}

func (b *builder) binary(left cc.ExpressionNode, operator cc.Token, right cc.ExpressionNode) *Expr {
	op := operators[string(operator.Src())]
	if op == ir.And || op == ir.Or {
		return &Expr{Kind: Logical, Op: op, Type: b.int, X: b.condition(left), Y: b.condition(right)}
	}
	x, y := b.scalar(left), b.scalar(right)
	if x.Type.Kind == Pointer || y.Type.Kind == Pointer {
		return b.pointerBinary(x, op, y, operator)
	}
	t, y := b.operands(x, op, y, operator)
	e := &Expr{Kind: Binary, Op: op, Type: t, X: convert(x, t), Y: y}
	if op.Compares() {
		e.Type = b.int
	}
	return e
}

func (b *builder) pointerBinary(x *Expr, op ir.Op, y *Expr, at cc.Token) *Expr {
	t := x.Type
	if t.Kind != Pointer {
		t = y.Type
	}
	switch {
	case op.Compares():
		return &Expr{Kind: Binary, Op: op, Type: b.int, X: b.assignable(x, t, at), Y: b.assignable(y, t, at)}
	case op == ir.Add && x.Type.Kind != Pointer:
		return b.offset(y, x, 1, at)
	case op == ir.Add:
		return b.offset(x, y, 1, at)
	case op != ir.Sub || x.Type.Kind != Pointer:
		b.refuse(at, "%s does not take a pointer here; correct it", at.SrcStr())
	case y.Type.Kind == Pointer:
		return &Expr{Kind: Distance, Type: integer(b.size.Bits, true), X: x, Y: y, Scale: b.stride(t, at)}
	}
	return b.offset(x, y, -1, at)
}

// operands returns the type in which x op y is computed, and y converted for it.
func (b *builder) operands(x *Expr, op ir.Op, y *Expr, at cc.Node) (*Type, *Expr) {
	takesFloats := op.Compares() || op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Div
	for _, e := range []*Expr{x, y} {
		if e.Type.Kind != Float || !takesFloats {
			b.wantInteger(e, at)
		}
	}
	if op == ir.Shl || op == ir.Shr {
		return b.promoted(x.Type), y
	}
	t := b.common(x.Type, y.Type)
	return t, convert(y, t)
}

func (b *builder) conditional(n *cc.ConditionalExpression) *Expr {
	if n.ExpressionList == nil {
		b.refuse(n.Token, "sempath does not model ?: with no middle operand; write it out")
	}
	e := &Expr{Kind: Conditional, X: b.condition(n.LogicalOrExpression), Y: b.value(n.ExpressionList), Z: b.value(n.ConditionalExpression)}
	switch y, z := e.Y.Type, e.Z.Type; {
	case y.Kind == Pointer && z.Kind == Pointer && isNullConstant(e.Y), y.Kind == Integer && z.Kind == Pointer:
		e.Type = z
	case y.Kind == Pointer && z.Scalar():
		e.Type = y
	case y.Scalar() && z.Scalar():
		e.Type = b.common(y, z)
	case y.same(z):
		e.Type = y
	default:
		e.Type = voidType
	}
	e.Y, e.Z = b.assignable(e.Y, e.Type, n), b.assignable(e.Z, e.Type, n)
	return e
}

func isNullConstant(e *Expr) bool { return e.Kind == Convert && e.X.Kind == Constant }

// written notes that e is written to.
func (b *builder) written(e *Expr, at cc.Node) *Expr {
	if !isDesignator(root(e)) || e.Type.Kind == Array {
		b.refuse(at, "this is not a variable, so it cannot be written to; correct it")
	}
	if o := root(e).Object; o != nil {
		o.Written = true
	}
	return e
}

func (b *builder) assignment(n *cc.AssignmentExpression) *Expr {
	if n.Case == cc.AssignmentExpressionAssign {
		x := b.written(b.expr(n.UnaryExpression), n)
		return &Expr{Kind: Assign, Type: x.Type, X: x, Y: b.converted(n.AssignmentExpression, x.Type)}
	}
	symbol := n.Token.SrcStr()
	return b.update(n.UnaryExpression, operators[symbol[:len(symbol)-1]], b.scalar(n.AssignmentExpression))
}

func (b *builder) increment(n cc.ExpressionNode, op ir.Op, postfix bool) *Expr {
	e := b.update(n, op, b.number(1))
	e.Postfix = postfix
	return e
}

func (b *builder) update(target cc.ExpressionNode, op ir.Op, y *Expr) *Expr {
	x := b.written(b.expr(target), target)
	e := &Expr{Kind: Update, Op: op, Type: x.Type, X: x}
	switch {
	case x.Type.Kind == Pointer && op == ir.Add:
		e.Y, e.Scale = b.wantInteger(y, target), b.stride(x.Type, target)
	case x.Type.Kind == Pointer && op == ir.Sub:
		e.Y, e.Scale = b.wantInteger(y, target), -b.stride(x.Type, target)
	default:
		e.Via, e.Y = b.operands(x, op, y, target)
	}
	return e
}
