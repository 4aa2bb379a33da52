package linear

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
)

// sum returns c + coefs[0]*x0 + coefs[1]*x1 + ...
func sum(c int64, coefs ...int64) Expr {
	e := Constant(arith.Of(c))
	for v, coef := range coefs {
		e = e.AddTimes(arith.Of(coef), Variable(Var(v)))
	}
	return e
}

func all(constraints ...Constraint) (s System) {
	for _, c := range constraints {
		s = s.And(c)
	}
	return s
}

func satisfies(value func(Var) arith.Int, constraints []Constraint) bool {
	for _, c := range constraints {
		if !c.Holds(value) {
			return false
		}
	}
	return true
}

const box = 5

func solvableInBox(constraints []Constraint, values []arith.Int, vars int) bool {
	if len(values) == vars {
		return satisfies(func(v Var) arith.Int { return values[v] }, constraints)
	}
	for x := int64(-box); x <= box; x++ {
		if solvableInBox(constraints, append(values, arith.Of(x)), vars) {
			return true
		}
	}
	return false
}

func TestAgreesWithBruteForce(t *testing.T) {
	answers := map[Answer]int{}
	for seed := range uint64(6000) {
		r := rand.New(rand.NewPCG(seed, 0))
		vars, steepness := 1+r.IntN(3), 1+r.Int64N(9)
		var constraints []Constraint
		for range 1 + r.IntN(6) {
			coefs := make([]int64, vars)
			for v := range coefs {
				coefs[v] = r.Int64N(2*steepness+1) - steepness
			}
			e := sum(r.Int64N(21)-10, coefs...)
			is := []Relation{NonNegative, NonNegative, NonNegative, Zero, NonZero, NonZero}[r.IntN(6)]
			constraints = append(constraints, Constraint{e, is})
			if r.IntN(3) == 0 { // thin strips are where integers differ from rationals
				constraints = append(constraints, AtMost(e, arith.Of(r.Int64N(4))))
			}
		}
		for v := range Var(vars * int(seed%2)) {
			constraints = append(constraints, AtLeast(Variable(v), arith.Of(-box)), AtMost(Variable(v), arith.Of(box)))
		}
		model, answer, _ := all(constraints...).Solve(1 << 20)
		answers[answer]++
		if answer == Sat {
			require.True(t, satisfies(model.Value, constraints), "seed %d: the model is wrong", seed)
		} else {
			require.Equal(t, Unsat, answer, "seed %d", seed)
			require.False(t, solvableInBox(constraints, nil, vars), "seed %d has a solution", seed)
		}
	}
	assert.Greater(t, min(answers[Sat], answers[Unsat]), 1500)
}

func TestModelsAreSmall(t *testing.T) {
	for name, c := range map[string]struct {
		system System
		want   []int64
	}{
		"magic value":   {all(Constraint{sum(7-1000003, 3), Zero}), []int64{333332}},
		"two equations": {all(Constraint{sum(-100, 1, 1), Zero}, Constraint{sum(-2, 1, -1), Zero}), []int64{51, 49}},
		"holes":         {all(Constraint{sum(0, 1), NonZero}, Constraint{sum(-1, 1), NonZero}), []int64{-1}},
		"ordering":      {all(Constraint{sum(-1, -1, 1), NonNegative}, Constraint{sum(-1, 0, -1, 1), NonNegative}), []int64{0, 1, 2}},
		"Bézout":        {all(Constraint{sum(-1, 17, 12), Zero}), []int64{-7, 10}},
	} {
		model, answer, _ := c.system.Solve(1000)
		require.Equal(t, Sat, answer, name)
		for v, want := range c.want {
			assert.Equal(t, arith.Of(want), model[Var(v)], name)
		}
	}
}

func TestRationalSolutionsDoNotCount(t *testing.T) {
	a, b := sum(0, 11, 13), sum(0, 7, -9)
	s := all(AtLeast(a, arith.Of(27)), AtMost(a, arith.Of(45)), AtLeast(b, arith.Of(-10)), AtMost(b, arith.Of(4)))
	_, answer, work := s.Solve(10_000)
	assert.Equal(t, Unsat, answer)
	_, answer, _ = s.Solve(work - 1)
	assert.Equal(t, Unknown, answer, "a limit is no proof")
}

func TestAroundFollowsSharedVariables(t *testing.T) {
	s := all(Constraint{sum(0, 1, 1), NonZero}, Constraint{sum(0, 0, 1, 1), NonZero}, Constraint{sum(0, 0, 0, 0, 1), NonZero})
	assert.Equal(t, []Var{0, 1, 2}, s.Around(Variable(2)).Vars())
	assert.Equal(t, []Var{3}, s.Around(Variable(3), Variable(9)).Vars())
}
