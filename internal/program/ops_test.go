package program

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/smt"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/lts"
)

func TestTheReferenceAndTheVMKnowEveryOp(t *testing.T) {
	for _, edge := range irtest.Edges() {
		test, opts := edge.Encode(ir.Test{Inputs: edge.Inputs}), lts.RunOptions{K: 1}
		reference, _ := oracle.Run(edge.Program, test, opts)
		assert.Equal(t, []lts.Label{edge.Want}, reference.Path.Prefix, "the reference on %s", edge.Name)
		compiled, _ := newSubject(edge.Program, "").Run(t.Context(), test, opts)
		assert.Equal(t, []lts.Label{edge.Want}, compiled.Path.Prefix, "the VM on %s", edge.Name)
		if edge.Want == edge.Nodes[edge.Entry].Fault {
			assert.True(t, edge.Nodes[edge.Entry].MayFail(func(ir.VarID) bool { return false }), "MayFail on %s", edge.Name)
		}
	}
}

// An engine must refute the labels that the run does not emit, and never the one that it does.
func TestEveryEngineKnowsEveryOp(t *testing.T) {
	for _, edge := range irtest.Edges() {
		for _, turn := range newSubject(edge.Program, "").engines() {
			for e := range enginetest.Measure(t, edge.Program, turn.start(), 1, 4).Words(1) {
				assert.Equal(t, e.Word[0] != edge.Want, e.Status == coverage.Infeasible, "%s: %s of %s", turn.doing, edge.Graph.Format(e.Word), edge.Name)
			}
		}
	}
}

// The encoding for z3 approximates what is not linear, so it may refute less.
func TestZ3KnowsEveryOp(t *testing.T) {
	z3, err := exec.LookPath("z3")
	if err != nil {
		t.Skip("z3 is not installed")
	}
	refuted := 0
	for _, edge := range irtest.Edges() {
		if len(edge.Inputs) < edge.Nodes[edge.Entry].Expr.Op.Arity() {
			continue
		}
		for e := range enginetest.Measure(t, edge.Program, smt.New(edge.Program, z3), 1, 3).Words(1) {
			if e.Status == coverage.Infeasible {
				assert.NotEqual(t, edge.Want, e.Word[0], edge.Name)
				refuted++
			}
		}
	}
	assert.Greater(t, refuted, 150)
}
