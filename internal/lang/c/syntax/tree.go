// Package syntax reads C files into a small typed tree. It is the only package
// that knows the parser, modernc.org/cc/v4.
//
//	uint8_t *p; … p[1] = getchar();
//
// becomes
//
//	Assign(Deref(Offset(p, 1)), Convert[uint8](Character))
//
// In the tree every conversion is explicit, every name is resolved across
// files, and calls of the library have become what they do. Only what the entry
// function mentions is looked at. What the tree cannot hold is left as a
// [Refusal] with its function, and counts only if that is ever called.
//
// The types of expressions and all qualifiers are worked out here. The parser
// is trusted with declarations, layout, literals, enumerators and sizeof.
package syntax

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Program is what the entry function can reach.
type Program struct {
	Entry       *Func
	Sources     map[string]string // the user's files, by the names in positions
	PointerBits uint
	Handlers    []*Func // of interrupts

	// Uncalled lists the other functions that nothing mentions, and that might be handlers by their type.
	Uncalled []string
	Suspects []Suspect // those that are likely to be
	// CalledHandlers lists the functions that are named as handlers are, but that the program calls itself.
	CalledHandlers []string
	// Undefined has the reserved names that conditionals test and nothing defines, with the first place of each.
	Undefined map[string]lts.Pos

	// What follows is for replaying tests on the compiled program.
	Defines     func(function string) bool // whether a file defines it, and not as static
	UnusedStubs []string                   // the declared externals that match a pattern, and that the entry does not lead to
	// LoneCharacters are texts of one character, which a compiler may print with putchar.
	LoneCharacters []byte
}

// Refusal says why a construct cannot be taken.
type Refusal struct {
	Pos    lts.Pos
	Cause  string
	Advice string // empty if the construct is sound C that is not modelled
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

// Func is a function.
type Func struct {
	Pos      lts.Pos // of its name, if it is defined
	Name     string
	Result   *Type
	Params   []*Object
	Variadic bool
	Body     *Stmt // nil if no file defines it
	End      *Site // the closing brace
	Refusals []Refusal
	Uses     func() []Use // of its Body and all that this calls, refused or not

	Internal bool // it is static
	Masking  Masking
	Nests    bool // it is a handler on an AVR that begins by unmasking
	Library  bool // it is part of the C library, and has no labels
	// Stub says that its calls are input if it has no Body, or one that is refused.
	Stub bool
}

// Object is a variable, a string literal or a compound literal.
type Object struct {
	Name     string
	Type     *Type
	Pos      lts.Pos
	Func     *Func  // in which it is declared; nil for a global
	Static   bool   // it lives as long as the program
	Init     []Init // of a static object
	Refusals []Refusal
	Align    int
	Length   *Object // of a variable-length array
	Pointee  *Object // what a parameter of the entry function points to

	Guessed   bool // it is a Pointee, and may be just the first of several
	Exported  bool // other files can name it
	External  bool // it is volatile, and no file defines it
	Used      bool
	Written   bool // by name, and by more than its initialiser
	Addressed bool // a pointer may lead to it
	// Unsure marks a local that might be read before it has a value: it has no
	// initialiser, or one that reads it, or one that a jump might pass.
	Unsure bool
	// OutlastsReset marks a static object in a section that start-up code leaves alone.
	OutlastsReset bool
}

// Init gives a value to the part of an object that starts at a bit and has the
// value's type. What no Init names is 0.
type Init struct {
	Offset int
	Value  *Expr
}

// ExprKind says what an expression does, and which of its fields count.
type ExprKind uint8

// The kinds of expression. Those from Variable to Deref designate objects.
const (
	Constant    ExprKind = iota // Value, which for a float is its bits
	Variable                    // Object
	Member                      // X.Field
	Index                       // X[Y], where X is an array
	Literal                     // Object, once it has been given Init
	Deref                       // *X
	Address                     // &X
	Decay                       // the array X as a pointer
	FuncAddress                 // &Func
	Offset                      // the pointer X, moved by Y times Scale bytes
	Distance                    // the bytes from the pointer Y to X, divided by Scale
	Convert                     // (Type) X
	Not                         // !X
	Negate                      // -X
	Complement                  // ~X
	Binary                      // X Op Y
	Logical                     // X && Y or X || Y, by Op
	Conditional                 // X ? Y : Z
	Sequence                    // X, Y
	Statements                  // ({ Body X; })
	Assign                      // X = Y
	Update                      // X Op= Y, computed in the type Via or by Scale; with Postfix, its value is the old X
	Call                        // X(Args)
	Intrinsic                   // the library's function Name, of Args
	Input                       // the next value of the stream, as the result of Func
	Character                   // the next value of the stream, as a byte or EOF
	Scan                        // scanf, which gives each of Args the next value of the stream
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
	Body    *Stmt
	Scale   int
	Name    string
	Pos     lts.Pos // of a Call

	Conversions []Conversion // of a Scan
}

// Conversion is a % in the format of a scanf, with the text that comes before it. The last has the rest too.
type Conversion struct {
	Verb          byte
	Type          *Type
	Before, After string
}

// StmtKind says what a statement does, and which of its fields count.
type StmtKind uint8

// The kinds of statement.
const (
	Block    StmtKind = iota // List, with the objects of Scope
	Evaluate                 // Expr
	Declare                  // Object, and if it has a Site, Init; Expr is the length of a variable-length array
	If                       // Expr, Body, perhaps Else
	While                    // Expr, Body, perhaps Post after each round
	DoWhile                  // Body, Expr
	Switch                   // Expr, Body, with its Cases in List
	Case                     // Expr, perhaps up to Last, or nil for default; Body; Enters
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
	Expr, Last       *Expr
	Body, Else, Post *Stmt
	List             []*Stmt
	Object           *Object
	Init             []Init
	Scope            []*Object
	Target           *Stmt
	Enters           []*Stmt // the blocks that the jump enters from the side
}
