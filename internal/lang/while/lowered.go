package while

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/threads"
)

// Lowered is a syntax tree with its IR. sos.Program is defined over this type,
// and so shows neither to its users.
type Lowered struct {
	tree   *Program
	code   *ir.Program
	system *threads.System
}

// NewLowered pairs a tree with the IR that it was lowered to.
func NewLowered(tree *Program, code *ir.Program) *Lowered { return &Lowered{tree: tree, code: code} }

// Load reads and lowers a program from clean text.
func Load(file, source string) (*Lowered, error) {
	tree, err := Parse(file, source)
	if err != nil {
		return nil, err
	}
	if !tree.Parallel {
		return NewLowered(tree, Lower(tree)), nil
	}
	system, err := lowerParallel(tree)
	if err != nil {
		return nil, err
	}
	return &Lowered{tree, system.Program, system}, nil
}

// Tree returns the syntax tree.
func (l *Lowered) Tree() *Program { return l.tree }

// System returns the threads of a parallel program, and otherwise nil.
func (l *Lowered) System() *threads.System { return l.system }

// IR returns the lowered program. That of a parallel one serves only to name labels, variables and inputs.
func (l *Lowered) IR() *ir.Program { return l.code }
