package syntax

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

var operators = map[string]ir.Op{
	"*": ir.Mul, "/": ir.Div, "%": ir.Rem, "+": ir.Add, "-": ir.Sub, "<<": ir.Shl, ">>": ir.Shr,
	"<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge, "==": ir.Eq, "!=": ir.Ne,
	"&": ir.BitAnd, "^": ir.BitXor, "|": ir.BitOr, "&&": ir.And, "||": ir.Or,
}

func constant(v arith.Int, t *Type) *Expr { return &Expr{Kind: Constant, Type: t, Value: v} }

func convert(e *Expr, to *Type) *Expr {
	if e.Type.same(to) {
		return e
	}
	return &Expr{Kind: Convert, Type: to, X: e}
}

func sequence(first, then *Expr) *Expr {
	return &Expr{Kind: Sequence, Type: then.Type, X: first, Y: then}
}

// value is expr where an array would decay to a pointer.
func (b *builder) value(n cc.ExpressionNode) *Expr {
	e := b.expr(n)
	if e.Type.Kind == Array {
		b.unsupported(n, "the array "+cc.NodeSource(n)+" is used as a pointer", "pointers")
	}
	return e
}

func (b *builder) integer(n cc.ExpressionNode) *Expr {
	e := b.value(n)
	if e.Type.Kind != Integer {
		b.refuse(n, "an integer is needed here, and this has no such value; use it as a statement of its own")
	}
	return e
}

func (b *builder) discarded(n cc.ExpressionNode) *Expr { return convert(b.value(n), voidType) }

// converted is a value as if by assignment to the type.
func (b *builder) converted(n cc.ExpressionNode, to *Type) *Expr {
	if to.Kind == Integer {
		return convert(b.integer(n), to)
	}
	e := b.value(n)
	if to.Kind != Void && !e.Type.same(to) {
		b.refuse(n, "this value does not have the struct type that is needed here; correct it")
	}
	return convert(e, to)
}

