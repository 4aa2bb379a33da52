package analysis_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

func TestALoadMayLackAValueWhereSomePathAssignsNone(t *testing.T) {
	// unassignedAt searches the paths on which v is not assigned.
	unassignedAt := func(p *ir.Program, v ir.VarID) map[lts.Node]bool {
		seen := map[lts.Node]bool{}
		for todo := []lts.Node{p.Entry}; len(todo) > 0; todo = todo[1:] {
			if n := &p.Nodes[todo[0]]; !seen[todo[0]] && (!n.Action.Writes() || n.Var != v) {
				todo = append(todo, n.Next, n.Else)
			}
			seen[todo[0]] = true
		}
		return seen
	}
	lacking := 0
	for seed := range uint64(300) {
		p := randprog.Lower(randprog.Source(seed) + " if (a) q := 1; print q; q := 2; print q")
		assigned := analysis.Assigned(p)
		loads, _ := analysis.Accesses(p)
		for _, load := range loads {
			want := unassignedAt(p, load.Var)[load.At]
			require.Equal(t, want, assigned.MayLack(load.At, load.Var), "%v in\n%s", load, p)
			if want {
				lacking++
			}
		}
	}
	require.Greater(t, lacking, 300)
}
