package c

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// notes lists what a reader of the report must know to take its claims rightly.
func (l *lowerer) notes(tree *syntax.Program) []string {
	notes := []string{"Proofs cover every run up to its first undefined behaviour " +
		"(signed overflow, division by zero, a bad shift, index or pointer), which has no label and is no obligation."}
	if l.unbounded {
		notes = append(notes, "Signed integers are taken as mathematical ones, so a test may need values that the compiled program cannot hold.")
	}
	if names := slices.Sorted(maps.Keys(l.stubbed)); len(names) > 0 {
		notes = append(notes, "Stubs are taken to return any value but an address in the program, and to change only what their pointers to non-const lead to during the call: "+
			listed(names)+".")
	}
	if slices.ContainsFunc(l.entry.Params, func(p *syntax.Object) bool { return p.Used && p.Pointee != nil }) {
		notes = append(notes, "Each pointer parameter of "+l.entry.Name+" is taken to lead to an object of its own.")
	}
	if l.entry.Name != "main" && slices.ContainsFunc(l.vars, func(v variable) bool { return v.block != nil && v.block.Static }) {
		notes = append(notes, "A run is one call of "+l.entry.Name+", with the static variables as they are when the program starts.")
	}
	if l.exposed != nil {
		notes = append(notes, fmt.Sprintf("An address becomes an integer, first at %s. Objects lie where sempath puts them, and not where a linker would.", l.exposed.Name))
	}
	if l.openOrder != nil {
		notes = append(notes, fmt.Sprintf("C leaves the order of evaluation open, first at %s, where it shows. "+
			"Operands are taken from left to right and arguments from right to left.", l.openOrder.Name))
	}
	return append(notes, l.targetNotes(tree)...)
}

func listed(names []string) string { return text.Shorten(strings.Join(names, ", "), 400) }

// targetNotes names what is assumed of the compiler and the hardware.
func (l *lowerer) targetNotes(tree *syntax.Program) (notes []string) {
	var undefined, handlers []string
	for _, name := range slices.Sorted(maps.Keys(tree.Undefined)) {
		if at := tree.Undefined[name]; len(tree.Undefined) <= 8 { // a vendor's headers test dozens
			name += fmt.Sprintf(" (%s:%d)", filepath.Base(at.File), at.Line)
		}
		undefined = append(undefined, name)
	}
	if len(undefined) > 0 {
		notes = append(notes, "#if takes these reserved names as undefined; if your compiler defines one, give it with -D: "+text.Shorten(strings.Join(undefined, ", "), 2000)+".")
	}
	if l.abi == syntax.ARM32 {
		notes = append(notes, "An enum has the size of an int, as with -fno-short-enums.")
	}
	if names := slices.Sorted(maps.Keys(l.lostWrites)); len(names) > 0 {
		notes = append(notes, "Each read of these volatiles is input, although the program writes them; --volatile memory keeps what is written: "+listed(names)+".")
	}
	for _, fn := range tree.Handlers {
		handlers = append(handlers, fn.Name)
	}
	if len(handlers) > 0 {
		notes = append(notes, "Unless masked, these interrupt handlers may run between any two accesses to what they share. "+
			"They do not nest, and one access is never torn: "+listed(handlers)+".")
	}
	if len(handlers) > 0 && l.masks && slices.ContainsFunc(l.stubs, func(fn *syntax.Func) bool { return fn.Masking == syntax.KeepsMask }) {
		notes = append(notes, "Stubs are taken to leave interrupts masked or not as they were; name one that changes that with --mask or --unmask.")
	}
	if len(tree.CalledHandlers) > 0 {
		notes = append(notes, "These are taken to run only where the program calls them; name any that is also an interrupt handler with --interrupt: "+listed(tree.CalledHandlers)+".")
	}
	if len(tree.Uncalled) > 0 {
		notes = append(notes, "Nothing calls these functions, so they are taken never to run; name any interrupt handler with --interrupt: "+listed(tree.Uncalled)+".")
	}
	return notes
}
