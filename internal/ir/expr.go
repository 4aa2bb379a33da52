package ir

import (
	"cmp"
	"iter"

	"github.com/sempath/sempath/internal/arith"
)

// Expr is an immutable expression. Operands are evaluated from left to right.
type Expr struct {
	Op      Op
	Why     Cause // of a Fit's failure, if not Overflow
	Var     VarID
	Len     int32
	X, Y, Z *Expr
	Value   arith.Int
	Range   *arith.Range
}

// Number returns a constant.
func Number(v arith.Int) *Expr { return &Expr{Op: Const, Value: v} }

// Small returns a constant that fits a machine word.
func Small[T int | int64](v T) *Expr { return Number(arith.Of(int64(v))) }

// Variable returns the expression that reads v.
func Variable(v VarID) *Expr { return &Expr{Op: Load, Var: v} }

// Unary returns op x.
func Unary(op Op, x *Expr) *Expr { return &Expr{Op: op, X: x} }

// Binary returns x op y.
func Binary(op Op, x, y *Expr) *Expr { return &Expr{Op: op, X: x, Y: y} }

// Both returns x && y, where nil is true.
func Both(x, y *Expr) *Expr {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return Binary(And, x, y)
}

// Literal returns the value of e, if it is a constant or the negation of one.
func (e *Expr) Literal() (arith.Int, bool) {
	if e.Op == Neg && e.X.Op == Const {
		return e.X.Value.Neg(), true
	}
	return e.Value, e.Op == Const
}

// All yields e and every expression within it, parents first. e may be nil.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	return e == nil || yield(e) && e.X.visit(yield) && e.Y.visit(yield) && e.Z.visit(yield)
}

// Vars yields each variable that e may read, perhaps more than once.
func (e *Expr) Vars() iter.Seq[VarID] {
	return func(yield func(VarID) bool) {
		for part := range e.All() {
			count := part.Len
			if part.Op == Load {
				count = 1
			}
			for i := range VarID(count) {
				if !yield(part.Var + i) {
					return
				}
			}
		}
	}
}

// Divisors yields the divisors in e that are not non-zero constants.
func (e *Expr) Divisors() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for part := range e.All() {
			if part.mayDivideByZero() && !yield(part.Y) {
				return
			}
		}
	}
}

func (e *Expr) mayDivideByZero() bool {
	return ops[e.Op].fails == DivideByZero && (e.Y.Op != Const || e.Y.Value.IsZero())
}

// Equal reports whether two expressions of While, which may be nil, are spelled alike.
func (e *Expr) Equal(other *Expr) bool {
	if e == other || e == nil || other == nil {
		return e == other
	}
	return e.Op == other.Op && e.Var == other.Var && e.Value.Cmp(other.Value) == 0 && e.X.Equal(other.X) && e.Y.Equal(other.Y)
}
