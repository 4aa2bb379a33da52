package program

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

func TestWordsOnFloatsAreDecided(t *testing.T) {
	for _, w := range []ir.FloatWidth{ir.F32, ir.F64} {
		p := ir.New("floats", "ir")
		event, x := ir.Variable(p.AddVar(ir.Var{Name: "event"})), ir.Variable(p.AddVar(ir.Var{Name: "x", Float: w}))
		p.Entry = p.AddNode(ir.Node{Action: ir.Read, Var: event.Var, Range: ir.FloatEvents, Next: 2})
		p.AddNode(ir.Node{Action: ir.Assign, Var: x.Var, Expr: w.FromEvent(event), Next: 3})
		for i, condition := range []*ir.Expr{
			ir.Both(w.Compare(ir.Gt, x, w.Const(37.5)), w.Compare(ir.Lt, x, w.Const(37.75))),
			w.Compare(ir.Gt, w.Apply(ir.FMul, x, w.Const(1.8)), w.Const(212)),
			w.Compare(ir.Ne, x, x),
			ir.Both(w.Compare(ir.Gt, x, w.Const(2)), w.Compare(ir.Lt, x, w.Const(-2))),
		} {
			label := p.Graph.AddLabel(lts.LabelInfo{Site: []string{"narrow", "computed", "nan", "never"}[i], Kind: lts.True})
			p.AddNode(ir.Node{Action: ir.Branch, Expr: condition, Label: label, Else: lts.Node(4+i) % 7})
		}
		p.Link()
		report, err := coverage.Measure(t.Context(), newSubject(p, ""), nil, coverage.Options{K: 1})
		require.NoError(t, err)
		got := map[string]string{}
		for e := range report.Words(1) {
			if got[p.Graph.Format(e.Word)] = string(e.Status); e.Witness != nil {
				got[p.Graph.Format(e.Word)] = e.Witness.String()
			}
		}
		require.Equal(t, map[string]string{"narrow.T": "37.6", "computed.T": "211", "nan.T": "nan", "never.T": "infeasible"}, got)
	}
}
