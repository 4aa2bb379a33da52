package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// builder turns the parser's trees into ours, one mentioned function at a time.
type builder struct {
	target
	config  Config
	main    *source
	sources map[string]*source

	linked      symbols       // what is not static
	definitions []*definition // of the user's functions, by name, but for the weak ones that gave way
	externals   map[string]*Func
	library     library
	pending     []*definition // whose bodies are still to be built

	declarators     map[*cc.Declarator]*qualifiers
	parameters      map[*cc.Declarator][]*qualifiers // by function
	anonymous       map[cc.Type]*qualifiers          // of members with no name
	records         map[*cc.Field]*Type              // by their first member
	enums           map[tokenKey]enumForm            // by their first enumerator
	wideEnumerators map[*cc.Enumerator]*Type
	strings         map[string]*Object
	sites           map[siteKey]*Site
	anyIgnores      bool

	loneCharacters []byte

	*body // of the function being built; in a static initialiser it has no fn
}

// build links the units. parseLibrary reads a file of the C library for the same target.
func build(units []*cc.AST, parseLibrary func(name, content string) (*cc.AST, error),
	main *source, sources map[string]*source, config Config,
) (p *Program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Refusal:
			err = r.Pos.Errorf("%s; %s", r.Cause, cmp.Or(r.Advice, "rewrite it"))
		default: // the parser lets some broken trees through
			err = lts.Pos{File: main.name}.Errorf("the C parser misread this file (%v); check that a C compiler takes it", r)
		}
	}()
	b := &builder{
		target: newTarget(units[0].ABI), config: config, main: main, sources: sources,
		linked: newSymbols(), externals: map[string]*Func{}, library: library{parse: parseLibrary},
		declarators: map[*cc.Declarator]*qualifiers{}, parameters: map[*cc.Declarator][]*qualifiers{}, anonymous: map[cc.Type]*qualifiers{},
		records: map[*cc.Field]*Type{}, enums: map[tokenKey]enumForm{}, strings: map[string]*Object{}, sites: map[siteKey]*Site{},
		wideEnumerators: map[*cc.Enumerator]*Type{},
	}
	for _, s := range sources {
		b.anyIgnores = b.anyIgnores || s.above != nil
	}
	all := newSymbols()
	for _, ast := range units {
		statics := b.link(ast, b.linked).functions
		maps.Copy(all.functions, statics)
		b.definitions = slices.AppendSeq(b.definitions, maps.Values(statics))
	}
	maps.Copy(all.functions, b.linked.functions)
	b.definitions = slices.AppendSeq(b.definitions, maps.Values(b.linked.functions))
	slices.SortStableFunc(b.definitions, func(x, y *definition) int { return cmp.Compare(x.name(), y.name()) })
	entry := all.functions[config.Entry]
	if entry == nil {
		return nil, b.noEntry(all)
	}
	p = &Program{Entry: b.function(entry), Sources: map[string]string{}, PointerBits: b.size.Bits}
	b.givePointees(entry)
	b.buildPending()
	if err := b.findHandlers(p, units, all); err != nil {
		return nil, err
	}
	b.findSuspects(p, units, entry)
	p.Defines = func(name string) bool { return b.linked.functions[name] != nil }
	p.UnusedStubs, p.LoneCharacters = b.unusedStubs(units), b.loneCharacters
	for name, s := range sources {
		p.Sources[name] = s.text
	}
	return p, nil
}

func (b *builder) buildPending() {
	for ; len(b.pending) > 0; b.pending = b.pending[1:] {
		b.buildBody(b.pending[0])
	}
}

func (b *builder) noEntry(all symbols) error {
	advice := "it defines none"
	if names := slices.Sorted(maps.Keys(all.functions)); len(names) > 0 {
		advice = "choose one with --entry: " + text.Shorten(strings.Join(names, ", "), 200)
	}
	return lts.Pos{File: b.config.Name}.Errorf("there is no function %s; %s", text.Safe(b.config.Entry), advice)
}

// function returns a defined function, whose body is built later.
func (b *builder) function(def *definition) *Func {
	if def.fn != nil {
		return def.fn
	}
	d := def.Declarator
	signature := d.Type().(*cc.FunctionType)
	f := &Func{
		Name: d.Name(), Result: b.typeOf(signature.Result(), b.declarators[d], d, "the result of "+d.Name()), Variadic: signature.IsVariadic(),
		Pos: b.pos(d), Library: def.unit.isLibrary, Stub: slices.Contains(b.config.Stubs, d.Name()),
	}
	def.body, f.Uses = newBody(f, def.unit), func() []Use { return b.uses(b.reachedFrom(def)...) }
	for _, param := range signature.Parameters() {
		if param.Type().Kind() == cc.Void {
			continue
		}
		if param.Declarator == nil {
			b.refuse(d, "a parameter of %s has no name or no type; declare it", f.Name)
		}
		def.body.params[param.Name()] = &declared{declarator: param.Declarator, defined: true, owner: f}
		f.Params = append(f.Params, b.object(def.body.params[param.Name()], param.Declarator))
	}
	f.Internal = def.unit.functions[f.Name] == def && !f.Library
	b.noteMasking(f, true)
	def.fn, b.pending = f, append(b.pending, def)
	return f
}

