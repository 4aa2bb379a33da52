package syntax

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Masking is what a call does to interrupts.
type Masking uint8

// The maskings.
const (
	KeepsMask Masking = iota
	Masks
	Unmasks
)

// knownMasking has the functions of CMSIS and of AVR, and the instructions that they stand for.
var knownMasking = map[string]Masking{
	"__disable_irq": Masks, "cli": Masks, "__builtin_avr_cli": Masks, "cpsid i": Masks,
	"__enable_irq": Unmasks, "sei": Unmasks, "__builtin_avr_sei": Unmasks, "cpsie i": Unmasks,
}

// noteMasking makes a function that masks or unmasks a stub too, as its body may be assembly.
func (b *builder) noteMasking(f *Func, defined bool) {
	switch {
	case slices.Contains(b.config.Masks, f.Name):
		f.Masking = Masks
	case slices.Contains(b.config.Unmasks, f.Name):
		f.Masking = Unmasks
	case len(f.Params) == 0 && (!defined || strings.HasPrefix(f.Name, "__")): // a program's own cli is something else
		f.Masking = knownMasking[f.Name]
	}
	f.Stub = f.Stub || f.Masking != KeepsMask
}

// idleInstruction changes nothing that a program can see.
var idleInstruction = regexp.MustCompile(`^(nop|wf[ie]|sev|sleep|wdr|(dsb|dmb|isb)( 0xf| sy)?)?$`)

// instruction returns what an asm statement does, if it has no operands and is one of a few that are known.
func (b *builder) instruction(n *cc.Asm) (e *Expr, known bool) {
	if n.AsmArgList != nil && strings.Contains(cc.NodeSource(n.AsmArgList), "(") {
		return nil, false
	}
	code := strings.NewReplacer(`"`, "", `\n`, " ", `\t`, " ").Replace(strings.ToLower(n.Token3.SrcStr()))
	code = strings.Join(strings.Fields(code), " ")
	if masking := knownMasking[code]; masking != KeepsMask {
		return &Expr{Kind: Intrinsic, Name: "set_mask", Type: b.int, Args: []*Expr{b.number(int(Unmasks - masking))}}, true
	}
	return nil, idleInstruction.MatchString(code)
}

// maskAccess is CMSIS's __get_PRIMASK or __set_PRIMASK, or the head of AVR's ATOMIC_BLOCK. It is nil for any other call.
func (b *builder) maskAccess(c callSite) *Expr {
	switch c.name {
	case "__get_PRIMASK":
		return &Expr{Kind: Intrinsic, Name: "mask", Type: integer(32, false)}
	case "__builtin_atomic_block":
		b.wantArguments(c, 2)
		return &Expr{Kind: Intrinsic, Name: "atomic_block", Type: b.int, Args: []*Expr{b.converted(c.args[0], b.int), b.converted(c.args[1], b.int)}}
	case "__set_PRIMASK":
		b.wantArguments(c, 1)
		return &Expr{Kind: Intrinsic, Name: "set_mask", Type: b.int, Args: []*Expr{b.converted(c.args[0], b.int)}}
	}
	return nil
}

var (
	// handlerName matches the usual names of interrupt handlers, but for the faults of a Cortex-M.
	handlerName = regexp.MustCompile(`(?i:irq_?handler|(^|_)(isr|irq|vect|interrupt)(_handler)?$|^isr_|^(systick|pendsv)_handler$|^__vector_\d+$)` +
		`|Int(errupt)?Handler$|^[A-Z][A-Z0-9_]+_Handler$`)
	// callbackName matches what ST's HAL calls from its own handlers, whose files a user may well leave out.
	callbackName = regexp.MustCompile(`^HAL_\w+Callback$`)
)

func (def *definition) takesAndGivesNothing() bool {
	t := def.Declarator.Type().(*cc.FunctionType)
	return (len(t.Parameters()) == 0 || t.Parameters()[0].Type().Kind() == cc.Void) && t.Result().Kind() == cc.Void
}

