package concolic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	inputs   = 2 // variables 0 and 1
	array    = 2 // variables 2 to 4, of which the last starts with no value
	arrayLen = 3
)

var inputRange = arith.Between(arith.Of(-6), arith.Of(9))

// randomExpr draws on every operator of the form.
func randomExpr(r *rand.Rand, depth int) *ir.Expr {
	if depth == 0 || r.IntN(6) == 0 {
		if r.IntN(2) == 0 {
			return ir.Number(arith.Of(r.Int64N(19) - 6))
		}
		return ir.Variable(ir.VarID(r.IntN(inputs + 1)))
	}
	e := &ir.Expr{Op: ir.Neg + ir.Op(r.IntN(int(ir.Fit-ir.Neg)+1)), X: randomExpr(r, depth-1)}
	//exhaustive:ignore // The rest are alike here.
	switch e.Op {
	case ir.Neg, ir.Not:
	case ir.Elem:
		e.Var, e.Len = array, arrayLen
	case ir.Wrap, ir.Fit:
		e.Range = new(arith.Bits(3, r.IntN(2) == 0))
	case ir.Cond:
		e.Y, e.Z = randomExpr(r, depth-1), randomExpr(r, depth-1)
	default:
		e.Y = randomExpr(r, depth-1)
	}
	return e
}

// randomProgram has no loop, and a label for everything that can happen.
func randomProgram(r *rand.Rand) *ir.Program {
	p := ir.New("random", "form")
	for v := range inputs + arrayLen {
		p.AddVar(ir.Var{Name: string(rune('a' + v)), Preset: v == array || v == array+1, Initial: arith.Of(int64(v))})
	}
	p.Inputs, p.Entry = []ir.Input{{Var: 0, Range: inputRange}, {Var: 1, Range: inputRange}}, 1
	const length = 5
	for i := range length {
		label := func(kind lts.Kind) lts.Label {
			return p.Graph.AddLabel(lts.LabelInfo{Site: string(rune('p' + i)), Kind: kind})
		}
		next := lts.Node(i+2) % (length + 1)
		n := ir.Node{Expr: randomExpr(r, 2), Label: label(lts.True), Fault: label(lts.Fault), Next: next}
		//exhaustive:ignore // The rest are alike here.
		switch n.Action = []ir.Action{ir.Assign, ir.Store, ir.Print, ir.Branch, ir.Branch, ir.Branch}[r.IntN(6)]; n.Action {
		case ir.Assign:
			n.Var = ir.VarID(r.IntN(inputs))
		case ir.Store:
			n.Var, n.Len, n.Index = array, arrayLen, randomExpr(r, 1)
		case ir.Branch:
			n.Expr = ir.Binary(ir.Lt+ir.Op(r.IntN(6)), n.Expr, randomExpr(r, 1))
			n.ElseLabel, n.Else = label(lts.False), next
		default:
		}
		p.AddNode(n)
	}
	p.Link()
	return p
}

func labelsOf(p *ir.Program, values ...arith.Int) string {
	var labels []lts.Label
	for s := p.Start(values); s.At != lts.Exit; {
		effect := p.Step(s, arith.Int{})
		if labels = append(labels, effect.Label); effect.Failure.Cause != ir.OK {
			break
		}
	}
	return p.Graph.Format(labels)
}

func TestStatesTakeExactlyThePathsOfTheProgram(t *testing.T) {
	values, _ := inputRange.Values(100)
	for seed := range uint64(1500) {
		p := randomProgram(rand.New(rand.NewPCG(seed, 0)))
		want, got := map[string]bool{}, map[string]bool{}
		for _, a := range values {
			for _, b := range values {
				want[labelsOf(p, a, b)] = true
			}
		}
		x := New(p)
		var follow func(s *State, labels []lts.Label)
		follow = func(s *State, labels []lts.Label) {
			outcome := x.Step(s)
			for _, fork := range outcome.Forks {
				follow(fork, slices.Clone(labels))
			}
			if labels = append(labels, outcome.Label); outcome.End == "" {
				x.AppendKey(nil, s)
				follow(s, labels)
				return
			}
			test, _ := x.Test(s)
			require.Equal(t, labelsOf(p, test.Inputs...), p.Graph.Format(labels), "seed %d, inputs %v:\n%s", seed, test.Inputs, p)
			got[p.Graph.Format(labels)] = true
		}
		follow(x.Start(), nil)
		require.True(t, x.Exact(), "seed %d:\n%s", seed, p)
		require.Equal(t, want, got, "seed %d:\n%s", seed, p)
	}
}
