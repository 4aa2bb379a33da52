// Package seal lets the module's own packages see inside an sos.Program while
// its users cannot, so that the program form stays free to change.
//
// sos.Program is defined as this package's Program. The two convert into each
// other, but only this one has the methods that open it.
package seal

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
)

// Program is a lowered program, with its syntax tree if it is in While.
type Program struct {
	form *ir.Program
	tree *while.Program
}

// New seals a linked program. tree is nil for other languages than While.
func New(lowered *ir.Program, tree *while.Program) *Program { return &Program{lowered, tree} }

// Form returns the lowered program.
func (p *Program) Form() *ir.Program { return p.form }

// Tree returns the syntax tree, or nil.
func (p *Program) Tree() *while.Program { return p.tree }
