// Package while reads the While language, in Gotlieb and Petit's spelling and
// in Davis and Weyuker's, and lowers it to the labelled program form.
package while

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Program is a syntax tree.
type Program struct {
	File, Source string
	Vars         []ir.Var
	Inputs       []ir.Input // the declared ones; Lower finds the rest
	Body         []*Stmt
	Threads      int              // how many the pars have
	Parallel     bool             // it has a par, an await or an atomic
	Brackets     map[*ir.Expr]int // the pairs of parentheses that were written around an expression
}

// Kind is a kind of statement.
type Kind uint8

// The kinds of statement.
const (
	Assign Kind = iota // Var := Expr
	Skip
	Print  // Expr
	Assert // Expr
	Read   // Var in Range
	If     // Expr, Body, Else
	While  // Expr, Body
	Await  // Expr
	Atomic // Body
	Par    // Body, which holds a Thread for each block
	Thread // Body
)

// IsStep reports whether a statement of this kind is a step, and so has a label.
func (k Kind) IsStep() bool { return k < Atomic }

// Stmt is a statement.
type Stmt struct {
	Kind       Kind
	Var        ir.VarID
	Expr       *ir.Expr
	Range      arith.Range
	Body, Else []*Stmt
	Thread     int // the number of the thread that it is, or stands in; 0 outside any par

	// What sempath:ignore comments leave out, with all that is nested in it.
	Ignored, BodyIgnored, ElseIgnored bool

	Label string // its own, or LINE:COLUMN
	Pos   lts.Pos
	Text  string // the statement, or the head of an if or while, without its label
}

// walk visits statements in source order. It keeps its own stack, since a
// chain of else-ifs is as deep as it is long.
func walk(body []*Stmt, visit func(*Stmt)) {
	for stack := [][]*Stmt{body}; len(stack) > 0; {
		block := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; len(block) > 0 {
			visit(block[0])
			stack = append(stack, block[1:], block[0].Else, block[0].Body)
		}
	}
}
