package affine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/engine/absint/affine"
)

const dimensions = 4

type point [dimensions]arith.Int

func (p point) eval(f linear.Expr) arith.Int {
	sum := f.Const
	for _, t := range f.Terms {
		sum = sum.Add(t.Coef.Mul(p[t.Var]))
	}
	return sum
}

func little(r *rand.Rand) arith.Int { return arith.Of(int64(r.IntN(5) - 2)) }

func randomForm(r *rand.Rand) linear.Expr {
	f := linear.Constant(little(r))
	for v := range linear.Var(dimensions) {
		f = f.Add(linear.Variable(v).Times(little(r)))
	}
	return f
}

// hull joins the systems of single points.
func hull(t *testing.T, points []point) (all affine.System) {
	for i, p := range points {
		var s affine.System
		for v, x := range p {
			var ok bool
			s, ok = s.With(linear.Variable(linear.Var(v)).Sub(linear.Constant(x)))
			require.True(t, ok)
		}
		if i > 0 {
			s = all.Join(s)
		}
		all = s
	}
	return all
}

func randomPoints(r *rand.Rand) []point {
	points := make([]point, 1+r.IntN(3))
	for i := range points {
		for v := range dimensions {
			points[i][v] = little(r).Lsh(uint(r.IntN(8) / 7 * 62))
		}
	}
	return points
}

// describes checks that s holds of the points, and implies just the forms that are 0 on all.
func describes(t *testing.T, r *rand.Rand, s affine.System, points []point) {
	t.Helper()
	forms := slices.Concat(s, hull(t, points))
	for range 20 {
		f := randomForm(r)
		forms = append(forms, f.Sub(linear.Constant(points[0].eval(f))))
	}
	for _, f := range forms {
		vanishes := !slices.ContainsFunc(points, func(p point) bool { return !p.eval(f).IsZero() })
		if vanishes != s.Implies(f) {
			t.Fatalf("%v of %v: implied is %v for %v", s, points, !vanishes, f)
		}
	}
}

func TestOperationsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		a, b := randomPoints(r), randomPoints(r)
		s := hull(t, a)
		describes(t, r, s, a)
		describes(t, r, s.Join(hull(t, b)), slices.Concat(a, b))

		v, f := linear.Var(r.IntN(dimensions)), randomForm(r)
		assigned, moved := slices.Clone(a), slices.Clone(a)
		for i, p := range a {
			assigned[i][v], moved[i][v] = p.eval(f), p[v].Add(arith.Of(1))
		}
		describes(t, r, s.Assign(v, f), assigned)
		describes(t, r, s.Forget(v), slices.Concat(a, moved))

		reduced, scale := s.Reduce(f)
		for _, p := range a {
			require.Zero(t, p.eval(reduced).Cmp(p.eval(f).Mul(scale)))
		}
	}
}

func TestEqualitiesWithNoIntegerSolution(t *testing.T) {
	x, y := linear.Variable(0), linear.Variable(1)
	s, ok := affine.System(nil).With(x.Sub(y))
	require.True(t, ok)
	_, ok = s.With(x.Add(y).Sub(linear.Constant(arith.Of(1))))
	require.False(t, ok, "x == y and x + y == 1")
}
