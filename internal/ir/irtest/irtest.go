// Package irtest builds seeded random programs directly in the IR,
// with what While cannot say: C's operators, arrays, jumps to anywhere,
// silent steps and failures that have no label.
package irtest

import (
	"fmt"
	"math/rand/v2"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const scalars, elements = 4, 3

// Program returns the program of a seed. If extreme, its numbers are often
// near the ends of machine integers, and its input and reads have no range.
func Program(seed uint64, extreme bool) *ir.Program {
	g := generator{rand.New(rand.NewPCG(seed, 1)), extreme}
	p := ir.New("test.ir", "ir")
	for v := range scalars + elements {
		name := fmt.Sprint("v", v)
		if v >= scalars {
			name = fmt.Sprintf("a[%d]", v-scalars)
		}
		variable := ir.Var{Name: name, Preset: v > 0 && g.IntN(12) > 0}
		if variable.Preset {
			variable.Initial = Number(g.Rand, extreme && g.IntN(4) == 0)
		}
		p.AddVar(variable)
	}
	p.Inputs = []ir.Input{{Var: 0, Range: g.span()}}
	count := 2 + g.IntN(10)
	for at := 1; at <= count; at++ {
		p.AddNode(g.node(p.Graph, at, count))
	}
	p.Entry = 1
	p.Link()
	return p
}

// Number returns a little number or, if extreme, perhaps one near a power of two that matters.
func Number(r *rand.Rand, extreme bool) arith.Int {
	little := arith.Of(int64(r.IntN(8) - 2))
	if !extreme || r.IntN(3) > 0 {
		return little
	}
	power := arith.Of(1).Lsh([]uint{5, 6, 31, 32, 61, 62, 62, 63, 63, 64, 100}[r.IntN(11)])
	if r.IntN(2) == 0 {
		power = power.Neg()
	}
	return power.Add(arith.Of(int64(r.IntN(5) - 2)))
}

type generator struct {
	*rand.Rand
	extreme bool
}

func (g generator) span() arith.Range {
	if g.extreme {
		return arith.Range{}
	}
	return arith.Between(arith.Of(int64(-g.IntN(2))), arith.Of(int64(1+g.IntN(3))))
}

func (g generator) node(graph *lts.Graph, at, count int) ir.Node {
	label := func(kind lts.Kind) lts.Label {
		if g.IntN(4) == 0 {
			return lts.Silent
		}
		return graph.AddLabel(lts.LabelInfo{Site: fmt.Sprint("n", at), Kind: kind})
	}
	n := ir.Node{Var: ir.VarID(g.IntN(scalars)), Next: lts.Node(at%count + 1), Expr: g.expr(2), Pos: lts.Pos{Line: at}}
	switch choice := g.IntN(16); {
	case choice < 4:
		n.Action, n.Else = ir.Branch, lts.Node(g.IntN(count+1))
		n.Label, n.ElseLabel, n.Fault = label(lts.True), label(lts.False), label(lts.Fault)
		return n
	case choice < 6:
		n.Action, n.Var, n.Len, n.Index = ir.Store, scalars, elements, g.index()
	case choice == 6:
		n.Action = ir.Print
	case choice == 7:
		n.Action, n.Expr = ir.Assert, ir.Binary(ir.Or, n.Expr, g.expr(1))
	case choice == 8:
		n.Action, n.Expr, n.Next = ir.Skip, nil, lts.Node(g.IntN(count+1))
	case choice < 11:
		n.Action, n.Expr, n.Range = ir.Read, nil, g.span()
	default:
		n.Action = ir.Assign
	}
	if n.Label = label(lts.Statement); n.Expr != nil && g.IntN(2) == 0 {
		n.Fault = label(lts.Fault)
	}
	return n
}

func (g generator) index() *ir.Expr {
	if g.IntN(8) == 0 {
		return g.expr(0)
	}
	return &ir.Expr{Op: ir.Wrap, X: g.expr(0), Range: new(arith.Between(arith.Of(0), arith.Of(elements-1)))}
}

func (g generator) expr(depth int) *ir.Expr {
	if depth == 0 || g.IntN(5) == 0 {
		if g.IntN(3) == 0 {
			return ir.Number(Number(g.Rand, g.extreme))
		}
		return ir.Variable(ir.VarID(g.IntN(scalars + 1)))
	}
	//exhaustive:ignore // the rest are binary, or Link refuses them
	switch op := ir.Neg + ir.Op(g.IntN(int(ir.Fit-ir.Neg+1))); op {
	case ir.Neg, ir.Not:
		return ir.Unary(op, g.expr(depth-1))
	case ir.Elem:
		return &ir.Expr{Op: op, Var: scalars, Len: elements, X: g.index()}
	case ir.Cond:
		return &ir.Expr{Op: op, X: g.expr(depth - 1), Y: g.expr(depth - 1), Z: g.expr(depth - 1)}
	case ir.Wrap, ir.Fit:
		r := arith.Bits([]uint{2, 8, 32, 62, 63, 64}[g.IntN(6)], g.IntN(2) == 0)
		return &ir.Expr{Op: op, X: g.expr(depth), Range: &r}
	default:
		return ir.Binary(op, g.expr(depth-1), g.expr(depth-1))
	}
}
