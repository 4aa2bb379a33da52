package syntax

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
)

func constant(v arith.Int, t *Type) *Expr { return &Expr{Kind: Constant, Type: t, Value: v} }

func (b *builder) number(n int) *Expr { return constant(arith.Of(int64(n)), b.int) }

func (b *builder) nothing() *Expr { return convert(b.number(0), voidType) }

func variable(o *Object) *Expr { return &Expr{Kind: Variable, Type: o.Type, Object: o} }

func convert(e *Expr, to *Type) *Expr {
	if e.Type == to || e.Type.same(to) && to.Kind != Pointer {
		return e
	}
	return &Expr{Kind: Convert, Type: to, X: e}
}

func sequence(first, then *Expr) *Expr {
	return &Expr{Kind: Sequence, Type: then.Type, X: first, Y: then}
}

// value is expr where an array decays to a pointer.
func (b *builder) value(n cc.ExpressionNode) *Expr { return b.decayed(b.expr(n)) }

func (b *builder) integer(n cc.ExpressionNode) *Expr { return b.wantInteger(b.value(n), n) }

func (b *builder) wantInteger(e *Expr, at cc.Node) *Expr {
	if e.Type.Kind != Integer {
		b.refuse(at, "an integer is needed here, and this has no such value; use it as a statement of its own")
	}
	return e
}

// scalar is a number or a pointer.
func (b *builder) scalar(n cc.ExpressionNode) *Expr {
	e := b.value(n)
	if !e.Type.Scalar() {
		b.wantInteger(e, n)
	}
	return e
}

// condition is an integer or a pointer that is 0 exactly if n is.
func (b *builder) condition(n cc.ExpressionNode) *Expr {
	e := b.scalar(n)
	if e.Type.Kind == Float {
		return convert(e, boolType)
	}
	return e
}

func (b *builder) discarded(n cc.ExpressionNode) *Expr { return convert(b.value(n), voidType) }

// converted is a value as if by assignment to the type.
func (b *builder) converted(n cc.ExpressionNode, to *Type) *Expr {
	return b.assignable(b.value(n), to, n)
}

