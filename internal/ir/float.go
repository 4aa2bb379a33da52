package ir

import (
	"math"
	"math/big"

	"github.com/sempath/sempath/internal/arith"
)

// FloatWidth is an IEEE 754 format. A variable holds such a number as its bits,
// unsigned. Results are rounded to nearest, and every NaN that is computed is the same one.
type FloatWidth uint8

// The formats.
const (
	F32 FloatWidth = 32
	F64 FloatWidth = 64
)

// FloatFunc is what the operator Float computes. None fails.
type FloatFunc uint8

// The functions. Those from FSqrt on take one operand.
const (
	FAdd FloatFunc = iota
	FSub
	FMul
	FDiv
	FRem // C's fmod
	fLess
	fAtMost
	fEqual
	FSqrt
	FFloor
	FCeil
	FRound
	FFromInt
	FToInt  // toward zero, within ±2^64; NaN gives 2^64
	FResize // from the other width
	fFromEvent
	fToEvent
	numFloatFuncs
)

var floatNames = [numFloatFuncs]string{
	"add", "sub", "mul", "div", "rem", "less", "at_most", "equal", "sqrt", "floor", "ceil", "round",
	"from_int", "to_int", "resize", "from_event", "to_event",
}

// FloatEvents is the range of an input or read that takes a number: a machine
// integer as itself, or a floating-point number by its [arith.FloatCode].
var FloatEvents = arith.Between(arith.Of(math.MinInt64), arith.LastDouble)

// Range returns all the bit patterns.
func (w FloatWidth) Range() arith.Range { return arith.Bits(uint(w), false) }

// Bits rounds f to this format.
func (w FloatWidth) Bits(f float64) arith.Int {
	switch {
	case math.IsNaN(f):
		return w.infinity().Or(w.infinity().Rsh(1))
	case w == F32:
		return arith.Of(int64(math.Float32bits(float32(f))))
	}
	return arith.OfUint64(math.Float64bits(f))
}

// Value is the inverse of Bits.
func (w FloatWidth) Value(bits arith.Int) float64 {
	if w == F32 {
		return float64(math.Float32frombits(uint32(bits.Low64())))
	}
	return math.Float64frombits(bits.Low64())
}

func (w FloatWidth) infinity() arith.Int { return w.Bits(math.Inf(1)) }

func (w FloatWidth) sign() arith.Int { return arith.Of(1).Lsh(uint(w) - 1) }

func (w FloatWidth) firstCode() arith.Int {
	if w == F32 {
		return arith.FirstFloat
	}
	return arith.FirstDouble
}

// Const returns f, rounded.
func (w FloatWidth) Const(f float64) *Expr { return Number(w.Bits(f)) }

// Apply returns fn(x, y), folded if it can be. y is nil if fn takes one operand.
func (w FloatWidth) Apply(fn FloatFunc, x, y *Expr) *Expr {
	if y == nil {
		y = Small(0)
	}
	e := &Expr{Op: Float, X: x, Y: y, Value: arith.Of(int64(w)<<8 | int64(fn))}
	if x.Op == Const && y.Op == Const && fn != fToEvent { // a program that prints floats is known by that one
		return Number(e.ApplyFloat(x.Value, y.Value))
	}
	return e
}

// FromEvent converts a variable in [FloatEvents]. A code of this width is only
// shifted, so that a solver can work out the event that a comparison wants.
func (w FloatWidth) FromEvent(v *Expr) *Expr {
	first := w.firstCode()
	return &Expr{
		Op: Cond, X: within(v, first, first.Add(w.Range().Hi)), Y: Binary(Sub, v, Number(first)), Z: w.Apply(fFromEvent, v, nil),
	}
}

// ToEvent returns the code of x, for printing.
func (w FloatWidth) ToEvent(x *Expr) *Expr { return w.Apply(fToEvent, x, nil) }

// Compare returns x op y, which is 0 or 1. Numbers are ordered as their
// magnitudes' bits are, so variables and constants are compared with integer
// operators alone, on which the engines are exact.
func (w FloatWidth) Compare(op Op, x, y *Expr) *Expr {
	if op == Ne {
		equal := w.Compare(Eq, x, y)
		if equal.Op == Const {
			return Number(arith.OfBool(equal.Value.IsZero()))
		}
		return Unary(Not, equal)
	}
	if op == Gt || op == Ge {
		return w.Compare(op.Mirrored(), y, x)
	}
	isNumber := func(e *Expr) bool { return e.Op == Const && !math.IsNaN(w.Value(e.Value)) }
	isVariable := func(e *Expr) bool { return e.Op == Load || e.Op == Elem && e.X.X == nil }
	top, gap := w.infinity(), arith.OfBool(op == Lt)
	switch {
	case isVariable(x) && isVariable(y):
		return Both(Both(w.ranked(x, top.Neg(), top), w.ranked(y, top.Neg(), top)), Binary(op, w.rank(x), w.rank(y)))
	case isNumber(x) && isVariable(y) && op == Eq:
		return w.Compare(op, y, x)
	case isNumber(x) && isVariable(y):
		return w.ranked(y, w.rank(x).Value.Add(gap), top)
	case isVariable(x) && isNumber(y) && op == Eq:
		return w.ranked(x, w.rank(y).Value, w.rank(y).Value)
	case isVariable(x) && isNumber(y):
		return w.ranked(x, top.Neg(), w.rank(y).Value.Sub(gap))
	}
	return w.Apply(map[Op]FloatFunc{Lt: fLess, Le: fAtMost, Eq: fEqual}[op], x, y)
}

