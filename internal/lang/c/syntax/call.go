package syntax

import (
	"path"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// callSite is a call. Only that of a function by its name has a callee.
type callSite struct {
	*cc.PostfixExpression
	name   string
	callee *cc.Declarator
	args   []cc.ExpressionNode
}

func (b *builder) call(n *cc.PostfixExpression) *Expr {
	c := callSite{PostfixExpression: n, name: text.Excerpt(cc.NodeSource(n.PostfixExpression))}
	if name, ok := unparen(n.PostfixExpression).(*cc.PrimaryExpression); ok {
		if d, _ := name.ResolvedTo().(*cc.Declarator); d != nil && d.Type().Kind() == cc.Function {
			c.name, c.callee = name.Token.SrcStr(), d
		}
	}
	for list := n.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		c.args = append(c.args, list.AssignmentExpression)
	}
	if c.callee == nil {
		return b.indirectCall(c)
	}
	if e := b.maskAccess(c); e != nil {
		return e
	}
	if e := b.atomicAccess(c); e != nil {
		return e
	}
	// Benchmarks give reach_error a body only so that they link.
	if b.defined(c.name) == nil || c.name == "reach_error" || c.name == "__VERIFIER_error" {
		if e := b.builtin(c); e != nil {
			return e
		}
	}
	if def := b.defined(c.name); def != nil {
		def.called = true
	}
	f := b.resolve(c.name, c.callee, c)
	return b.callOf(c, &Expr{Kind: FuncAddress, Type: b.pointerTo(voidType), Func: f}, f)
}

func (b *builder) indirectCall(c callSite) *Expr {
	pointer := b.value(c.PostfixExpression.PostfixExpression)
	if pointer.Type.Kind != Pointer || b.pointee(pointer.Type, c).Kind != Function {
		b.refuse(c, "%s is not a function; correct the call", c.name)
	}
	t := pointer.Type.pointee
	return b.callOf(c, pointer, b.prototype(c.name, t.declared.(*cc.FunctionType), t.qualifiers, nil, c))
}

// callOf converts the arguments for a function like f.
func (b *builder) callOf(c callSite, callee *Expr, f *Func) *Expr {
	if !f.Variadic || len(c.args) < len(f.Params) {
		b.wantArguments(c, len(f.Params))
	}
	e := &Expr{Kind: Call, Type: f.Result, X: callee, Pos: b.pos(c)}
	for i, arg := range c.args {
		switch {
		case isStream(arg):
			e.Args = append(e.Args, convert(b.number(1), b.pointerTo(voidType)))
		case i < len(f.Params):
			e.Args = append(e.Args, b.converted(arg, f.Params[i].Type))
		default:
			e.Args = append(e.Args, b.extraArgument(arg, f))
		}
	}
	return e
}

// extraArgument applies the default argument promotions. Text after a format is
// taken to be shown, as in log("%s", name), and so not to be written.
func (b *builder) extraArgument(n cc.ExpressionNode, f *Func) *Expr {
	e := b.value(n)
	switch t := e.Type; {
	case t.Kind == Void:
		b.wantInteger(e, n)
	case t.Kind == Float:
		return convert(e, b.double)
	case t.Kind == Pointer && len(f.Params) > 0 && f.Params[len(f.Params)-1].Type.ToConst && !strings.Contains(f.Name, "scan"):
		if pointer, ok := n.Type().(*cc.PointerType); ok && pointer.Elem().Size() == 1 {
			return convert(e, b.pointerTo(b.char.qualified(true, false)))
		}
	}
	return convert(e, b.promoted(e.Type))
}

// defined returns the user's definition of a function, or nil.
func (b *builder) defined(name string) *definition {
	if def := b.functions[name]; def != nil || b.isLibrary {
		return def
	}
	return b.linked.functions[name]
}

// resolve finds a function among the user's, then in the library, and else takes it as external.
func (b *builder) resolve(name string, d *cc.Declarator, at cc.Node) *Func {
	if def := b.defined(name); def != nil {
		return b.function(def)
	}
	isStub := !b.isLibrary && b.matchesStub(name)
	def := b.libraryFunction(name)
	if def == nil {
		def = b.libraryFunction(strings.TrimPrefix(name, "__builtin_"))
	}
	if def != nil {
		// A pattern such as * is not meant for memcpy.
		f := b.function(def)
		if !isStub || !f.Stub && slices.ContainsFunc(f.Params, func(p *Object) bool { return p.Type.Kind == Pointer }) {
			return f
		}
	}
	if f := b.externals[name]; f != nil && len(f.Params) > 0 {
		return f
	}
	f := b.prototype(name, d.Type().(*cc.FunctionType), b.declarators[d], b.parameters[d], at)
	if old := b.externals[name]; old != nil && old.Result.same(f.Result) && len(f.Params) == 0 {
		return old
	}
	f.Stub, b.externals[name] = isStub, f
	b.noteMasking(f, false)
	return f
}