func (b *builder) buildBody(def *definition) {
	b.body = def.body
	b.ignored = b.anyIgnores && (b.ignoredAbove(def) || b.ignoredLine(def.CompoundStatement.Token))
	b.fn.Body = b.block(def.CompoundStatement)
	b.resolveJumps()
	b.fn.End = &Site{Pos: b.pos(def.CompoundStatement.Token2), Text: "the end of " + b.fn.Name}
}

// givePointees makes an object for each pointer parameter of the entry function
// to point to: the array that it is declared as, or else one of its type.
func (b *builder) givePointees(entry *definition) {
	for _, param := range entry.fn.Params {
		d, t := entry.body.params[param.Name].declarator, param.Type
		if t.Kind != Pointer || entry.fn.Name == "main" || t.declared.Kind() == cc.Function || t.declared.Kind() == cc.Void || t.declared.IsIncomplete() {
			continue
		}
		pointee := *b.pointee(t, d)
		pointee.Const = false
		param.Pointee = &Object{Name: param.Name, Type: &pointee, Pos: param.Pos, Align: pointee.Align, Func: entry.fn, Addressed: true, Guessed: true}
		if array, ok := d.Type().Undecay().(*cc.ArrayType); ok && array.Len() > 0 {
			param.Pointee.Type, param.Pointee.Guessed = ArrayOf(&pointee, int(array.Len())), false
		} else if pointee.Scalar() {
			param.Pointee.Type = ArrayOf(&pointee, 1)
		}
	}
}

// name returns the variable or the function that an identifier stands for.
func (b *builder) name(n *cc.PrimaryExpression) *Expr {
	name := n.Token.SrcStr()
	if name == "__func__" && b.fn != nil {
		return b.stringObject(b.fn.Name + "\x00")
	}
	d := b.variables[name]
	if d == nil {
		d = b.linked.variables[name]
	}
	switch to := n.ResolvedTo().(type) {
	case *cc.Parameter:
		d = b.params[name]
	case *cc.Declarator:
		switch {
		case to.Type().Kind() == cc.Function:
			return b.functionAddress(to, n)
		case b.locals[to] != nil:
			d = b.locals[to]
		case to.IsParam():
			d = b.params[name]
		case d == nil:
			d = &declared{declarator: to}
		}
	}
	o := b.object(d, n)
	o.Used = true
	return variable(o)
}

func (b *builder) object(d *declared, use cc.Node) *Object {
	if d.object != nil {
		return d.object
	}
	name := d.declarator.Name()
	o := &Object{Name: name, Type: b.declaredType(d.declarator, use, name), Pos: b.pos(d.declarator), Func: d.owner}
	o.Static = d.owner == nil || d.declarator.IsStatic()
	o.Exported = b.linked.variables[name] == d
	o.External, o.OutlastsReset = !d.defined, outlastsReset(d.declarator)
	o.Align = max(d.declarator.Type().Align(), d.declarator.Alignas())
	switch array, _ := d.declarator.Type().(*cc.ArrayType); {
	case o.Type.Kind == Void:
		b.refuse(use, "%s has the type void; give it another", name)
	case !d.defined && !allVolatile(o.Type):
		b.refuse(use, "%s is an external variable with no definition here; define it, or make it volatile so that each read is input", name)
	case o.Type.Size == 0 && (array == nil || !array.IsVLA()):
		b.refuse(use, "%s is an array with no size; give it one", name)
	case o.Type.cells() > MaxCells:
		b.tooLarge(use, name)
	}
	d.object = o
	switch {
	case o.Static && d.initializer != nil:
		b.staticInitializer(d)
	case !o.Static && d.block != nil:
		d.block.Scope = append(d.block.Scope, o)
	}
	return o
}

func (b *builder) staticInitializer(d *declared) {
	outer := b.body
	if b.body = newBody(nil, d.unit); d.owner != nil {
		b.locals, b.params = outer.locals, outer.params
	}
	b.tolerate(&d.object.Refusals, func() { d.object.Init = b.initializer(d.object.Type, d.initializer) })
	b.body = outer
}

// tolerate builds something, or adds to a list why it cannot.
func (b *builder) tolerate(list *[]Refusal, build func()) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Refusal:
			*list = append(*list, r)
		default:
			panic(r)
		}
	}()
	build()
}

// refuse unwinds the builder. The format has the cause, a semicolon and the advice.
func (b *builder) refuse(at cc.Node, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	i := strings.LastIndex(message, "; ")
	panic(Refusal{b.pos(at), message[:i], message[i+2:]})
}

func (b *builder) unsupported(at cc.Node, what, family string) {
	panic(Refusal{Pos: b.pos(at), Cause: what + ", and sempath does not model " + family})
}
