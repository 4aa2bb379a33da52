package analysis_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/lts"
)

func TestOnlyEdgesToLoopHeadsGoBackwards(t *testing.T) {
	for seed := range uint64(300) {
		p := irtest.Program(seed, false)
		g := analysis.NewCFG(p)
		entered := make([]bool, len(p.Nodes))
		for _, at := range g.Order {
			for e := range p.Edges(at) {
				require.Contains(t, g.Into[e.To], analysis.InEdge{From: at, Label: e.Label})
				require.GreaterOrEqual(t, g.Rank[e.To], int32(0))
				entered[e.To] = entered[e.To] || g.Rank[e.To] <= g.Rank[at]
			}
		}
		require.Equal(t, entered, g.LoopHead, "%s", p)
	}
}

func TestDistancesAgreeWithBellmanFord(t *testing.T) {
	for seed := range uint64(300) {
		p := irtest.Program(seed, false)
		want := make([]int32, len(p.Nodes))
		for at := range want[1:] {
			want[at+1] = analysis.Unreachable
		}
		for range p.Nodes {
			for e := range p.Graph.Edges() {
				if d := want[e.To]; d != analysis.Unreachable && e.Label == lts.Silent {
					want[e.From] = min(want[e.From], d)
				} else if d != analysis.Unreachable {
					want[e.From] = min(want[e.From], d+1)
				}
			}
		}
		require.Equal(t, want, analysis.NewCFG(p).Distances(func(at lts.Node) bool { return at == lts.Exit }))
	}
}