func (b *builder) assignable(e *Expr, to *Type, at cc.Node) *Expr {
	switch from := e.Type; {
	case to.Kind == Void:
	case to.Scalar() && !from.Scalar():
		b.wantInteger(e, at)
	case from.Kind == Float && to.Kind == Pointer, from.Kind == Pointer && to.Kind == Float:
		b.refuse(at, "a pointer and a floating-point number do not convert; correct it")
	case !to.Scalar() && !from.same(to):
		b.refuse(at, "this value does not have the struct type that is needed here; correct it")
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
		return b.cast(n)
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

func (b *builder) cast(n *cc.CastExpression) *Expr {
	t := b.namedType(n.TypeName, n, "the result of this cast")
	if _, isName := unparen(n.CastExpression).(*cc.PrimaryExpression); isName && t.Kind == Void && n.CastExpression.Type().Kind() == cc.Ptr {
		return b.nothing() // (void)argv is no use of it
	}
	return b.converted(n.CastExpression, t)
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

// known returns the value that the parser found for a literal or a sizeof.
func (b *builder) known(n cc.ExpressionNode) arith.Int {
	v, isInteger := integerValue(n.Value())
	if !isInteger {
		b.refuse(n, "this is not an integer constant; make it one")
	}
	return v
}

func integerValue(v cc.Value) (arith.Int, bool) {
	switch v := v.(type) {
	case cc.Int64Value:
		return arith.Of(int64(v)), true
	case cc.UInt64Value:
		return arith.OfBig(new(big.Int).SetUint64(uint64(v))), true
	}
	return arith.Int{}, false
}

func (b *builder) primary(n *cc.PrimaryExpression) *Expr {
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		if e, isEnumerator := n.ResolvedTo().(*cc.Enumerator); isEnumerator {
			return b.enumerator(e, n)
		}
		return b.name(n)
	case cc.PrimaryExpressionInt, cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		if n.Case == cc.PrimaryExpressionChar && isMultibyte(n.Token.SrcStr()) {
			b.refuse(n, "this character takes more than one byte, so its value depends on the compiler; write the number")
		}
		t := b.typeOf(n.Type(), nil, n, "this constant")
		return constant(t.Range().Wrap(b.known(n)), t)
	case cc.PrimaryExpressionExpr:
		return b.expr(n.ExpressionList)
	case cc.PrimaryExpressionFloat:
		return b.floatLiteral(n)
	case cc.PrimaryExpressionString:
		s, _ := stringLiteral(n)
		return b.stringObject(s)
	case cc.PrimaryExpressionLString:
		b.unsupported(n, "this string is wide", "such strings")
	case cc.PrimaryExpressionStmt:
		return b.statements(n.CompoundStatement)
	case cc.PrimaryExpressionGeneric:
		b.unsupported(n, "this selects by type", "_Generic")
	}
	return nil
}

func isMultibyte(literal string) bool {
	return utf8.RuneCountInString(literal) < len(literal) || strings.HasPrefix(strings.ToLower(literal), `'\u`)
}

// floatLiteral rounds once, from the digits to the literal's own type.
func (b *builder) floatLiteral(n *cc.PrimaryExpression) *Expr {
	t := b.typeOf(n.Type(), nil, n, n.Token.SrcStr())
	f, _ := strconv.ParseFloat(strings.TrimRight(n.Token.SrcStr(), "fFlL"), int(t.Bits)) // too large is infinite, as in gcc
	bits := math.Float64bits(f)
	if t.Bits == 32 {
		bits = uint64(math.Float32bits(float32(f)))
	}
	return constant(arith.OfBig(new(big.Int).SetUint64(bits)), t)
}

// stringObject is the array of these bytes. Equal strings share one, as in gcc.
func (b *builder) stringObject(s string) *Expr {
	if b.strings[s] == nil {
		if !b.isLibrary {
			b.noteText(s)
		}
		t := ArrayOf(b.char, len(s))
		t.Const = true
		name := strconv.QuoteToASCII(text.Shorten(strings.ReplaceAll(s[:len(s)-1], "[", "("), 20))
		b.strings[s] = &Object{Name: name, Type: t, Static: true, Used: true, Align: 1, Init: characters(part{t, 0}, s, nil)}
	}
	return variable(b.strings[s])
}

func (b *builder) postfix(n *cc.PostfixExpression) *Expr {
	switch n.Case {
	case cc.PostfixExpressionCall:
		return b.call(n)
	case cc.PostfixExpressionIndex:
		return b.subscript(n)
	case cc.PostfixExpressionSelect:
		return b.member(b.expr(n.PostfixExpression), n.Token2)
	case cc.PostfixExpressionPSelect:
		return b.member(b.deref(b.value(n.PostfixExpression), n), n.Token2)
	case cc.PostfixExpressionInc:
		return b.increment(n.PostfixExpression, ir.Add, true)
	case cc.PostfixExpressionDec:
		return b.increment(n.PostfixExpression, ir.Sub, true)
	case cc.PostfixExpressionComplit:
		return b.compoundLiteral(n)
	case cc.PostfixExpressionPrimary:
	}
	return b.expr(n.PrimaryExpression)
}

// literalName is the name of every static compound literal.
const literalName = "(literal)"

func (b *builder) compoundLiteral(n *cc.PostfixExpression) *Expr {
	declared := n.TypeName.Type()
	if declared.IsIncomplete() {
		declared = n.Type().Undecay()
	}
	t := b.typeOf(declared, b.qualifiersOfName(n.TypeName), n, "this compound literal")
	if t.Volatile {
		b.refuse(n, "sempath does not model a volatile compound literal; declare a variable")
	}
	o := &Object{Name: literalName, Type: t, Pos: b.pos(n), Align: t.Align, Used: true, Static: b.fn == nil}
	inits := b.braces(t, 0, n.InitializerList, nil)
	if o.Static {
		o.Init = inits
		return variable(o)
	}
	o.Name, o.Written = "", true
	b.blocks.block.Scope = append(b.blocks.block.Scope, o)
	return &Expr{Kind: Literal, Type: t, Object: o, Init: inits}
}

func (b *builder) member(e *Expr, name cc.Token) *Expr {
	way := e.Type.lookup(name.SrcStr())
	if way == nil {
		b.refuse(name, "there is no member %s here; correct it", name.SrcStr())
	}
	for _, f := range way {
		e = &Expr{Kind: Member, Type: f.Type.qualified(e.Type.Const, e.Type.Volatile), X: e, Field: f}
	}
	return e
}
