package ir_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

func oneStep(n ir.Node) *ir.Program {
	p := ir.New("p", "ir")
	p.AddVar(ir.Var{Name: "x", Preset: true})
	p.Entry = p.AddNode(n)
	return p
}

func TestVerifyNamesWhatIsMalformed(t *testing.T) {
	x := ir.Variable(0)
	printing := func(e *ir.Expr) ir.Node { return ir.Node{Action: ir.Print, Expr: e} }
	for want, n := range map[string]ir.Node{
		"leads to no node":           {Next: 2},
		"no label 7":                 {Label: 7},
		"wrong operands":             {Action: ir.Assign},
		"writes no variable":         {Action: ir.Store, Len: 2, Index: x, Expr: x},
		"empty range":                {Action: ir.Read, Range: arith.Between(arith.Of(1), arith.Of(0))},
		"only a read has a source":   {Source: ir.Havoc},
		"Add takes 2 operands":       printing(ir.Unary(ir.Add, x)),
		"Neg takes 1 operands":       printing(ir.Binary(ir.Neg, x, x)),
		"Load reads no variable":     printing(ir.Unary(ir.Not, ir.Variable(1))),
		"Wrap needs a range":         printing(ir.Unary(ir.Wrap, x)),
		"is not in the table of ops": printing(ir.Binary(200, x, x)),
	} {
		require.ErrorContains(t, oneStep(n).Verify(), want)
		require.Panics(t, oneStep(n).Link)
	}
}

func TestAnOperatorWithNoMeaningPanics(t *testing.T) {
	state := oneStep(ir.Node{}).Start(nil)
	require.Panics(t, func() { state.Eval(ir.Binary(200, ir.Small(1), ir.Small(2))) })
	require.Panics(t, func() { ir.Apply(ir.And, arith.Of(1), arith.Of(2)) })
	require.Panics(t, func() { t.Log(ir.Add.Holds(0)) })
	require.Panics(t, func() { t.Log(ir.Or.Negated()) })
}

func TestTheEncodingIsStable(t *testing.T) {
	const stored = `{"vars":[{"name":"x"},{"coded":true}],"steps":[{"do":"any","expr":"-1 9","next":2},` +
		`{"do":"set","var":1,"expr":"wrap 0 255 - * neg $0 3 \u003e\u003e $0 1","next":3,"line":2,"text":"y = f(x)"},` +
		`{"do":"if","expr":"|| not $1 != $0 -4","label":1,"next":1,"else_label":2}]}`
	g := lts.NewGraph()
	labels := []lts.Label{g.AddLabel(lts.LabelInfo{Site: "b", Kind: lts.True}), g.AddLabel(lts.LabelInfo{Site: "b", Kind: lts.False})}
	p, err := ir.Unmarshal([]byte(stored), lts.Pos{}, g, labels)
	require.NoError(t, err)
	require.Equal(t, "wrap(-x * 3 - (x >> 1))", ir.Format(p.Nodes[2].Expr, p.Vars))
	require.Equal(t, ir.Havoc, p.Nodes[1].Source)
	require.Equal(t, stored, string(ir.Marshal(p)))

	for _, step := range []string{``, `{"next":2}`, `{"label":3}`, `{"do":"if","expr":"+ 1"}`, `{"do":"if","expr":"$0"}`, `{"do":"jump"}`} {
		_, err := ir.Unmarshal([]byte(`{"steps":[`+step+`]}`), lts.Pos{}, g, labels)
		require.Error(t, err, step)
	}
}
