package syntax

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// builder turns the parser's tree into ours, one reachable function at a time.
type builder struct {
	config  Config
	main    *source
	sources map[string]*source

	definitions map[string]*cc.FunctionDefinition
	funcs       map[string]*Func
	globals     map[string]*declared
	types       map[cc.Type]*Type
	enums       map[int]enumForm // by the token of the first enumerator
	sites       map[siteKey]int
	stubbed     map[string]bool
	anyIgnores  bool

	volatileTags map[string]bool

	*body // of the function being built
}

// declared is a variable that becomes an Object when it is first used, so that
// one outside the subset does no harm until then.
type declared struct {
	declarator  *cc.Declarator
	initializer *cc.Initializer
	defined     bool
	owner       *Func
	block       *Stmt
	object      *Object
}

// refusal unwinds the builder.
type refusal struct{ err error }

func build(ast *cc.AST, main *source, sources map[string]*source, config Config) (p *Program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.err
		default: // the parser lets some broken trees through
			err = lts.Pos{File: main.name}.Errorf("the C parser misread this file (%v); check that a C compiler takes it", r)
		}
	}()
	b := &builder{
		config: config, main: main, sources: sources,
		definitions: map[string]*cc.FunctionDefinition{}, funcs: map[string]*Func{}, globals: map[string]*declared{},
		types: map[cc.Type]*Type{}, enums: map[int]enumForm{}, sites: map[siteKey]int{}, stubbed: map[string]bool{},
		volatileTags: map[string]bool{},
	}
	for _, s := range sources {
		b.anyIgnores = b.anyIgnores || s.above != nil
	}
	for unit := ast.TranslationUnit; unit != nil; unit = unit.TranslationUnit {
		b.index(unit.ExternalDeclaration)
	}
	entry := b.definitions[config.Entry]
	if entry == nil {
		return nil, b.noEntry()
	}
	p = &Program{Entry: b.function(entry, entry.Declarator), Sources: map[string]string{}}
	p.Stubbed = slices.Sorted(maps.Keys(b.stubbed))
	for name, s := range sources {
		p.Sources[name] = s.text
	}
	return p, nil
}

func (b *builder) noEntry() error {
	advice := "it defines none"
	if names := slices.Sorted(maps.Keys(b.definitions)); len(names) > 0 {
		advice = "choose one with --entry: " + text.Shorten(strings.Join(names, ", "), 200)
	}
	return lts.Pos{File: b.main.name}.Errorf("there is no function %s; %s", text.Safe(b.config.Entry), advice)
}

// index notes the functions and variables of the file scope.
func (b *builder) index(n *cc.ExternalDeclaration) {
	if f := n.FunctionDefinition; f != nil {
		if b.definitions[f.Declarator.Name()] != nil {
			b.refuse(f.Declarator, "%s is defined twice; remove one", f.Declarator.Name())
		}
		b.definitions[f.Declarator.Name()] = f
		b.inspect(f.DeclarationSpecifiers, f.Declarator)
	}
	if n.Declaration == nil {
		return
	}
	b.inspect(n.Declaration)
	for list := n.Declaration.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		d, init := list.InitDeclarator.Declarator, list.InitDeclarator.Initializer
		if d.IsTypename() || d.Type().Kind() == cc.Function {
			continue
		}
		switch old := b.globals[d.Name()]; {
		case old != nil && old.initializer != nil && init != nil:
			b.refuse(d, "%s is defined twice; remove one", d.Name())
		case old == nil || init != nil || !old.defined && !d.IsExtern():
			b.globals[d.Name()] = &declared{declarator: d, initializer: init, defined: init != nil || !d.IsExtern()}
		}
	}
}

// function returns a defined function, building it at its first call.
func (b *builder) function(def *cc.FunctionDefinition, call cc.Node) *Func {
	name := def.Declarator.Name()
	if f := b.funcs[name]; f != nil {
		if f.Body == nil {
			b.unsupported(call, "this call of "+name+" is recursive", "recursion")
		}
		return f
	}
	signature := def.Declarator.Type().(*cc.FunctionType)
	if signature.IsVariadic() {
		b.unsupported(call, name+" takes a variable number of arguments", "variadic functions")
	}
	f := &Func{Name: name, Result: b.typeOf(signature.Result(), def.Declarator, "the result of "+name)}
	b.funcs[name] = f
	caller := b.body
	b.body = newBody(f)
	b.ignored = b.anyIgnores && (b.ignoredAbove(def) || b.ignoredLine(def.CompoundStatement.Token))
	for _, param := range signature.Parameters() {
		if param.Type().Kind() == cc.Void {
			continue
		}
		if param.Declarator == nil {
			b.refuse(def.Declarator, "a parameter of %s has no name or no type; declare it", name)
		}
		d := &declared{declarator: param.Declarator, defined: true, owner: f}
		b.params[param.Name()] = d
		// Nobody passes the entry function anything, so main may have its argv.
		if caller != nil || param.Type().Kind() != cc.Ptr {
			f.Params = append(f.Params, b.object(d, param.Declarator))
		}
	}
	block := b.block(def.CompoundStatement)
	b.resolveJumps()
	f.End = &Site{Pos: b.pos(def.CompoundStatement.Token2), Text: "the end of " + name}
	f.Body, b.body = block, caller
	return f
}

