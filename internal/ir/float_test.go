package ir_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

var floats = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.1, float64(float32(0.1)), -37.5, 37.5, 1 << 24, 1<<53 + 2, 1e30, -1e300,
	math.SmallestNonzeroFloat32, -math.SmallestNonzeroFloat64, math.MaxFloat32, math.Inf(1), math.Inf(-1), math.NaN(),
}

func evalOn(t *testing.T, e *ir.Expr, values ...arith.Int) arith.Int {
	result, failure := (&ir.State{Values: values, Has: []bool{true, true}}).Eval(e)
	require.Zero(t, failure)
	return result
}

func TestFloatsCompareAsGoDoes(t *testing.T) {
	for _, w := range []ir.FloatWidth{ir.F32, ir.F64} {
		patterns := []arith.Int{w.Range().Hi} // a NaN with a sign
		for _, f := range floats {
			patterns = append(patterns, w.Bits(f))
		}
		for _, x := range patterns {
			for _, y := range patterns {
				a, b := w.Value(x), w.Value(y)
				for op, want := range map[ir.Op]bool{ir.Lt: a < b, ir.Le: a <= b, ir.Gt: a > b, ir.Ge: a >= b, ir.Eq: a == b, ir.Ne: a != b} {
					for _, left := range []*ir.Expr{ir.Variable(0), ir.Number(x), ir.Binary(ir.Add, ir.Variable(0), ir.Small(0))} {
						for _, right := range []*ir.Expr{ir.Variable(1), ir.Number(y)} {
							if evalOn(t, w.Compare(op, left, right), x, y) != arith.OfBool(want) {
								t.Fatalf("f%d: %v %s %v, as %s and %s", w, a, op, b, left.Op, right.Op)
							}
						}
					}
				}
			}
		}
	}
}

func TestFloatsRoundOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		a, b, n := math.Float32frombits(r.Uint32()), math.Float32frombits(r.Uint32()), r.Int64()>>r.IntN(63)
		x, y := ir.F32.Const(float64(a)), ir.F32.Const(float64(b))
		for fn, want := range map[ir.FloatFunc]float32{ir.FAdd: a + b, ir.FSub: a - b, ir.FMul: a * b, ir.FDiv: a / b} {
			require.Equal(t, ir.F32.Bits(float64(want)), ir.F32.Apply(fn, x, y).Value, "%v and %v", a, b)
		}
		require.Equal(t, ir.F32.Bits(float64(float32(n))), ir.F32.Apply(ir.FFromInt, ir.Small(n), nil).Value, n)
	}
	// As a double this is a tie between two floats, which it is not.
	require.Equal(t, float64(1<<60+1<<37), ir.F32.Value(ir.F32.Apply(ir.FFromInt, ir.Small(int64(1<<60+1<<36+1)), nil).Value))
	for f, want := range map[float64]string{-2.9: "-2", 1 << 63: "9223372036854775808", -1e300: "-18446744073709551616", math.NaN(): "18446744073709551616"} {
		require.Equal(t, want, ir.F64.Apply(ir.FToInt, ir.F64.Const(f), nil).Value.String())
	}
}

func TestAFloatIsReadAsItWasPrinted(t *testing.T) {
	for _, w := range []ir.FloatWidth{ir.F32, ir.F64} {
		p := oneStep(ir.Node{Action: ir.Print, Expr: w.ToEvent(ir.Variable(0))})
		p.Link()
		for _, f := range floats {
			spelled := p.Encode(ir.Test{Stream: []arith.Int{evalOn(t, p.Nodes[1].Expr, w.Bits(f))}})
			test, err := p.Decode(spelled)
			require.NoError(t, err)
			require.True(t, ir.FloatEvents.Contains(test.Stream[0]))
			require.Equal(t, w.Bits(f).String(), evalOn(t, w.FromEvent(ir.Variable(0)), test.Stream[0]).String(), spelled.Stream)
		}
	}
	for f, want := range map[float64]string{3: "3", 37.5: "37.5", 0.1: "0.1", float64(float32(0.1)): "0.1f", math.Inf(-1): "-inf"} {
		require.Equal(t, want, arith.FormatFloat(f))
	}
}
