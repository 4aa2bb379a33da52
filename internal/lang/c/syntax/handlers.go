package syntax

import (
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

// handlerName matches the usual names of interrupt handlers.
var handlerName = regexp.MustCompile(`(?i)irq_?handler|(^|_)(isr|irq|vect|interrupt)(_handler)?$|^isr_|^systick_handler$|^__vector_\d+$`)

// findHandlers builds the interrupt handlers: the functions that the user names
// or an attribute marks, and those that are named as handlers are and that nothing mentions.
func (b *builder) findHandlers(p *Program, units []*cc.AST, all symbols) error {
	marked := markedAsHandlers(units)
	for _, name := range b.config.Interrupts {
		if marked[name] = true; all.functions[name] == nil {
			return lts.Pos{File: b.config.Name}.Errorf("--interrupt names %s, and no file defines such a function; add its file", text.Safe(name))
		}
	}
	names := slices.Sorted(maps.Keys(all.functions))
	mayBeHandler := func(def *definition) bool {
		t := def.Declarator.Type().(*cc.FunctionType)
		takesNothing := len(t.Parameters()) == 0 || t.Parameters()[0].Type().Kind() == cc.Void
		return def.fn == nil && !def.weak && takesNothing && t.Result().Kind() == cc.Void
	}
	for _, name := range names {
		def := all.functions[name]
		isHandler := marked[name] || name == "ISR" && def.fn == nil || mayBeHandler(def) && handlerName.MatchString(name)
		switch {
		case isHandler && def.fn == p.Entry: // and handlers do not nest
			p.Handlers = nil
			return nil
		case isHandler && (!slices.Contains(b.config.Stubs, name) || slices.Contains(b.config.Interrupts, name)):
			p.Handlers = append(p.Handlers, b.function(def))
		}
	}
	b.buildPending()
	for _, name := range names {
		if def := all.functions[name]; mayBeHandler(def) && name != "main" && name != "reach_error" {
			p.Uncalled = append(p.Uncalled, name)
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
