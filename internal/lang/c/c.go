// Package c lowers reactive C programs to the IR.
//
//	unsigned char n;
//	int main(void) { while (getchar() != 'q') n++; }
//
// becomes
//
//	1: read tmp1 in -1..255 [] -> 2
//	2: if tmp1 != 113 [m.c:2:18.T] -> 3 else [m.c:2:18.F] -> 0
//	3: n := wrap(n + 1) [m.c:2:43] -> 1
//
// Every call is replaced by a copy of its function, and one through a pointer by
// a copy of each function that is ever stored there. The copies share their labels
// and their variables. An array or a struct is one variable for each of its scalars.
//
// A pointer is an integer address, and an access through it is a choice among
// the targets that a points-to analysis finds. Where that is one, the access is
// to a plain variable. A float is its bits.
//
// Engines reason on the result, so it says no more than it must: an expression
// with no side effect stays one expression, and a wrap, an overflow check or an
// "is it initialised" flag appears only where it could matter.
//
// Undefined behaviour is a failure of a node with no Fault label. A node that
// has such a label never holds an expression that can fail.
//
// Not modelled, and refused: the heap, recursion, assembly, and expressions
// whose value depends on an order of evaluation that C leaves open.
package c

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// Options says how to read a program. The zero Options start at main, on LP64.
type Options struct {
	Entry     string   // the function at which runs start; its parameters are the inputs
	Defines   []string // NAME or NAME=VALUE
	Includes  []string // folders
	Stubs     []string // patterns, as for path.Match, of externals whose calls are input
	ILP32     bool     // long has 32 bits, not 64
	Unbounded bool     // signed integers are mathematical ones
}

// Load reads a C file and lowers it. The program has all its labels.
func Load(file string, opts Options) (*ir.Program, error) {
	source, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, source, opts)
}

// Parse is [Load] for clean text that has been read already.
func Parse(file, source string, opts Options) (*ir.Program, error) {
	if opts.Entry == "" {
		opts.Entry = "main"
	}
	tree, err := syntax.Parse(file, source, syntax.Config{
		Entry: opts.Entry, Defines: opts.Defines, Includes: opts.Includes, Stubs: opts.Stubs, ILP32: opts.ILP32,
	})
	if err != nil {
		return nil, err
	}
	l, err := lower(tree, file, opts.Unbounded)
	if err != nil {
		return nil, err
	}
	for name, source := range tree.Sources {
		l.program.Graph.AddSource(name, source)
	}
	l.program.Notes = l.notes()
	l.program.Link()
	return l.program, nil
}

// notes lists what a reader of the report must know to take its claims rightly.
func (l *lowerer) notes() []string {
	notes := []string{"Proofs cover every run up to its first undefined behaviour " +
		"(signed overflow, division by zero, a bad shift, index or pointer), which has no label and is no obligation."}
	if l.unbounded {
		notes = append(notes, "Signed integers are taken as mathematical ones, so a test may need values that the compiled program cannot hold.")
	}
	if names := slices.Sorted(maps.Keys(l.stubbed)); len(names) > 0 {
		notes = append(notes, "Stubs are taken to return any value, and to change only what their pointers to non-const lead to during the call: "+
			text.Shorten(strings.Join(names, ", "), 400)+".")
	}
	if slices.ContainsFunc(l.entry.Params, func(p *syntax.Object) bool { return p.Used && p.Pointee != nil }) {
		notes = append(notes, "Each pointer parameter of "+l.entry.Name+" is taken to lead to an object of its own.")
	}
	if l.exposed != nil {
		notes = append(notes, fmt.Sprintf("An address becomes an integer, first at %s. Objects lie where sempath puts them, and not where a linker would.", l.exposed.Name))
	}
	if l.openOrder != nil {
		notes = append(notes, fmt.Sprintf("C leaves the order of evaluation open, first at %s, where it shows. "+
			"Operands are taken from left to right and arguments from right to left.", l.openOrder.Name))
	}
	return notes
}
