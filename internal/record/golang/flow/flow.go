// Package flow finds the functions of a Go package, labels their decisions,
// and works out which can follow which.
//
//	for i < n {        // 1:1.T, 1:1.F
//		if odd(i) {    // 2:2.T, 2:2.F
//			break
//		}
//	}
//
// Every fork in a Go function is a decision, so what follows a label is
// certain: one decision, the end of the call, or nothing ever again. A panic
// that the source does not spell out only cuts a call short, and is no edge.
// The operands of && and || are not decisions.
package flow

import (
	"go/ast"
	"go/token"

	"github.com/sempath/sempath/lts"
)

// Kind says what happens at a Point.
type Kind uint8

// The kinds of point.
const (
	Pass      Kind = iota // nothing, or a jump
	Do                    // Stmt runs
	RangeFrom             // the operand of the range statement Stmt is evaluated
	Decide                // Stmt chooses among Labels; for the entry label, Stmt is nil
	Return                // the call ends at Stmt, or at the closing brace if that is nil
	Exit                  // the process ends at Stmt
	Stuck                 // an empty select
)

// Point is a place in a function's control flow.
type Point struct {
	Kind   Kind
	Stmt   ast.Stmt
	Next   *Point   // after Pass, Do and RangeFrom
	Labels []*Label // of Decide, in the order of the source

	safe bool // nothing here can panic or block
}

// Label is one outcome of a decision.
type Label struct {
	Kind     lts.Kind
	From, To token.Pos // the source that a report quotes; From names the label
	Decision *Point
	Clause   ast.Stmt // for lts.Case
	Next     *Point
}

// Graph is the control flow of one function.
type Graph struct {
	Entry     *Point
	Decisions []*Point // in the order of the source
	// Bypasses holds the loops that a break leaves and the clauses that a
	// fallthrough enters, with those statements. Control then passes the
	// place of a label without emitting it.
	Bypasses map[ast.Stmt][]*ast.BranchStmt
}

// Ahead follows p to the next Decide, Return, Exit or Stuck. It returns nil
// for a loop with no decision. The way is certain if nothing on it can panic
// or block.
func Ahead(p *Point) (stop *Point, certain bool) {
	certain = true
	// Floyd's cycle detection.
	for slow, steps := p, 0; p.Next != nil; steps++ {
		certain = certain && p.safe
		if p = p.Next; steps%2 == 1 {
			slow = slow.Next
		}
		if p == slow {
			return nil, false
		}
	}
	return p, certain
}

// SurelyDecides reports whether a label of the next decision is certain to follow l.
func (l *Label) SurelyDecides() bool {
	stop, certain := Ahead(l.Next)
	return certain && stop.Kind == Decide && stop.safe
}