func (b *builder) expr(n cc.ExpressionNode) *Expr {
	switch n := n.(type) {
	case *cc.PrimaryExpression:
		return b.primary(n)
	case *cc.PostfixExpression:
		return b.postfix(n)
	case *cc.UnaryExpression:
		return b.unary(n)
	case *cc.CastExpression:
		if n.TypeName.Type().Kind() == cc.Void && b.isUnusedName(n.CastExpression) {
			return convert(constant(arith.Int{}, intType), voidType)
		}
		return b.converted(n.CastExpression, b.typeOf(n.TypeName.Type(), n, "the result of this cast"))
	case *cc.MultiplicativeExpression:
		return b.binary(n.MultiplicativeExpression, n.Token, n.CastExpression)
	case *cc.AdditiveExpression:
		return b.binary(n.AdditiveExpression, n.Token, n.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return b.binary(n.ShiftExpression, n.Token, n.AdditiveExpression)
	case *cc.RelationalExpression:
		return b.binary(n.RelationalExpression, n.Token, n.ShiftExpression)
	case *cc.EqualityExpression:
		return b.binary(n.EqualityExpression, n.Token, n.RelationalExpression)
	case *cc.AndExpression:
		return b.binary(n.AndExpression, n.Token, n.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return b.binary(n.ExclusiveOrExpression, n.Token, n.AndExpression)
	case *cc.InclusiveOrExpression:
		return b.binary(n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression)
	case *cc.LogicalAndExpression:
		return b.binary(n.LogicalAndExpression, n.Token, n.InclusiveOrExpression)
	case *cc.LogicalOrExpression:
		return b.binary(n.LogicalOrExpression, n.Token, n.LogicalAndExpression)
	case *cc.ConditionalExpression:
		return b.conditional(n)
	case *cc.AssignmentExpression:
		return b.assignment(n)
	case *cc.ConstantExpression:
		return b.expr(n.ConditionalExpression)
	case *cc.ExpressionList:
		e := b.expr(n.AssignmentExpression)
		for n = n.ExpressionList; n != nil; n = n.ExpressionList {
			e = sequence(convert(e, voidType), b.value(n.AssignmentExpression))
		}
		return e
	}
	b.unsupported(n, "this expression is of an unknown kind", "it")
	return nil
}

// isUnusedName recognises the argv of (void)argv.
func (b *builder) isUnusedName(n cc.ExpressionNode) bool {
	name, ok := unparen(n).(*cc.PrimaryExpression)
	if !ok {
		return false
	}
	d, ok := name.ResolvedTo().(*cc.Declarator)
	return ok && d.Type().Kind() == cc.Ptr
}

func unparen(n cc.ExpressionNode) cc.ExpressionNode {
	for {
		if p, ok := n.(*cc.PrimaryExpression); ok && p.Case == cc.PrimaryExpressionExpr {
			n = p.ExpressionList
		} else if list, ok := n.(*cc.ExpressionList); ok && list.ExpressionList == nil {
			n = list.AssignmentExpression
		} else {
			return n
		}
	}
}

// known returns the value that the parser found for a literal, an enumerator or a sizeof.
func (b *builder) known(n cc.ExpressionNode) arith.Int {
	switch v := n.Value().(type) {
	case cc.Int64Value:
		return arith.Of(int64(v))
	case cc.UInt64Value:
		return arith.OfBig(new(big.Int).SetUint64(uint64(v)))
	}
	b.refuse(n, "this is not an integer constant; make it one")
	return arith.Int{}
}

func (b *builder) primary(n *cc.PrimaryExpression) *Expr {
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		if _, isEnumerator := n.ResolvedTo().(*cc.Enumerator); !isEnumerator {
			o := b.variable(n)
			return &Expr{Kind: Variable, Type: o.Type, Object: o}
		}
		if v := b.known(n); intType.Range().Contains(v) {
			return constant(v, intType)
		} else if !integer(32, false).Range().Contains(v) {
			b.refuse(n, "this enumerator needs more than 32 bits, so its type depends on the compiler; make it a const variable")
		}
		fallthrough
	case cc.PrimaryExpressionInt, cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		if n.Case == cc.PrimaryExpressionChar && isMultibyte(n.Token.SrcStr()) {
			b.refuse(n, "this character takes more than one byte, so its value depends on the compiler; write the number")
		}
		t := b.typeOf(n.Type(), n, "this constant")
		return constant(t.Range().Wrap(b.known(n)), t)
	case cc.PrimaryExpressionExpr:
		return b.expr(n.ExpressionList)
	case cc.PrimaryExpressionFloat:
		b.unsupported(n, n.Token.SrcStr()+" is a floating-point number", "floats")
	case cc.PrimaryExpressionString, cc.PrimaryExpressionLString:
		b.unsupported(n, "this string is used as a pointer", "pointers")
	case cc.PrimaryExpressionStmt:
		b.unsupported(n, "this is a statement expression", "({ … })")
	case cc.PrimaryExpressionGeneric:
		b.unsupported(n, "this selects by type", "_Generic")
	}
	return nil
}

func isMultibyte(literal string) bool {
	return utf8.RuneCountInString(literal) < len(literal) || strings.HasPrefix(strings.ToLower(literal), `'\u`)
}

func (b *builder) postfix(n *cc.PostfixExpression) *Expr {
	switch n.Case {
	case cc.PostfixExpressionCall:
		return b.call(n)
	case cc.PostfixExpressionIndex:
		array, index := b.expr(n.PostfixExpression), b.expr(n.ExpressionList)
		if index.Type.Kind == Array {
			array, index = index, array
		}
		if array.Type.Kind != Array || index.Type.Kind != Integer {
			b.refuse(n, "only an array can be indexed, and only by an integer; correct it")
		}
		return &Expr{Kind: Index, Type: array.Type.Elem, X: array, Y: index}
	case cc.PostfixExpressionSelect:
		return b.member(b.expr(n.PostfixExpression), n.Token2)
	case cc.PostfixExpressionPSelect:
		return b.member(b.register(n.PostfixExpression, n.Token), n.Token2)
	case cc.PostfixExpressionInc:
		return b.increment(n.PostfixExpression, ir.Add, true)
	case cc.PostfixExpressionDec:
		return b.increment(n.PostfixExpression, ir.Sub, true)
	case cc.PostfixExpressionComplit:
		t := b.typeOf(n.TypeName.Type(), n, "this compound literal")
		if t.Volatile || saysVolatile(n.TypeName) {
			b.refuse(n, "sempath does not model a volatile compound literal; declare a variable")
		}
		o := &Object{Type: t, Pos: b.pos(n), Written: true}
		return &Expr{Kind: Literal, Type: t, Object: o, Init: b.braces(t, 0, n.InitializerList, nil)}
	default:
		return b.expr(n.PrimaryExpression)
	}
}

func (b *builder) member(e *Expr, name cc.Token) *Expr {
	way := e.Type.lookup(name.SrcStr())
	if way == nil {
		b.refuse(name, "there is no member %s here; correct it", name.SrcStr())
	}
	for _, f := range way {
		e = &Expr{Kind: Member, Type: f.Type, X: e, Field: f}
	}
	return e
}

// register takes the one pointer that needs no model of memory: a constant
// address of something volatile, whose reads are input wherever it is.
func (b *builder) register(address cc.ExpressionNode, operator cc.Token) *Expr {
	if cast, ok := unparen(address).(*cc.CastExpression); ok {
		pointer, isPointer := cast.TypeName.Type().(*cc.PointerType)
		if isPointer && cc.IsIntegerType(cast.CastExpression.Type()) && isConstant(b.expr(cast.CastExpression)) {
			t := b.typeOf(pointer.Elem(), address, "what this points to").volatileIf(saysVolatile(cast.TypeName))
			if t.Kind != Void && allVolatile(t) {
				return &Expr{Kind: Variable, Type: t, Object: &Object{Type: t, Static: true}}
			}
		}
	}
	b.unsupported(operator, "this "+operator.SrcStr()+" follows a pointer", "pointers")
	return nil
}

func isConstant(e *Expr) bool {
	if e == nil || e.Kind == Constant {
		return true
	}
	return Convert <= e.Kind && e.Kind <= Conditional && isConstant(e.X) && isConstant(e.Y) && isConstant(e.Z)
}

func (b *builder) unary(n *cc.UnaryExpression) *Expr {
	switch n.Case {
	case cc.UnaryExpressionInc:
		return b.increment(n.UnaryExpression, ir.Add, false)
	case cc.UnaryExpressionDec:
		return b.increment(n.UnaryExpression, ir.Sub, false)
	case cc.UnaryExpressionNot:
		return &Expr{Kind: Not, Type: intType, X: b.integer(n.CastExpression)}
	case cc.UnaryExpressionPlus:
		x := b.integer(n.CastExpression)
		return &Expr{Kind: Convert, Type: promoted(x.Type), X: x}
	case cc.UnaryExpressionMinus, cc.UnaryExpressionCpl:
		x, kind := b.integer(n.CastExpression), Negate
		if n.Case == cc.UnaryExpressionCpl {
			kind = Complement
		}
		return &Expr{Kind: kind, Type: promoted(x.Type), X: convert(x, promoted(x.Type))}
	case cc.UnaryExpressionSizeofExpr, cc.UnaryExpressionSizeofType, cc.UnaryExpressionAlignofExpr, cc.UnaryExpressionAlignofType:
		return constant(b.known(n), b.long(false))
	case cc.UnaryExpressionDeref:
		return b.register(n.CastExpression, n.Token)
	case cc.UnaryExpressionAddrof, cc.UnaryExpressionLabelAddr:
		b.unsupported(n, "this "+n.Token.SrcStr()+" makes a pointer", "pointers")
	default:
		b.unsupported(n, n.Token.SrcStr()+" takes a complex number", "floats")
	}
	return nil
}

func (b *builder) long(signed bool) *Type {
	if b.config.ILP32 {
		return integer(32, signed)
	}
	return integer(64, signed)
}

func (b *builder) binary(left cc.ExpressionNode, operator cc.Token, right cc.ExpressionNode) *Expr {
	e := &Expr{Kind: Binary, Op: operators[string(operator.Src())], Type: intType, X: b.integer(left), Y: b.integer(right)}
	if e.Op == ir.And || e.Op == ir.Or {
		e.Kind = Logical
		return e
	}
	t := operandType(e.Op, e.X, &e.Y)
	if e.X = convert(e.X, t); !e.Op.Compares() {
		e.Type = t
	}
	return e
}

// operandType returns the type in which x op y is computed, and converts y for it.
func operandType(op ir.Op, x *Expr, y **Expr) *Type {
	if op == ir.Shl || op == ir.Shr {
		return promoted(x.Type)
	}
	t := common(x.Type, (*y).Type)
	*y = convert(*y, t)
	return t
}

func (b *builder) conditional(n *cc.ConditionalExpression) *Expr {
	if n.ExpressionList == nil {
		b.refuse(n.Token, "sempath does not model ?: with no middle operand; write it out")
	}
	e := &Expr{Kind: Conditional, X: b.integer(n.LogicalOrExpression), Y: b.value(n.ExpressionList), Z: b.value(n.ConditionalExpression)}
	switch y, z := e.Y.Type, e.Z.Type; {
	case y.Kind == Integer && z.Kind == Integer:
		e.Type = common(y, z)
	case y.same(z):
		e.Type = y
	default:
		e.Type = voidType
	}
	e.Y, e.Z = convert(e.Y, e.Type), convert(e.Z, e.Type)
	return e
}

// target is an expression that is written to.
func (b *builder) target(n cc.ExpressionNode) *Expr {
	e := b.value(n)
	root := e
	for root.Kind == Member || root.Kind == Index {
		root = root.X
	}
	if root.Object == nil {
		b.refuse(n, "this is not a variable, so it cannot be written to; correct it")
	}
	root.Object.Written = true
	return e
}

func (b *builder) assignment(n *cc.AssignmentExpression) *Expr {
	if n.Case == cc.AssignmentExpressionAssign {
		x := b.target(n.UnaryExpression)
		return &Expr{Kind: Assign, Type: x.Type, X: x, Y: b.converted(n.AssignmentExpression, x.Type)}
	}
	symbol := n.Token.SrcStr()
	return b.update(n.UnaryExpression, operators[symbol[:len(symbol)-1]], b.integer(n.AssignmentExpression))
}

func (b *builder) increment(n cc.ExpressionNode, op ir.Op, postfix bool) *Expr {
	e := b.update(n, op, constant(arith.Of(1), intType))
	e.Postfix = postfix
	return e
}

func (b *builder) update(target cc.ExpressionNode, op ir.Op, y *Expr) *Expr {
	x := b.target(target)
	if x.Type.Kind != Integer {
		b.refuse(target, "an integer is needed here; correct it")
	}
	via := operandType(op, x, &y)
	return &Expr{Kind: Update, Op: op, Type: x.Type, Via: via, X: x, Y: y}
}
