package syntax

import (
	"iter"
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
var idleInstruction = text.Pattern(`^(nop|wf[ie]|sev|sleep|wdr|(dsb|dmb|isb)( 0xf| sy)?)?$`)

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
	return nil, idleInstruction().MatchString(code)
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
	handlerName = text.Pattern(`(?i:irq_?handler|(^|_)(isr|irq|vect|interrupt)(_handler)?$|^isr_|^(systick|pendsv)_handler$|^__vector_\d+$)` +
		`|Int(errupt)?Handler$|^[A-Z][A-Z0-9_]+_Handler$`)
	// callbackName matches what ST's HAL calls from its own handlers, whose files a user may well leave out.
	callbackName = text.Pattern(`^HAL_\w+Callback$`)
)

func (def *definition) takesAndGivesNothing() bool {
	t := def.Declarator.Type().(*cc.FunctionType)
	return (len(t.Parameters()) == 0 || t.Parameters()[0].Type().Kind() == cc.Void) && t.Result().Kind() == cc.Void
}

// findHandlers builds the interrupt handlers: the functions that the user names or
// an attribute marks, and those that are named as handlers are and that nothing calls by name.
func (b *builder) findHandlers(p *Program, units []*cc.AST, all symbols) error {
	marked := withAttribute(units, "interrupt", "signal", "isr", "interrupt_handler")
	for _, name := range b.config.Interrupts {
		if marked[name] = true; all.functions[name] == nil {
			return lts.Pos{File: b.config.Name}.Errorf("--interrupt names %s, and no file defines such a function; add its file", text.Safe(name))
		}
	}
	if marked[p.Entry.Name] { // and handlers do not nest
		return nil
	}
	isLeftOut := func(def *definition) bool {
		return def.fn == p.Entry || slices.Contains(b.config.Stubs, def.name()) && !slices.Contains(b.config.Interrupts, def.name())
	}
	// A callback waits until the handlers have been built, since one of them may mention it.
	var found []*definition
	for _, callbacks := range []bool{false, true} {
		for _, def := range b.definitions {
			if callbackName().MatchString(def.name()) == callbacks && !isLeftOut(def) &&
				(marked[def.name()] || callbacks && def.fn == nil && !def.weak || !def.called && def.isNamedAsHandler()) {
				found = append(found, def)
				b.function(def)
			}
		}
		b.buildPending()
	}
	var nesting map[string]bool
	if b.config.ABI == AVR {
		nesting = withAttribute(units, "interrupt")
	}
	for _, def := range found {
		if marked[def.name()] || !def.called {
			p.Handlers, def.fn.Nests = append(p.Handlers, def.fn), nesting[def.name()]
		}
	}
	for _, def := range b.definitions {
		if def.called && !marked[def.name()] && def.isNamedAsHandler() {
			p.CalledHandlers = append(p.CalledHandlers, def.name())
		}
	}
	return b.checkMaskings(units, all)
}

func (def *definition) isNamedAsHandler() bool {
	name := def.name()
	return !def.weak && (name == "ISR" || def.takesAndGivesNothing() && handlerName().MatchString(name) && name != "NMI_Handler" && name != "SVC_Handler")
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

// withAttribute returns the names of the functions that have one of some attributes.
func withAttribute(units []*cc.AST, attributes ...string) map[string]bool {
	marked := map[string]bool{}
	look := func(d *cc.Declarator, parts ...cc.Node) {
		if slices.ContainsFunc(parts, func(part cc.Node) bool { return hasAttribute(cc.NodeTokens(part), attributes...) }) {
			marked[d.Name()] = true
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

// declarations yields those of file scope.
func declarations(units ...*cc.AST) iter.Seq[*cc.Declaration] {
	return func(yield func(*cc.Declaration) bool) {
		for _, ast := range units {
			for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
				if n := list.ExternalDeclaration.Declaration; n != nil && !yield(n) {
					return
				}
			}
		}
	}
}

// prototypes yields the functions that a unit declares at file scope, each with its declaration.
func prototypes(ast *cc.AST) iter.Seq2[*cc.Declarator, *cc.Declaration] {
	return func(yield func(*cc.Declarator, *cc.Declaration) bool) {
		for n := range declarations(ast) {
			for each := n.InitDeclaratorList; each != nil; each = each.InitDeclaratorList {
				if d := each.InitDeclarator.Declarator; d.Type().Kind() == cc.Function && !d.IsTypename() && !yield(d, n) {
					return
				}
			}
		}
	}
}
