package while

import "github.com/sempath/sempath/internal/ir"

// Lowered is a syntax tree with its IR. sos.Program is defined over this type,
// and so shows neither to its users.
type Lowered struct {
	tree *Program
	code *ir.Program
}

// NewLowered pairs a tree with the IR that it was lowered to.
func NewLowered(tree *Program, code *ir.Program) *Lowered { return &Lowered{tree, code} }

// Tree returns the syntax tree.
func (l *Lowered) Tree() *Program { return l.tree }

// IR returns the lowered program.
func (l *Lowered) IR() *ir.Program { return l.code }
