package irtest

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	p62 = "4611686018427387904"  // 2^62, the least value that no register holds
	p63 = "9223372036854775808"  // 2^63
	p64 = "18446744073709551616" // 2^64
)

// edges has rows "OPERANDS = RESULT" for each operator, worked out apart from
// [ir.State.Eval]. An Elem reads {7, 8, 9}, a Wrap or Fit has the range of int8,
// and a Float adds floats: the least, 1 and 2, the greatest, and both infinities.
var edges = map[ir.Op][]string{
	ir.Neg:    {"0 = 0", "5 = -5", "-" + p62 + " = " + p62, "-" + p63 + " = " + p63},
	ir.Not:    {"0 = 1", "-1 = 0", p64 + " = 0"},
	ir.Mul:    {"-3 4 = -12", "0 " + p64 + " = 0", "2147483648 2147483648 = " + p62, "-1 -" + p63 + " = " + p63},
	ir.Div:    {"7 2 = 3", "-7 2 = -3", "7 -2 = -3", "-7 3 = -2", "1 0 = fails", "-" + p63 + " -1 = " + p63},
	ir.Rem:    {"7 2 = 1", "-7 2 = -1", "7 -2 = 1", "-7 3 = -1", "0 0 = fails", p64 + " 3 = 1"},
	ir.Add:    {"2 -3 = -1", "4611686018427387903 1 = " + p62, p63 + " " + p63 + " = " + p64},
	ir.Sub:    {"2 3 = -1", "0 -" + p62 + " = " + p62, "-" + p62 + " " + p62 + " = -" + p63},
	ir.Lt:     {"1 2 = 1", "2 2 = 0", "3 2 = 0", "-" + p62 + " " + p62 + " = 1"},
	ir.Le:     {"1 2 = 1", "2 2 = 1", "3 2 = 0", p64 + " 0 = 0"},
	ir.Gt:     {"1 2 = 0", "2 2 = 0", "3 2 = 1", p64 + " 0 = 1"},
	ir.Ge:     {"1 2 = 0", "2 2 = 1", "3 2 = 1", "-" + p64 + " 0 = 0"},
	ir.Eq:     {"1 2 = 0", "2 2 = 1", "3 2 = 0", p64 + " 0 = 0"},
	ir.Ne:     {"1 2 = 1", "2 2 = 0", "3 2 = 1", p64 + " 0 = 1"},
	ir.And:    {"0 5 = 0", "5 0 = 0", "2 -4 = 1"},
	ir.Or:     {"0 0 = 0", "5 0 = 1", "0 -4 = 1"},
	ir.Elem:   {"0 = 7", "2 = 9", "3 = fails", "-1 = fails", p64 + " = fails"},
	ir.Cond:   {"0 4 5 = 5", "-2 4 5 = 4", p64 + " 4 5 = 4"},
	ir.BitAnd: {"12 10 = 8", "-1 255 = 255", "-4 -7 = -8", p64 + " -1 = " + p64},
	ir.BitOr:  {"12 10 = 14", "-4 1 = -3", p63 + " 0 = " + p63},
	ir.BitXor: {"12 10 = 6", "-1 5 = -6", p63 + " " + p63 + " = 0"},
	ir.Shl:    {"3 0 = 3", "-3 2 = -12", "1 62 = " + p62, "1 64 = " + p64, "1 65 = fails", "1 -1 = fails"},
	ir.Shr:    {"7 1 = 3", "-7 1 = -4", "-1 64 = -1", p64 + " 64 = 1", "0 65 = fails", "0 -1 = fails"},
	ir.Wrap:   {"127 = 127", "128 = -128", "-129 = 127", p64 + " = 0"},
	ir.Float:  {"1 1 = 2", "1065353216 1073741824 = 1077936128", "2139095039 2139095039 = 2139095040", "2139095040 4286578688 = 2143289344"},
	ir.Fit:    {"127 = 127", "-128 = -128", "128 = fails", "-129 = fails"},
}

// Edge is a program that applies an operator once, at one of its edges. It has
// three labels: for the right result, for any other, and for a failure.
type Edge struct {
	*ir.Program
	Inputs []arith.Int // the only ones in range
	Want   lts.Label   // the one label that a run emits
}

// Edges returns the cases of every operator that has operands: each with
// inputs for operands, and again with a constant for the last. It panics if an operator has none.
func Edges() (all []Edge) {
	for op := range ir.Ops() {
		if op.Arity() > 0 && len(edges[op]) == 0 {
			panic("irtest: the table of edges has no row for " + op.String())
		}
		for _, row := range edges[op] {
			all = append(all, newEdge(op, row, false), newEdge(op, row, true))
		}
	}
	return all
}

func newEdge(op ir.Op, row string, constant bool) Edge {
	edge := Edge{Program: ir.New(fmt.Sprintf("%s %s (constant: %t)", op, row, constant), "ir")}
	left, right, _ := strings.Cut(row, " = ")
	e, operands := &ir.Expr{Op: op}, strings.Fields(left)
	if op == ir.Elem {
		e.Len = 3
		for i := range int64(e.Len) {
			edge.AddVar(ir.Var{Name: fmt.Sprintf("a[%d]", i), Preset: true, Initial: arith.Of(7 + i)})
		}
	}
	if op == ir.Float {
		e = ir.F32.Apply(ir.FAdd, ir.Variable(0), nil)
	}
	if op == ir.Wrap || op == ir.Fit {
		e.Range = new(arith.Bits(8, true))
	}
	for i, spelled := range operands {
		value, _ := arith.Parse(spelled)
		operand := ir.Number(value)
		if !constant || i < len(operands)-1 {
			operand = ir.Variable(edge.AddVar(ir.Var{Name: "xyz"[i : i+1]}))
			edge.Program.Inputs = append(edge.Program.Inputs, ir.Input{Var: operand.Var, Range: arith.Between(value, value)})
			edge.Inputs = append(edge.Inputs, value)
		}
		*[]**ir.Expr{&e.X, &e.Y, &e.Z}[i] = operand
	}
	label := func(kind lts.Kind) lts.Label { return edge.Graph.AddLabel(lts.LabelInfo{Site: "result", Kind: kind}) }
	result := edge.AddVar(ir.Var{Name: "result"})
	want, succeeds := arith.Parse(right)
	apply := ir.Node{Action: ir.Assign, Var: result, Expr: e, Next: 2, Fault: label(lts.Fault)}
	check := ir.Node{Action: ir.Branch, Expr: ir.Binary(ir.Eq, ir.Variable(result), ir.Number(want)), Label: label(lts.True), ElseLabel: label(lts.False)}
	if edge.Want = apply.Fault; succeeds {
		edge.Want = check.Label
	}
	edge.Entry = edge.AddNode(apply)
	edge.AddNode(check)
	edge.Link()
	return edge
}
