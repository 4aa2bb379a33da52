package ir

import (
	"cmp"

	"github.com/sempath/sempath/internal/arith"
)

// Failure is why a step could not be completed. The zero Failure is none.
type Failure struct {
	Cause Cause
	Var   VarID // for NoValue
}

// Cause is a kind of failure.
type Cause uint8

// The causes.
const (
	OK Cause = iota
	DivideByZero
	NoValue
	FalseAssertion
	BadIndex
	BadShift
	Overflow
	NullPointer
	BadPointer
	Dangling
	ReadOnly
	BadCall
	Overlap
	BadLength
	BadConversion
	Unreachable
	// TooBig is a limit of ours and no fault of the program: it truncates the
	// run, and says nothing of what the program would do next.
	TooBig
)

// Explain words a failure for a user.
func (p *Program) Explain(f Failure) string {
	if f.Cause == NoValue {
		return p.Vars[f.Var].Name + " has no value yet"
	}
	return [...]string{
		DivideByZero:   "division by zero",
		FalseAssertion: "the assertion is false",
		BadIndex:       "an index is out of bounds",
		BadShift:       "a shift is too far, or of a negative number",
		Overflow:       "signed overflow",
		NullPointer:    "a pointer is null",
		BadPointer:     "a pointer is out of bounds, or leads to no object",
		Dangling:       "a pointer is dangling: its object's life has ended",
		ReadOnly:       "a constant or a string literal is written to",
		BadCall:        "a pointer leads to no function of its type",
		Overlap:        "a copy is given bytes that overlap",
		BadLength:      "an array's length is negative",
		BadConversion:  "a floating-point number is out of the integer type's range",
		Unreachable:    "__builtin_unreachable is reached",
		TooBig:         "an integer passed the limit of 2^20 bits",
	}[f.Cause]
}

// Eval returns the value of e in a state.
func (s *State) Eval(e *Expr) (arith.Int, Failure) {
	var x arith.Int
	if e.X != nil {
		var failure Failure
		if x, failure = s.Eval(e.X); failure.Cause != OK {
			return x, failure
		}
	}
	switch e.Op {
	case Const:
		return e.Value, Failure{}
	case Load:
		return s.load(e.Var)
	case Neg:
		return x.Neg(), Failure{}
	case Not:
		return arith.OfBool(x.IsZero()), Failure{}
	case Wrap:
		return e.Range.Wrap(x), Failure{}
	case Fit:
		if !e.Range.Contains(x) {
			return x, Failure{Cause: cmp.Or(e.Why, Overflow)}
		}
		return x, Failure{}
	case Elem:
		v, ok := element(e.Var, e.Len, x)
		if !ok {
			return x, Failure{Cause: BadIndex}
		}
		return s.load(v)
	case Cond:
		if x.IsZero() {
			return s.Eval(e.Z)
		}
		return s.Eval(e.Y)
	case And, Or:
		if x.IsZero() == (e.Op == And) {
			return arith.OfBool(e.Op == Or), Failure{}
		}
		y, failure := s.Eval(e.Y)
		return arith.OfBool(!y.IsZero()), failure
	case Float:
		y, failure := s.Eval(e.Y)
		return e.ApplyFloat(x, y), failure
	case Mul, Div, Rem, Add, Sub, Lt, Le, Gt, Ge, Eq, Ne, BitAnd, BitOr, BitXor, Shl, Shr:
		y, failure := s.Eval(e.Y)
		if failure.Cause != OK {
			return y, failure
		}
		result, cause := Apply(e.Op, x, y)
		return result, Failure{Cause: cause}
	}
	panic("ir: Eval lacks " + e.Op.String())
}

func (s *State) load(v VarID) (arith.Int, Failure) {
	if !s.Has[v] {
		return arith.Int{}, Failure{NoValue, v}
	}
	return s.Values[v], Failure{}
}

func element(array VarID, length int32, index arith.Int) (VarID, bool) {
	i, small := index.Int64()
	return array + VarID(i), small && 0 <= i && i < int64(length)
}

// Apply returns x op y for an operator that always evaluates both operands.
func Apply(op Op, x, y arith.Int) (arith.Int, Cause) {
	var result arith.Int
	//exhaustive:ignore // Eval sorts the ops, and any other panics
	switch op {
	case Add:
		result = x.Add(y)
	case Sub:
		result = x.Sub(y)
	case Mul:
		result = x.Mul(y)
	case Div, Rem:
		if y.IsZero() {
			return result, DivideByZero
		}
		if op == Div {
			return x.Quo(y), OK
		}
		return x.Rem(y), OK
	case BitAnd:
		result = x.And(y)
	case BitOr:
		result = x.Or(y)
	case BitXor:
		result = x.Xor(y)
	case Shl, Shr:
		n, small := y.Int64()
		if !small || n < 0 || n > MaxShift {
			return result, BadShift
		}
		if op == Shr {
			return x.Rsh(uint(n)), OK
		}
		result = x.Lsh(uint(n))
	case Lt, Le, Gt, Ge, Eq, Ne:
		return arith.OfBool(op.Holds(x.Cmp(y))), OK
	default:
		panic("ir: Apply lacks " + op.String())
	}
	if result.TooBig() {
		return result, TooBig
	}
	return result, OK
}
