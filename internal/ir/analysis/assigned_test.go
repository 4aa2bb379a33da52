package analysis_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// While's front end gives a Fault label by an analysis of its own, on the syntax.
func TestAStepMayFailWhereWhileGivesItAFaultLabel(t *testing.T) {
	sources := []string{`input c; if (c) x := 1; print x; x := 2; print x; print 1 / x; print x / 2; assert c`}
	for seed := range uint64(300) {
		sources = append(sources, randprog.Source(seed))
	}
	for _, source := range sources {
		p := randprog.Lower(source)
		unassigned := analysis.Assigned(p)
		for at := lts.Node(1); int(at) < len(p.Nodes); at++ {
			n := &p.Nodes[at]
			got := n.MayFail(func(v ir.VarID) bool { return unassigned.MayLack(at, v) })
			require.Equal(t, n.Fault != lts.Silent, got, "%s in %s", n.Text, source)
		}
	}
}
