package smt

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
)

const numVars = 3

func randomInt(r *rand.Rand) arith.Int { return arith.Of(r.Int64N(15) - 6) }

// randomExpr uses every operator. The variables also serve as an array.
func randomExpr(r *rand.Rand, depth int) *ir.Expr {
	e := &ir.Expr{Op: ir.Op(r.IntN(2)), Value: randomInt(r), Var: ir.VarID(r.IntN(numVars))}
	if depth == 0 {
		return e
	}
	span := arith.Between(arith.Of(-2), arith.Of(r.Int64N(6)))
	e.Op, e.Range = ir.Op(2+r.IntN(int(ir.Fit)-1)), &span
	e.X = randomExpr(r, r.IntN(depth))
	//exhaustive:ignore // The rest are alike here.
	switch e.Op {
	case ir.Elem:
		e.Var, e.Len = 0, numVars
	case ir.Neg, ir.Not, ir.Wrap, ir.Fit:
	case ir.Cond:
		e.Y, e.Z = randomExpr(r, r.IntN(depth)), randomExpr(r, r.IntN(depth))
	default:
		e.Y = randomExpr(r, r.IntN(depth))
	}
	return e
}

func TestExpressionsMeanWhatTheFormSays(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	vars := []ir.Var{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	for range 20_000 {
		b, e, m := newTerms(), randomExpr(r, 2), model{}
		state := &ir.State{Values: make([]arith.Int, numVars), Has: make([]bool, numVars)}
		s := make(store, 2*numVars)
		for v := range ir.VarID(numVars) {
			if r.IntN(8) > 0 {
				state.Set(v, randomInt(r))
			}
			s[v], s[s.hasSlot(v)] = b.integer(arith.Range{}), b.boolean()
			m[s[v]], m[s[s.hasSlot(v)]] = state.Values[v], arith.OfBool(state.Has[v])
		}
		want, failure := state.Eval(e)
		value, ok := b.expr(e, s)
		if m.holds(ok) != (failure.Cause == ir.OK) || m.holds(ok) && m.eval(value).Cmp(want) != 0 {
			t.Fatalf("%s in %v is %s (%v), not %s (%v)", ir.Format(e, vars), state, want, failure, m.eval(value), m.holds(ok))
		}
		for _, fact := range b.scope(linear, value).facts {
			require.True(t, m.holds(fact), "a false fact about %s in %v", ir.Format(e, vars), state)
		}
	}
}

func TestWholeFormAgreesWithOracle(t *testing.T) {
	z3 := realZ3(t)
	var total coverage.Counts
	for seed := range *seeds {
		p := irtest.Program(seed, seed%4 == 3)
		report := enginetest.Measure(t, p, honest{New(p, z3).(*z3Engine), t}, int(1+seed%3), 4)
		enginetest.Agree(t, p, report)
		for e := range report.Words(report.K) {
			total.Add(e.Status)
		}
	}
	t.Logf("%+v", total)
	assert.Greater(t, total.Missing, total.Unknown)
	assert.Positive(t, total.Infeasible)
}
