// Package affine is Karr's abstract domain of affine equalities, such as
// 2x - y + 1 == 0, over the integers.
package affine

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
)

// System is a list of expressions, its rows, that are all 0. The last variable of a
// row is in no other row. A System is immutable, and nil says nothing.
// Rows whose numbers grow huge are dropped.
type System []linear.Expr

// Reduce returns an expression that equals scale*f wherever s holds, and has the last
// variable of no row. It is a constant if s fixes f. The scale is positive.
func (s System) Reduce(f linear.Expr) (reduced linear.Expr, scale arith.Int) {
	scale = arith.Of(1)
	for _, row := range s {
		if v := last(row).Var; f.Has(v) {
			var by arith.Int
			f, by = f.Cancel(v, row)
			scale = scale.Mul(by)
		}
	}
	return f, scale
}

// Implies reports whether f is 0 wherever s holds.
func (s System) Implies(f linear.Expr) bool {
	if slices.ContainsFunc(s, f.Equal) {
		return true
	}
	reduced, _ := s.Reduce(f)
	return reduced.IsZero()
}

// With adds f == 0. If it returns false, no integers solve the result.
func (s System) With(f linear.Expr) (System, bool) {
	f, _ = s.Reduce(f)
	if len(f.Terms) == 0 {
		return s, f.Const.IsZero()
	}
	f, ok := lowestTerms(f)
	if !ok || f.Exceeds(strided.MaxBits) {
		return s, ok
	}
	v := last(f).Var
	rows := make(System, 0, len(s)+1)
	for _, row := range s {
		if row.Has(v) {
			row, _ = row.Cancel(v, f)
			if row, ok = lowestTerms(row); !ok {
				return s, false
			}
		}
		if !row.Exceeds(strided.MaxBits) {
			rows = append(rows, row)
		}
	}
	return append(rows, f), true
}

// lowestTerms divides a row by what its coefficients share, if its constant allows.
func lowestTerms(f linear.Expr) (linear.Expr, bool) {
	g, scale := f.Primitive()
	g.Const = f.Const.Quo(scale)
	return g, f.Const.Rem(scale).IsZero()
}

// withAll adds rows that are known to hold. If no integers solve them, then
// any system describes the solutions, so one that does not fit is left out.
func (s System) withAll(rows []linear.Expr) System {
	for _, row := range rows {
		s, _ = s.With(row)
	}
	return s
}

// split parts the rows that have v from those that do not.
func (s System) split(v linear.Var) (with []linear.Expr, without System) {
	if !slices.ContainsFunc(s, func(row linear.Expr) bool { return row.Has(v) }) {
		return nil, s
	}
	without = make(System, 0, len(s))
	for _, row := range s {
		if row.Has(v) {
			with = append(with, row)
		} else {
			without = append(without, row)
		}
	}
	return with, without
}

// Forget returns all that s says of the other variables than v.
func (s System) Forget(v linear.Var) System {
	with, without := s.split(v)
	if len(with) < 2 {
		return without
	}
	for i := range with[1:] {
		with[i+1], _ = with[i+1].Cancel(v, with[0])
	}
	return without.withAll(with[1:])
}

// Assign returns what holds after v := f.
func (s System) Assign(v linear.Var, f linear.Expr) System {
	if !f.Has(v) {
		return s.Forget(v).withAll([]linear.Expr{f.Sub(linear.Variable(v))})
	}
	// The old v, times its coefficient in f, is the new v less the rest of f.
	old := linear.Variable(v).Sub(f.Without(v))
	with, without := s.split(v)
	for i, row := range with {
		with[i] = linear.Combine(f.Coef(v), row.Without(v), row.Coef(v), old)
	}
	return without.withAll(with)
}

// Join returns the equalities that follow from each of s and t.
func (s System) Join(t System) System {
	// Each pair is a consequence of t, and what is left of it once s is taken
	// away. Elimination finds the combinations of which nothing is left.
	type pair struct{ row, left linear.Expr }
	var pivots []pair
	var shared System
	var combined []linear.Expr
	for _, row := range t {
		if slices.ContainsFunc(s, row.Equal) {
			shared = append(shared, row)
			continue
		}
		left, scale := s.Reduce(row)
		row = row.Times(scale)
		for _, p := range pivots {
			x, y := left.Const, p.left.Const
			if len(p.left.Terms) > 0 {
				x, y = left.Coef(last(p.left).Var), last(p.left).Coef
			}
			if !x.IsZero() {
				a, b := linear.Cancelling(x, y)
				row, left = linear.Combine(a, row, b, p.row), linear.Combine(a, left, b, p.left)
			}
		}
		switch {
		case left.IsZero():
			combined = append(combined, row)
		case !left.Exceeds(strided.MaxBits):
			pivots = append(pivots, pair{row, left})
		}
	}
	return shared.withAll(combined)
}

func last(e linear.Expr) linear.Term { return e.Terms[len(e.Terms)-1] }