// findHandlers builds the interrupt handlers: the functions that the user names or
// an attribute marks, and those that are named as handlers are and that nothing calls by name.
func (b *builder) findHandlers(p *Program, units []*cc.AST, all symbols) error {
	marked := markedAsHandlers(units)
	for _, name := range b.config.Interrupts {
		if marked[name] = true; all.functions[name] == nil {
			return lts.Pos{File: b.config.Name}.Errorf("--interrupt names %s, and no file defines such a function; add its file", text.Safe(name))
		}
	}
	if marked[p.Entry.Name] { // and handlers do not nest
		return nil
	}
	isHandler := func(name string) bool {
		switch def := all.functions[name]; {
		case def.fn == p.Entry || slices.Contains(b.config.Stubs, name) && !slices.Contains(b.config.Interrupts, name):
			return false
		case marked[name] || def.called || def.weak:
			return marked[name]
		default:
			return name == "ISR" || callbackName.MatchString(name) && def.fn == nil ||
				def.takesAndGivesNothing() && handlerName.MatchString(name) && name != "NMI_Handler" && name != "SVC_Handler"
		}
	}
	names := slices.Sorted(maps.Keys(all.functions))
	// A callback waits until the handlers have been built, since one of them may mention it.
	for _, callbacks := range []bool{false, true} {
		for _, name := range names {
			if callbackName.MatchString(name) == callbacks && isHandler(name) {
				p.Handlers = append(p.Handlers, b.function(all.functions[name]))
			}
		}
		b.buildPending()
	}
	p.Handlers = slices.DeleteFunc(p.Handlers, func(fn *Func) bool { return all.functions[fn.Name].called && !marked[fn.Name] })
	for _, name := range names {
		if def := all.functions[name]; def.fn == nil && name != "main" && name != "reach_error" && b.mayMatter(def) {
			p.Uncalled = append(p.Uncalled, name)
		}
	}
	return b.checkMaskings(units, all)
}

// mayMatter reports whether a function that nothing calls has the type of a handler, or names a variable that is in use.
func (b *builder) mayMatter(def *definition) bool {
	return !def.weak && (def.takesAndGivesNothing() || slices.ContainsFunc(cc.NodeTokens(def.CompoundStatement), func(t cc.Token) bool {
		d := cmp.Or(def.unit.variables[t.SrcStr()], b.linked.variables[t.SrcStr()])
		return d != nil && d.object != nil && !d.object.Type.Const
	}))
}

// checkMaskings refuses a name that the program does not have, since a slip in it would go unseen.
func (b *builder) checkMaskings(units []*cc.AST, all symbols) error {
	for _, name := range slices.Concat(b.config.Masks, b.config.Unmasks) {
		if all.functions[name] == nil && b.externals[name] == nil && !slices.ContainsFunc(units, func(ast *cc.AST) bool { return ast.Scope.Nodes[name] != nil }) {
			return lts.Pos{File: b.config.Name}.Errorf("--mask or --unmask names %s, which is no function here; if it is a macro, name the function that it calls", text.Safe(name))
		}
	}
	return nil
}

// markedAsHandlers returns the names that have the attribute interrupt, or one that means the same.
func markedAsHandlers(units []*cc.AST) map[string]bool {
	marked := map[string]bool{}
	look := func(d *cc.Declarator, parts ...cc.Node) {
		for _, part := range parts {
			if slices.ContainsFunc(attributes(cc.NodeTokens(part)), func(a attribute) bool {
				return a.name == "interrupt" || a.name == "signal" || a.name == "isr" || a.name == "interrupt_handler"
			}) {
				marked[d.Name()] = true
			}
		}
	}
	for _, ast := range units {
		for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
			if f := list.ExternalDeclaration.FunctionDefinition; f != nil {
				look(f.Declarator, f.DeclarationSpecifiers, f.Declarator)
			}
		}
		for d, n := range prototypes(ast) {
			look(d, n)
		}
	}
	return marked
}

// prototypes yields the functions that a unit declares at file scope, each with its declaration.
func prototypes(ast *cc.AST) iter.Seq2[*cc.Declarator, *cc.Declaration] {
	return func(yield func(*cc.Declarator, *cc.Declaration) bool) {
		for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
			n := list.ExternalDeclaration.Declaration
			if n == nil {
				continue
			}
			for each := n.InitDeclaratorList; each != nil; each = each.InitDeclaratorList {
				if d := each.InitDeclarator.Declarator; d.Type().Kind() == cc.Function && !d.IsTypename() && !yield(d, n) {
					return
				}
			}
		}
	}
}
