package syntax

import "modernc.org/cc/v4"

// symbols are the functions and variables of file scope, by name.
type symbols struct {
	functions map[string]*definition
	variables map[string]*declared
}

func newSymbols() symbols { return symbols{map[string]*definition{}, map[string]*declared{}} }

// unit is a translation unit, with the symbols that are static in it.
type unit struct {
	symbols
	typedefs   map[string]*qualifiers
	siteCounts map[siteKey]int
	isLibrary  bool
}

// definition is a function that becomes a Func when it is first mentioned.
type definition struct {
	*cc.FunctionDefinition
	unit   *unit
	weak   bool // it gives way to another definition, as an inline one does too
	called bool // by name, from a function that has been built
	fn     *Func
	body   *body

	allTokens []cc.Token // of its body, once they have been asked for
}

func (def *definition) name() string { return def.Declarator.Name() }

// declared is a variable that becomes an Object when it is first used, so that
// one outside the subset does no harm until then.
type declared struct {
	declarator    *cc.Declarator
	initializer   *cc.Initializer
	defined, weak bool
	unit          *unit
	owner         *Func
	block         *Stmt
	object        *Object
}

// link adds to shared what a unit does not declare static.
func (b *builder) link(ast *cc.AST, shared symbols) *unit {
	u := &unit{symbols: newSymbols(), typedefs: map[string]*qualifiers{}, siteCounts: map[siteKey]int{}}
	outer := b.body
	b.body = newBody(nil, u)
	if b.int.Bits < 32 {
		b.noteWideEnums(ast)
	}
	static, weak := map[string]bool{}, map[string]bool{}
	home := func(d *cc.Declarator, isWeak bool) symbols {
		weak[d.Name()] = weak[d.Name()] || isWeak
		if static[d.Name()] = static[d.Name()] || d.IsStatic(); static[d.Name()] {
			return u.symbols
		}
		return shared
	}
	for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
		if f := list.ExternalDeclaration.FunctionDefinition; f != nil {
			d := f.Declarator
			b.noteDeclarator(d, b.specified(f.DeclarationSpecifiers))
			for old := f.DeclarationList; old != nil; old = old.DeclarationList {
				b.noteDeclaration(old.Declaration)
			}
			to := home(d, b.inspect(f.DeclarationSpecifiers, d))
			b.addFunction(to, &definition{FunctionDefinition: f, unit: u, weak: weak[d.Name()] || d.IsInline()})
		}
		n := list.ExternalDeclaration.Declaration
		if n == nil {
			continue
		}
		isWeak := b.inspect(n)
		b.noteDeclaration(n)
		for each := n.InitDeclaratorList; each != nil; each = each.InitDeclaratorList {
			d, init := each.InitDeclarator.Declarator, each.InitDeclarator.Initializer
			if to := home(d, isWeak); !d.IsTypename() && d.Type().Kind() != cc.Function {
				b.addVariable(to, &declared{declarator: d, initializer: init, defined: init != nil || !d.IsExtern(), weak: weak[d.Name()], unit: u})
			}
		}
	}
	b.body = outer
	return u
}

func (b *builder) addFunction(to symbols, def *definition) {
	name := def.name()
	switch old := to.functions[name]; {
	case old == nil || old.weak && !def.weak && old.unit != def.unit:
		to.functions[name] = def
	case old.unit == def.unit || !def.weak:
		b.refuse(def.Declarator, "%s is defined twice, first at %s; remove one", name, b.pos(old.Declarator))
	}
}

func (b *builder) addVariable(to symbols, d *declared) {
	name := d.declarator.Name()
	switch old := to.variables[name]; {
	case old == nil, d.defined && (!old.defined || old.weak && !d.weak):
		to.variables[name] = d
	case d.initializer == nil, d.weak && old.unit != d.unit:
	case old.initializer != nil:
		b.refuse(d.declarator, "%s is defined twice, first at %s; remove one", name, b.pos(old.declarator))
	default:
		to.variables[name] = d
	}
}
