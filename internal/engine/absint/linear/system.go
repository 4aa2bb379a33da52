package linear

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// System is a list of forms, its rows, that are all 0. The last variable of a
// row is in no other row. A System is immutable, and nil says nothing.
// Rows whose numbers grow huge are dropped.
type System []Form

// Reduce returns a form that equals scale*f wherever s holds, and has the last
// variable of no row. It is a constant if s fixes f. The scale is positive.
func (s System) Reduce(f Form) (reduced Form, scale arith.Int) {
	scale = one
	for _, row := range s {
		if v := row.last().Var; f.Has(v) {
			var by arith.Int
			f, by = f.Cancel(v, row)
			scale = scale.Mul(by)
		}
	}
	return f, scale
}

// Implies reports whether f is 0 wherever s holds.
func (s System) Implies(f Form) bool {
	if slices.ContainsFunc(s, f.Equal) {
		return true
	}
	reduced, _ := s.Reduce(f)
	return reduced.IsZero()
}

// With adds f == 0. If it returns false, no integers solve the result.
func (s System) With(f Form) (System, bool) {
	f, _ = s.Reduce(f)
	if len(f.Terms) == 0 {
		return s, f.Const.IsZero()
	}
	f, ok := lowestTerms(f)
	if !ok || f.Huge() {
		return s, ok
	}
	v := f.last().Var
	rows := make(System, 0, len(s)+1)
	for _, row := range s {
		if row.Has(v) {
			row, _ = row.Cancel(v, f)
			if row, ok = lowestTerms(row); !ok {
				return s, false
			}
		}
		if !row.Huge() {
			rows = append(rows, row)
		}
	}
	return append(rows, f), true
}

// lowestTerms divides a row by what its coefficients share, if its constant allows.
func lowestTerms(f Form) (Form, bool) {
	g, scale := f.Primitive()
	g.Const = f.Const.Quo(scale)
	return g, f.Const.Rem(scale).IsZero()
}

// withAll adds rows that are known to hold. If no integers solve them, then
// any system describes the solutions, so one that does not fit is left out.
func (s System) withAll(rows []Form) System {
	for _, row := range rows {
		s, _ = s.With(row)
	}
	return s
}

// split parts the rows that have v from those that do not.
func (s System) split(v Var) (with []Form, without System) {
	if !slices.ContainsFunc(s, func(row Form) bool { return row.Has(v) }) {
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
func (s System) Forget(v Var) System {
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
func (s System) Assign(v Var, f Form) System {
	if !f.Has(v) {
		return s.Forget(v).withAll([]Form{f.Sub(Of(v))})
	}
	// The old v, times its coefficient in f, is the new v less the rest of f.
	old := Of(v).Sub(f.Without(v))
	with, without := s.split(v)
	for i, row := range with {
		with[i] = Combine(f.Coef(v), row.Without(v), row.Coef(v), old)
	}
	return without.withAll(with)
}

// Join returns the equalities that follow from each of s and t.
func (s System) Join(t System) System {
	// Each pair is a consequence of t, and what is left of it once s is taken
	// away. Elimination finds the combinations of which nothing is left.
	type pair struct{ row, left Form }
	var pivots []pair
	var shared System
	var combined []Form
	for _, row := range t {
		if slices.ContainsFunc(s, row.Equal) {
			shared = append(shared, row)
			continue
		}
		left, scale := s.Reduce(row)
		row = row.Scale(scale)
		for _, p := range pivots {
			x, y := left.Const, p.left.Const
			if len(p.left.Terms) > 0 {
				x, y = left.Coef(p.left.last().Var), p.left.last().Coef
			}
			if !x.IsZero() {
				a, b := cancelling(x, y)
				row, left = Combine(a, row, b, p.row), Combine(a, left, b, p.left)
			}
		}
		switch {
		case left.IsZero():
			combined = append(combined, row)
		case !left.Huge():
			pivots = append(pivots, pair{row, left})
		}
	}
	return shared.withAll(combined)
}