// variable returns the object that a name stands for.
func (b *builder) variable(n *cc.PrimaryExpression) *Object {
	name := n.Token.SrcStr()
	d := b.globals[name]
	switch to := n.ResolvedTo().(type) {
	case *cc.Parameter:
		d = b.params[name]
	case *cc.Declarator:
		switch {
		case to.Type().Kind() == cc.Function:
			b.unsupported(n, "the function "+name+" is used as a pointer", "pointers")
		case b.body != nil && b.locals[to] != nil:
			d = b.locals[to]
		case b.body != nil && to.IsParam():
			d = b.params[name]
		case d == nil:
			d = &declared{declarator: to}
		}
	}
	o := b.object(d, n)
	o.Used = true
	return o
}

func (b *builder) object(d *declared, use cc.Node) *Object {
	if d.object != nil {
		return d.object
	}
	name := d.declarator.Name()
	o := &Object{Name: name, Type: b.declaredType(d.declarator, use, name), Pos: b.pos(d.declarator), Func: d.owner}
	o.Static = d.owner == nil || d.declarator.IsStatic()
	if o.Type.Kind == Void {
		b.refuse(use, "%s has the type void; give it another", name)
	}
	if tag := b.wronglyVolatile(o.Type); tag != "" {
		b.refuse(use, "%s is not volatile, but struct %s is defined after that word, and sempath cannot tell them apart; define the struct by itself", name, tag)
	}
	if !d.defined && !allVolatile(o.Type) {
		b.refuse(use, "%s is an external variable with no definition here; define it, or make it volatile so that each read is input", name)
	}
	d.object = o
	switch {
	case o.Static && d.initializer != nil:
		o.Init = b.initializer(o.Type, d.initializer)
	case !o.Static && d.block != nil:
		d.block.Scope = append(d.block.Scope, o)
	}
	return o
}

func allVolatile(t *Type) bool {
	return t.Volatile || t.Kind == Array && allVolatile(t.Elem) ||
		t.Kind == Struct && !slices.ContainsFunc(t.Fields, func(f *Field) bool { return !allVolatile(f.Type) })
}

// siteKey tells apart the sites whose labels could be spelled alike.
type siteKey struct {
	name string
	kind lts.Kind
}

// site names the place of a token, and quotes the source between two offsets.
func (b *builder) site(at cc.Node, kind lts.Kind, from, to int) *Site {
	s, offset := b.locate(at)
	pos := s.pos(offset)
	called := s.presumed(pos)
	called.File = text.Safe(filepath.Base(called.File))
	key := siteKey{called.String(), kind}
	site := &Site{Name: key.name, Pos: pos, Text: s.excerpt(from, to), Ignored: b.body != nil && (b.ignored || b.ignoredCase)}
	if b.sites[key]++; b.sites[key] > 1 {
		site.Name += fmt.Sprintf("#%d", b.sites[key])
	}
	return site
}

// span is site for the source from a node up to a token.
func (b *builder) span(first cc.Node, kind lts.Kind, end cc.Token) *Site {
	return b.site(first, kind, offset(first), offset(end))
}

func offset(n cc.Node) int { return n.Position().Offset }

func (b *builder) locate(n cc.Node) (*source, int) {
	p := n.Position()
	if s := b.sources[p.Filename]; s != nil {
		return s, p.Offset
	}
	return b.main, 0
}

func (b *builder) pos(n cc.Node) lts.Pos {
	s, offset := b.locate(n)
	return s.pos(offset)
}

func (b *builder) refuse(at cc.Node, format string, args ...any) {
	panic(refusal{b.pos(at).Errorf(format, args...)})
}

func (b *builder) unsupported(at cc.Node, what, family string) {
	b.refuse(at, "%s, and sempath does not model %s; rewrite it, or move it into an external function named by --stub", what, family)
}
