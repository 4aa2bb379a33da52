package c

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// A float is its IEEE 754 bits, and each operation rounds to its own type, as with SSE and on ARM.

var (
	floatOperators = map[ir.Op]ir.FloatFunc{ir.Add: ir.FAdd, ir.Sub: ir.FSub, ir.Mul: ir.FMul, ir.Div: ir.FDiv}
	floatFunctions = map[string]ir.FloatFunc{"fmod": ir.FRem, "sqrt": ir.FSqrt, "floor": ir.FFloor, "ceil": ir.FCeil, "round": ir.FRound}
)

func widthOf(t *syntax.Type) ir.FloatWidth { return ir.FloatWidth(t.Bits) }

func floatValue(e *ir.Expr, span arith.Range, operands ...value) value {
	if e.Op == ir.Const {
		return number(e.Value)
	}
	return value{expr: e, span: span, risky: slices.ContainsFunc(operands, func(v value) bool { return v.risky })}
}

func floatArithmetic(op ir.Op, t *syntax.Type, x, y value) value {
	if op.Compares() {
		return floatValue(widthOf(t).Compare(op, x.expr, y.expr), truths, x, y)
	}
	return floatValue(widthOf(t).Apply(floatOperators[op], x.expr, y.expr), t.Range(), x, y)
}

func signBit(t *syntax.Type) value { return number(arith.Of(1).Lsh(t.Bits - 1)) }

func floatNegation(v value, t *syntax.Type) value {
	return wrap(exact(ir.Add, v, signBit(t)), t.Range())
}

func floatFunction(name string, t *syntax.Type, args []value) value {
	if name == "fabs" {
		return exact(ir.Rem, args[0], signBit(t))
	}
	var y *ir.Expr
	if len(args) > 1 {
		y = args[1].expr
	}
	return floatValue(widthOf(t).Apply(floatFunctions[name], args[0].expr, y), t.Range(), args...)
}

func convertFloat(v value, from, to *syntax.Type) value {
	switch {
	case from.Kind != syntax.Float:
		return floatValue(widthOf(to).Apply(ir.FFromInt, v.expr, nil), to.Range(), v)
	case to.Bool:
		return floatArithmetic(ir.Ne, from, v, zero)
	case to.Kind != syntax.Float:
		e := widthOf(from).Apply(ir.FToInt, v.expr, nil)
		return fit(floatValue(e, arith.Range{}, v), to.Range(), ir.BadConversion)
	case from.Bits != to.Bits:
		return floatValue(widthOf(to).Apply(ir.FResize, v.expr, nil), to.Range(), v)
	}
	return v
}

// toEvent returns a scalar as it is printed.
func toEvent(v value, t *syntax.Type) *ir.Expr {
	if t.Kind == syntax.Float {
		return widthOf(t).ToEvent(v.expr)
	}
	return v.expr
}
