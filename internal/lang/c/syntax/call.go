package syntax

import (
	"path"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// callSite is a call of a function by its name.
type callSite struct {
	*cc.PostfixExpression
	name   string
	callee *cc.Declarator
	args   []cc.ExpressionNode
}

func (b *builder) call(n *cc.PostfixExpression) *Expr {
	c := callSite{PostfixExpression: n}
	if name, ok := unparen(n.PostfixExpression).(*cc.PrimaryExpression); ok {
		c.name = name.Token.SrcStr()
		c.callee, _ = name.ResolvedTo().(*cc.Declarator)
	}
	if c.callee == nil || c.callee.Type().Kind() != cc.Function {
		b.unsupported(n, "this call goes through a function pointer", "pointers")
	}
	for list := n.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		c.args = append(c.args, list.AssignmentExpression)
	}
	// Benchmarks give reach_error a body only so that they link.
	if def := b.definitions[c.name]; def != nil && c.name != "reach_error" && c.name != "__VERIFIER_error" {
		return b.defined(c, b.function(def, n))
	}
	if e := b.library(c); e != nil {
		return e
	}
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, c.name)
		return ok
	}
	if !slices.ContainsFunc(b.config.Stubs, matches) {
		b.refuse(n, "%s is an unknown external function; define it, or pass --stub %[1]s to take its result as input", c.name)
	}
	b.stubbed[c.name] = true
	return b.input(c, b.result(c))
}

func (b *builder) defined(c callSite, f *Func) *Expr {
	b.wantArguments(c, len(f.Params))
	e := &Expr{Kind: Call, Type: f.Result, Func: f}
	for i, param := range f.Params {
		e.Args = append(e.Args, b.converted(c.args[i], param.Type))
	}
	return e
}

func (b *builder) wantArguments(c callSite, n int) {
	if len(c.args) != n {
		b.refuse(c, "%s takes %s, not %d; correct the call", c.name, text.Count(n, "argument"), len(c.args))
	}
}

func (b *builder) result(c callSite) *Type {
	return b.typeOf(c.callee.Type().(*cc.FunctionType).Result(), c, "the result of "+c.name)
}

// library returns what a function that we know does, or nil.
func (b *builder) library(c callSite) *Expr {
	switch c.name {
	case "exit", "_Exit", "_exit", "abort":
		return sequence(b.unused(c.args), &Expr{Kind: Exit, Type: voidType})
	case "reach_error", "__VERIFIER_error", "__assert_fail":
		return sequence(b.unused(c.args), &Expr{Kind: Fault, Type: voidType, Site: b.faultSite(c)})
	case "assert":
		b.wantArguments(c, 1)
		return &Expr{Kind: Assert, Type: voidType, Site: b.faultSite(c), X: b.integer(c.args[0])}
	case "assume", "__VERIFIER_assume":
		b.wantArguments(c, 1)
		return &Expr{Kind: Assume, Type: voidType, X: b.integer(c.args[0])}
	case "__builtin_expect":
		b.wantArguments(c, 2)
		return sequence(b.unused(c.args[1:]), b.converted(c.args[0], b.long(true)))
	}
	if suffix, ok := strings.CutPrefix(c.name, "__VERIFIER_nondet_"); ok {
		return b.input(c, b.nondetType(c, suffix))
	}
	return b.stdio(c)
}

func (b *builder) faultSite(c callSite) *Site {
	from, to := offset(c), offset(c.Token2)
	if to > from {
		to++
	}
	return b.site(c, lts.Fault, from, to)
}

// nondetType is the declared result of __VERIFIER_nondet_*, or else the one that its name gives.
func (b *builder) nondetType(c callSite, suffix string) *Type {
	if !c.callee.IsSynthetic() && b.sources[c.callee.Position().Filename] != nil && offset(c.callee) != offset(c) {
		return b.result(c)
	}
	t := map[string]*Type{
		"bool": boolType, "_Bool": boolType, "char": integer(8, true), "uchar": integer(8, false), "u8": integer(8, false),
		"short": integer(16, true), "ushort": integer(16, false), "u16": integer(16, false),
		"int": intType, "uint": integer(32, false), "unsigned": integer(32, false), "u32": integer(32, false),
		"long": b.long(true), "ulong": b.long(false), "size_t": b.long(false),
		"longlong": integer(64, true), "ulonglong": integer(64, false),
	}[suffix]
	if t == nil {
		b.refuse(c, "%s is not declared, and %s is no integer type that sempath knows; declare it with an integer result", c.name, suffix)
	}
	return t
}

func (b *builder) input(c callSite, t *Type) *Expr {
	if t.Kind == Void {
		return b.unused(c.args)
	}
	e := &Expr{Kind: Input, Type: t}
	if len(c.args) == 0 {
		return e
	}
	return sequence(b.unused(c.args), e)
}

// unused evaluates arguments that go nowhere.
func (b *builder) unused(args []cc.ExpressionNode) *Expr {
	e := &Expr{Kind: Output, Type: voidType}
	for _, arg := range args {
		e.Args = append(e.Args, b.passive(arg))
	}
	return e
}

// passive evaluates an argument for its effects. It may be a pointer through
// which the callee can change no variable: a string, a stream or a constant address.
func (b *builder) passive(n cc.ExpressionNode) *Expr {
	nothing := convert(constant(arith.Int{}, intType), voidType)
	if n.Type().Kind() != cc.Ptr {
		return b.discarded(n)
	}
	switch n := unparen(n).(type) {
	case *cc.PrimaryExpression:
		if n.Case == cc.PrimaryExpressionString || slices.Contains([]string{"__func__", "stdout", "stderr"}, n.Token.SrcStr()) {
			return nothing
		}
	case *cc.CastExpression:
		return b.passive(n.CastExpression)
	case *cc.ConditionalExpression:
		if n.ExpressionList != nil {
			return &Expr{
				Kind: Conditional, Type: voidType,
				X: b.integer(n.LogicalOrExpression), Y: b.passive(n.ExpressionList), Z: b.passive(n.ConditionalExpression),
			}
		}
	}
	return b.discarded(n)
}
