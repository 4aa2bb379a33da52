package ir

import (
	"fmt"
	"iter"
)

// Op is the operator of an expression. All work on integers of any size.
type Op uint8

// The operators. While uses those up to Or; the rest serve C and Go.
const (
	Const Op = iota // Value
	Load            // Var; fails if it has no value
	Neg
	Not
	Mul
	Div // toward zero; fails if Y is 0
	Rem // with the sign of X; fails if Y is 0
	Add
	Sub
	Lt
	Le
	Gt
	Ge
	Eq
	Ne
	And // Y is not evaluated if X is 0
	Or  // Y is evaluated only if X is 0

	Elem   // the variable Var + X; fails unless 0 ≤ X < Len and it has a value
	Cond   // X ? Y : Z, evaluating only one of the two
	BitAnd // in two's complement
	BitOr
	BitXor
	Shl   // X * 2^Y; fails unless 0 ≤ Y ≤ MaxShift
	Shr   // X / 2^Y rounded down; fails likewise
	Wrap  // X, brought into Range modulo its size
	Fit   // X; fails unless it is in Range
	Float // the [FloatFunc] and [FloatWidth] that Value stands for, on the bits X and Y

	numOps = iota
)

// MaxShift is the greatest distance that can be shifted.
const MaxShift = 64

// ops has a row for each operator.
var ops = [numOps]struct {
	name       string
	arity      int    // how many of X, Y and Z it has
	symbol     string // in source code
	precedence int    // as in C: a greater number binds more tightly
	fails      Cause  // how it can fail, other than by TooBig
	stored     string // its token in the encoding, which never changes; "" if it has none
}{
	Const:  {"Const", 0, "", 13, OK, ""},
	Load:   {"Load", 0, "", 13, NoValue, ""},
	Neg:    {"Neg", 1, "-", 12, OK, "neg"},
	Not:    {"Not", 1, "!", 12, OK, "not"},
	Mul:    {"Mul", 2, "*", 11, OK, "*"},
	Div:    {"Div", 2, "/", 11, DivideByZero, "/"},
	Rem:    {"Rem", 2, "%", 11, DivideByZero, "%"},
	Add:    {"Add", 2, "+", 10, OK, "+"},
	Sub:    {"Sub", 2, "-", 10, OK, "-"},
	Lt:     {"Lt", 2, "<", 8, OK, "<"},
	Le:     {"Le", 2, "<=", 8, OK, "<="},
	Gt:     {"Gt", 2, ">", 8, OK, ">"},
	Ge:     {"Ge", 2, ">=", 8, OK, ">="},
	Eq:     {"Eq", 2, "==", 7, OK, "=="},
	Ne:     {"Ne", 2, "!=", 7, OK, "!="},
	And:    {"And", 2, "&&", 3, OK, "&&"},
	Or:     {"Or", 2, "||", 2, OK, "||"},
	Elem:   {"Elem", 1, "", 13, BadIndex, ""},
	Cond:   {"Cond", 3, "", 1, OK, "?"},
	BitAnd: {"BitAnd", 2, "&", 6, OK, "&"},
	BitOr:  {"BitOr", 2, "|", 4, OK, "|"},
	BitXor: {"BitXor", 2, "^", 5, OK, "^"},
	Shl:    {"Shl", 2, "<<", 9, BadShift, "<<"},
	Shr:    {"Shr", 2, ">>", 9, BadShift, ">>"},
	Wrap:   {"Wrap", 1, "", 13, OK, "wrap"},
	Fit:    {"Fit", 1, "", 13, Overflow, ""},
	Float:  {"Float", 2, "", 13, OK, ""},
}

// Ops yields every operator.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := Op(0); op < numOps && yield(op); op++ {
		}
	}
}

func (op Op) String() string {
	if op >= numOps || ops[op].name == "" {
		return fmt.Sprintf("Op(%d)", uint8(op))
	}
	return ops[op].name
}

// Arity says how many of X, Y and Z the operator has.
func (op Op) Arity() int { return ops[op].arity }

// Symbol returns the operator as source code spells it.
func (op Op) Symbol() string { return ops[op].symbol }

// Precedence ranks operators as C does. A greater number binds more tightly.
func (op Op) Precedence() int { return ops[op].precedence }

// Compares reports whether op is one of the six comparisons.
func (op Op) Compares() bool { return Lt <= op && op <= Ne }

// Negated returns the comparison that holds exactly when op does not.
func (op Op) Negated() Op { return [...]Op{Ge, Gt, Le, Lt, Ne, Eq}[op-Lt] }

// Mirrored returns the comparison that says the same with its operands swapped.
func (op Op) Mirrored() Op { return [...]Op{Gt, Ge, Lt, Le, Eq, Ne}[op-Lt] }

// Holds reports whether a comparison is true of operands that [arith.Int.Cmp] put in this order.
func (op Op) Holds(order int) bool {
	return [...]bool{order < 0, order <= 0, order > 0, order >= 0, order == 0, order != 0}[op-Lt]
}

// MayFail reports whether, by its text, some state could make the step fail.
// lacks says which variables may have no value before it.
func (n *Node) MayFail(lacks func(VarID) bool) bool {
	if n.Action == Assert || n.Action == Store {
		return true
	}
	for e := range n.Expr.All() {
		switch cause := ops[e.Op].fails; {
		case cause == OK, cause == NoValue && !lacks(e.Var), cause == DivideByZero && !e.mayDivideByZero():
		default:
			return true
		}
	}
	return false
}