// rank returns the bits of x's magnitude, with its sign.
func (w FloatWidth) rank(x *Expr) *Expr {
	switch sign := w.sign(); {
	case x.Op != Const:
		return &Expr{Op: Cond, X: Binary(Lt, x, Number(sign)), Y: x, Z: Binary(Sub, Number(sign), x)}
	case x.Value.Cmp(sign) >= 0:
		return Number(sign.Sub(x.Value))
	}
	return x
}

// ranked returns whether the rank of x is from lo to hi.
func (w FloatWidth) ranked(x *Expr, lo, hi arith.Int) *Expr {
	positive, negative := within(x, lo, hi), within(x, w.sign().Sub(hi), w.sign().Sub(lo))
	switch {
	case lo.Sign() > 0:
		return positive
	case hi.Sign() < 0:
		return negative
	}
	return Binary(Or, Binary(Le, x, Number(hi)), within(x, w.sign(), w.sign().Sub(lo)))
}

func within(x *Expr, lo, hi arith.Int) *Expr {
	return Binary(And, Binary(Ge, x, Number(lo)), Binary(Le, x, Number(hi)))
}

func (e *Expr) floatFunc() (FloatWidth, FloatFunc) {
	code := e.Value.Low64()
	return FloatWidth(code >> 8), FloatFunc(code)
}

// FloatRange holds every result of a Float.
func (e *Expr) FloatRange() arith.Range {
	switch w, fn := e.floatFunc(); {
	case fLess <= fn && fn <= fEqual:
		return arith.Bits(1, false)
	case fn == FToInt:
		return arith.Between(arith.FirstFloat.Neg(), arith.FirstFloat)
	case fn == fToEvent:
		return arith.Between(w.firstCode(), w.firstCode().Add(w.Range().Hi))
	default:
		return w.Range()
	}
}

// ApplyFloat returns the result of a Float on these operands. A double has more
// than twice a float's digits, so computing in doubles rounds floats rightly too.
func (e *Expr) ApplyFloat(x, y arith.Int) arith.Int {
	w, fn := e.floatFunc()
	a, b := w.Value(x), w.Value(y)
	switch fn {
	case FAdd:
		return w.Bits(a + b)
	case FSub:
		return w.Bits(a - b)
	case FMul:
		return w.Bits(a * b)
	case FDiv:
		return w.Bits(a / b)
	case FRem:
		return w.Bits(math.Mod(a, b))
	case fLess:
		return arith.OfBool(a < b)
	case fAtMost:
		return arith.OfBool(a <= b)
	case fEqual:
		return arith.OfBool(a == b)
	case FSqrt:
		return w.Bits(math.Sqrt(a))
	case FFloor:
		return w.Bits(math.Floor(a))
	case FCeil:
		return w.Bits(math.Ceil(a))
	case FRound:
		return w.Bits(math.Round(a))
	case FFromInt:
		return w.fromInt(x)
	case FToInt:
		return truncated(a)
	case FResize:
		return w.Bits((F32 + F64 - w).Value(x))
	case fFromEvent:
		if f, ok := x.Float(); ok {
			return w.Bits(f)
		}
		return w.fromInt(x)
	case fToEvent:
		return w.firstCode().Add(w.Range().Wrap(x))
	case numFloatFuncs:
	}
	panic("ir: a Float with no function")
}

func (w FloatWidth) fromInt(x arith.Int) arith.Int {
	if small, ok := x.Int64(); ok && -1<<53 <= small && small <= 1<<53 {
		return w.Bits(float64(small))
	}
	exact := new(big.Float).SetInt(x.Big()) // so that it is rounded only once
	f, _ := exact.Float64()
	if w == F32 {
		single, _ := exact.Float32()
		f = float64(single)
	}
	return w.Bits(f)
}

func truncated(f float64) arith.Int {
	switch {
	case math.Abs(f) < 1<<63:
		return arith.Of(int64(f))
	case f < 0:
		return truncated(-f).Neg()
	case f < 1<<64:
		return arith.OfUint64(uint64(f))
	}
	return arith.FirstFloat
}
