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
	"cmp"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// Options says how to read a program. The zero Options start at main, on LP64.
type Options struct {
	Entry     string   // the function at which runs start; its parameters are the inputs
	Defines   []string // NAME or NAME=VALUE
	Undefines []string
	Includes  []string // folders
	Stubs     []string // patterns, as for path.Match, of externals whose calls are input
	ABI       syntax.ABI
	Unbounded bool // signed integers are mathematical ones
	// VolatileMemory says that a volatile which the program defines keeps what is written, and is no input.
	VolatileMemory bool
	// The names of interrupt handlers, and of the functions that turn them off and on.
	Interrupts, Masks, Unmasks []string
}

// Program is a lowered C program, with all its labels.
type Program struct {
	*ir.Program
	tree      *syntax.Program
	unbounded bool
	ports
	loosen func() (*ir.Program, error) // lowers the loose program; nil if nothing is in doubt
}

// Load reads C files, or a compilation database, and lowers them as one program.
func Load(operands []string, opts Options) (*Program, error) {
	b, err := plan(operands, opts)
	if err != nil {
		return nil, err
	}
	return b.lower(opts)
}

// Parse lowers one file whose clean text has been read already.
func Parse(file, source string, opts Options) (*ir.Program, error) {
	b := &build{name: file, units: []syntax.Unit{{Name: file, Content: source}}, abi: cmp.Or(opts.ABI, syntax.LP64)}
	p, err := b.lower(opts)
	if err != nil {
		return nil, err
	}
	return p.Program, nil
}

func (b *build) lower(opts Options) (*Program, error) {
	for i := range b.units {
		u := &b.units[i]
		u.Macros, u.Includes = slices.Clip(u.Macros), slices.Concat(opts.Includes, u.Includes)
		for _, name := range opts.Undefines {
			u.Macros = append(u.Macros, syntax.Undefine(name))
		}
		for _, flag := range opts.Defines {
			u.Macros = append(u.Macros, syntax.Define(flag))
		}
	}
	tree, err := syntax.Parse(b.units, syntax.Config{
		Name: b.name, Entry: cmp.Or(opts.Entry, "main"), ABI: b.abi, OtherChar: b.otherChar, Stubs: opts.Stubs,
		Interrupts: opts.Interrupts, Masks: opts.Masks, Unmasks: opts.Unmasks,
	})
	if err != nil {
		return nil, err
	}
	for _, name := range opts.Undefines {
		delete(tree.Undefined, name)
	}
	opts.ABI = b.abi
	if filepath.Base(b.name) != DatabaseName && slices.ContainsFunc(b.units, func(u syntax.Unit) bool { return u.Name == tree.Entry.End.Pos.File }) {
		b.name = tree.Entry.End.Pos.File
	}
	return newProgram(tree, b.name, opts, b.notes)
}

func newProgram(tree *syntax.Program, name string, opts Options, notes []string) (*Program, error) {
	l, err := lower(tree, name, opts, nil)
	if err != nil {
		return nil, err
	}
	for name, source := range tree.Sources {
		l.program.Graph.AddSource(name, source)
	}
	l.program.Notes, l.program.Symbols = append(l.notes(tree), notes...), l.eventNames()
	p := &Program{Program: l.program, tree: tree, unbounded: opts.Unbounded, ports: l.ports}
	if doubts := l.findDoubts(tree); len(doubts) > 0 {
		p.Notes = append(p.Notes, doubts.note())
		p.loosen = func() (*ir.Program, error) {
			l, err := lower(tree, name, opts, doubts)
			if err != nil {
				return nil, err
			}
			l.program.Link()
			return l.program, nil
		}
	}
	p.Link()
	return p, nil
}
