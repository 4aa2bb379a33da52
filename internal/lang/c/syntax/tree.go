// Package syntax reads a C file into a small typed tree. It is the only package
// that knows the parser, modernc.org/cc/v4, and it is where the subset ends.
//
//	uint8_t n; … n = n + getchar();
//
// becomes
//
//	Assign(n, Convert[uint8](Binary[int](+, Convert[int](n), Input[-1..255])))
//
// In the tree every conversion is explicit, every name is resolved, calls of
// the library have become what they do, and no function reaches itself. Only
// what the entry function can reach is looked at, and there anything that the
// tree cannot hold is refused by name and place.
//
// The types of expressions are worked out here. The parser is trusted with
// declarations, literals, enumerators and sizeof.
package syntax

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Program is what the entry function can reach.
type Program struct {
	Entry   *Func
	Sources map[string]string // the user's files, by the names in positions
	Stubbed []string          // the externals whose calls were taken as input
}

// Site is a place that can emit labels.
type Site struct {
	Name string  // file.c:LINE:COL as #line has it, and #2, #3… if a macro puts several there
	Pos  lts.Pos // in the file as it is stored
	Text string
	// A sempath:ignore comment leaves out all the site's labels, or one outcome of its decision.
	Ignored, IgnoredTrue, IgnoredFalse bool
}

// Ignores reports whether the site's label of this kind is left out.
func (s *Site) Ignores(kind lts.Kind) bool {
	return s.Ignored || kind == lts.True && s.IgnoredTrue || kind == lts.False && s.IgnoredFalse
}

// Func is a function with a body.
type Func struct {
	Name   string
	Result *Type
	Params []*Object
	Body   *Stmt
	End    *Site // the closing brace
}

// Object is a variable.
type Object struct {
	Name    string
	Type    *Type
	Pos     lts.Pos
	Func    *Func  // in which it is declared; nil for a global
	Static  bool   // it lives as long as the program
	Init    []Init // of a static object
	Used    bool
	Written bool // by more than its initialiser
	// Unsure marks a local that might be read before it has a value: it has no
	// initialiser, or one that reads it, or one that a jump might pass.
	Unsure bool
}

// Init gives a value to an object's cells from Cell on: to one if Value is an
// integer, and to several if it is a struct. Cells that no Init names are 0.
type Init struct {
	Cell  int
	Value *Expr
}

// ExprKind says what an expression does, and which of its fields count.
type ExprKind uint8

// The kinds of expression.
const (
	Constant    ExprKind = iota // Value
	Variable                    // Object
	Member                      // X.Field
	Index                       // X[Y]
	Literal                     // Object, once it has been given Init
	Convert                     // (Type) X
	Not                         // !X
	Negate                      // -X
	Complement                  // ~X
	Binary                      // X Op Y
	Logical                     // X && Y or X || Y, by Op
	Conditional                 // X ? Y : Z
	Sequence                    // X, Y
	Assign                      // X = Y
	Update                      // X Op= Y, computed in the type Via; with Postfix, its value is the old X
	Call                        // Func(Args)
	Input                       // the next value of the stream
	Character                   // the next value of the stream, as a byte or EOF
	Scan                        // gives each of Args the next value of the stream
	Output                      // evaluates Args, and prints those that are not void
	Assume                      // terminates the run if X is 0
	Assert                      // faults at Site if X is 0
	Fault                       // faults at Site
	Exit                        // terminates the run
)

// Expr is an expression.
type Expr struct {
	Kind    ExprKind
	Op      ir.Op
	Postfix bool
	Type    *Type
	Via     *Type
	X, Y, Z *Expr
	Args    []*Expr
	Init    []Init
	Value   arith.Int
	Object  *Object
	Field   *Field
	Func    *Func
	Site    *Site
}

// StmtKind says what a statement does, and which of its fields count.
type StmtKind uint8

// The kinds of statement.
const (
	Block    StmtKind = iota // List, with the objects of Scope
	Evaluate                 // Expr
	Declare                  // Object, and if it has a Site, Init
	If                       // Expr, Body, perhaps Else
	While                    // Expr, Body, perhaps Post after each round
	DoWhile                  // Body, Expr
	Switch                   // Expr, Body, with its Cases in List
	Case                     // Expr, or nil for default; Body; Enters
	Label                    // Body
	Goto                     // Target, Enters
	Break
	Continue
	Return // perhaps Expr
)

// Stmt is a statement.
type Stmt struct {
	Kind             StmtKind
	Site             *Site
	Expr             *Expr
	Body, Else, Post *Stmt
	List             []*Stmt
	Object           *Object
	Init             []Init
	Scope            []*Object
	Target           *Stmt
	Enters           []*Stmt // the blocks that the jump enters from the side
}