func (b *builder) matchesStub(name string) bool {
	return slices.ContainsFunc(b.config.Stubs, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

func (b *builder) unusedStubs(units []*cc.AST) (names []string) {
	for _, ast := range units {
		for d := range prototypes(ast) {
			name := d.Name()
			if b.sources[d.Position().Filename] != nil && b.linked.functions[name] == nil && !d.IsStatic() && libraryIndex()[name] == "" &&
				(b.matchesStub(name) || strings.HasPrefix(name, "__VERIFIER_nondet_")) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// prototype returns a function with no body. One that lists no parameters takes any.
func (b *builder) prototype(name string, t *cc.FunctionType, result *qualifiers, params []*qualifiers, at cc.Node) *Func {
	f := &Func{Name: name, Result: b.typeOf(t.Result(), result, at, "the result of "+name), Variadic: t.IsVariadic() || len(t.Parameters()) == 0}
	for i, param := range t.Parameters() {
		var q *qualifiers
		if i < len(params) {
			q = params[i]
		}
		if param.Type().Kind() != cc.Void {
			f.Params = append(f.Params, &Object{Type: b.typeOf(param.Type(), q, at, "a parameter of "+name)})
		}
	}
	return f
}

func (b *builder) functionAddress(d *cc.Declarator, n *cc.PrimaryExpression) *Expr {
	t := &Type{Kind: Function, declared: d.Type(), qualifiers: b.declarators[d]}
	return &Expr{Kind: FuncAddress, Type: b.pointerTo(t), Func: b.resolve(n.Token.SrcStr(), d, n)}
}

func (b *builder) wantArguments(c callSite, n int) {
	if len(c.args) != n {
		b.refuse(c, "%s takes %s, not %d; correct the call", c.name, text.Count(n, "argument"), len(c.args))
	}
}

func (b *builder) result(c callSite) *Type {
	return b.typeOf(c.callee.Type().(*cc.FunctionType).Result(), b.declarators[c.callee], c, "the result of "+c.name)
}

// builtin returns what a function does that is not written in C, or nil.
func (b *builder) builtin(c callSite) *Expr {
	switch c.name {
	case "exit", "_Exit", "_exit", "abort", "__builtin_trap":
		return sequence(b.unused(c.args), &Expr{Kind: Exit, Type: voidType})
	case "reach_error", "__VERIFIER_error", "__assert_fail":
		return sequence(b.unused(c.args), &Expr{Kind: Fault, Type: voidType, Site: b.faultSite(c)})
	case "assert":
		b.wantArguments(c, 1)
		return &Expr{Kind: Assert, Type: voidType, Site: b.faultSite(c), X: b.condition(c.args[0])}
	case "assume", "__VERIFIER_assume":
		b.wantArguments(c, 1)
		return &Expr{Kind: Assume, Type: voidType, X: b.condition(c.args[0])}
	case "__builtin_expect":
		b.wantArguments(c, 2)
		return sequence(b.unused(c.args[1:]), b.converted(c.args[0], b.long(true)))
	case "__builtin_unreachable":
		return &Expr{Kind: Intrinsic, Name: "unreachable", Type: b.int}
	case "__builtin_constant_p": // gcc too may say no
		return b.number(0)
	case "__builtin_va_arguments":
		return &Expr{Kind: Intrinsic, Name: "arguments", Type: b.pointerTo(voidType)}
	}
	if name, ok := strings.CutPrefix(c.name, "__intrinsic_"); ok && b.isLibrary {
		e := &Expr{Kind: Intrinsic, Name: name, Type: b.fn.Result}
		for _, arg := range c.args {
			e.Args = append(e.Args, b.value(arg))
		}
		return e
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
		"bool": boolType, "_Bool": boolType, "char": b.char, "uchar": integer(8, false), "u8": integer(8, false),
		"short": integer(16, true), "ushort": integer(16, false), "u16": integer(16, false),
		"int": b.int, "uint": integer(b.int.Bits, false), "unsigned": integer(b.int.Bits, false), "u32": integer(32, false),
		"long": b.long(true), "ulong": b.long(false), "size_t": b.size,
		"longlong": integer(64, true), "ulonglong": integer(64, false),
		"float": {Kind: Float, Size: 4, Bits: 32}, "double": b.double,
	}[suffix]
	if t == nil {
		b.refuse(c, "%s is not declared, and %s is no type that sempath knows; declare it", c.name, suffix)
	}
	return t
}

func (b *builder) input(c callSite, t *Type) *Expr {
	if t.Kind == Void {
		return b.unused(c.args)
	}
	e := &Expr{Kind: Input, Type: t, Func: &Func{Name: c.name, Result: t}}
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

// passive evaluates an argument for its effects.
func (b *builder) passive(n cc.ExpressionNode) *Expr {
	if s, isString := stringLiteral(n); isString {
		b.noteText(s)
		return b.nothing()
	}
	if isStream(n) {
		return b.nothing()
	}
	return b.discarded(n)
}

func isStream(n cc.ExpressionNode) bool {
	name, ok := unparen(n).(*cc.PrimaryExpression)
	if !ok || !slices.Contains([]string{"stdin", "stdout", "stderr"}, name.Token.SrcStr()) {
		return false
	}
	d, ok := name.ResolvedTo().(*cc.Declarator)
	return ok && d.IsExtern()
}
