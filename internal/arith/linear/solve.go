package linear

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Answer says whether a system has a solution.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Sat
	Unsat
)

// Model is a solution. A variable that it leaves out is 0.
type Model map[Var]arith.Int

// Value returns the value of v.
func (m Model) Value(v Var) arith.Int { return m[v] }

// Solve looks for a solution, giving each variable in turn the value nearest 0
// that is left to it. It gives up after about limit units of work, a unit being
// one number handled, and says how many it did.
func (s System) Solve(limit int) (model Model, answer Answer, work int) {
	sv := solver{limit: limit}
	model, answer = sv.solve(s)
	return model, answer, sv.work
}

type solver struct{ work, limit int }

func (sv *solver) spend(work int) bool {
	sv.work += work
	return sv.work <= sv.limit
}

func (sv *solver) solve(s System) (Model, Answer) {
	switch {
	case !sv.spend(1 + s.Size()):
		return nil, Unknown
	case s.contradicted:
		return nil, Unsat
	case !slices.ContainsFunc(s.bands, func(b band) bool { return len(b.sum) > 1 }):
		model := make(Model, len(s.bands))
		for _, b := range s.bands {
			model[b.sum[0].Var] = b.nearestZero()
		}
		return model, Sat
	}
	if equation, pivot, ok := s.easiestEquation(); ok {
		return sv.substitute(s, equation, pivot)
	}
	return sv.eliminate(s, s.easiestVariable())
}

// easiestEquation finds the equation with the least coefficient, and its term.
func (s System) easiestEquation() (equation Expr, pivot Term, ok bool) {
	for _, b := range s.bands {
		if !b.single() {
			continue
		}
		for _, t := range b.sum {
			if !ok || t.Coef.Abs().Cmp(pivot.Coef.Abs()) <= 0 {
				equation, pivot, ok = Expr{b.Lo.N.Neg(), b.sum}, t, true
			}
		}
	}
	return equation, pivot, ok
}

// substitute solves an equation for a variable whose coefficient is ±1. With
// any other it changes variables so that the remaining coefficients become their
// remainders by that one: a step of Euclid's algorithm, which ends at ±1.
func (sv *solver) substitute(s System, equation Expr, pivot Term) (Model, Answer) {
	if equation.Huge() {
		return nil, Unknown
	}
	if pivot.Coef.Sign() < 0 {
		equation = equation.Neg()
	}
	a := pivot.Coef.Abs()
	quotient := func(c arith.Int) arith.Int { return Floor(c.Add(a.Rsh(1)), a).Neg() }
	value := Constant(quotient(equation.Const))
	for _, t := range equation.Terms {
		switch q := quotient(t.Coef); {
		case t.Var == pivot.Var && a != one:
			value.Terms = append(value.Terms, Term{t.Var, one})
		case t.Var != pivot.Var && !q.IsZero():
			value.Terms = append(value.Terms, Term{t.Var, q})
		}
	}
	model, answer := sv.solve(s.Substitute(pivot.Var, value))
	if answer == Sat {
		model[pivot.Var] = value.Eval(model.Value)
	}
	return model, answer
}

// easiestVariable prefers a variable whose elimination is exact, and then one
// that makes few new constraints. Of equals it takes the last, which is then
// the last to be given a value.
func (s System) easiestVariable() Var {
	vars := s.Vars()
	type side struct {
		bounds int
		steep  bool // some coefficient is not ±1
	}
	sides := make([][2]side, len(vars))
	for _, b := range s.bands {
		for _, t := range b.sum {
			i, _ := slices.BinarySearch(vars, t.Var)
			for j, bounded := range [2]bool{b.Lo.Infinity == 0, b.Hi.Infinity == 0} {
				if t.Coef.Sign() < 0 {
					j = 1 - j
				}
				if bounded {
					sides[i][j] = side{sides[i][j].bounds + 1, sides[i][j].steep || t.Coef.Abs() != one}
				}
			}
		}
	}
	const inexact = 1 << 20
	best, least := 0, 0
	for i, v := range sides {
		cost := v[0].bounds * v[1].bounds
		if v[0].steep && v[1].steep {
			cost += inexact
		}
		if i == 0 || cost <= least {
			best, least = i, cost
		}
	}
	return vars[best]
}

// eliminate solves a system that has no equation by projecting x away. The real
// shadow holds wherever some rational x fits, and the dark shadow only where an
// integer does. What lies between the two is close to one of x's bounds.
func (sv *solver) eliminate(s System, x Var) (Model, Answer) {
	rest, mentions := s.split(x)
	var lower, upper []Expr
	for _, c := range mentions {
		switch {
		case c.Expr.Huge():
			return nil, Unknown
		case c.Is == NonZero:
		case c.Expr.Coef(x).Sign() > 0:
			lower = append(lower, c.Expr)
		default:
			upper = append(upper, c.Expr)
		}
	}
	for _, dark := range []bool{false, true} {
		if !sv.spend(4 * len(lower) * len(upper)) {
			return nil, Unknown
		}
		model, answer := sv.solve(shadow(rest, x, lower, upper, dark))
		if answer == Unsat && dark {
			break
		}
		if answer != Sat {
			return nil, answer
		}
		switch blocker, extended := extend(model, x, mentions); {
		case extended:
			return model, Sat
		case blocker.Is == NonZero:
			return sv.either(s, blocker.Expr)
		}
	}
	return sv.splinter(s, x, lower, upper)
}

func shadow(rest System, x Var, lower, upper []Expr, dark bool) System {
	rest.bands = slices.Clone(rest.bands)
	for _, l := range lower {
		for _, u := range upper {
			a, b := l.Coef(x), u.Coef(x).Neg()
			var gap arith.Int
			if dark {
				gap = a.Sub(one).Mul(b.Sub(one))
			}
			rest.add(AtLeast(l.Times(b).AddTimes(a, u), gap))
		}
	}
	return rest
}

// extend gives x a value that meets the constraints on it. If none is left, it
// returns the first constraint that left none, taking disequalities last.
func extend(model Model, x Var, mentions []Constraint) (blocker Constraint, ok bool) {
	allowed := anything
	delete(model, x)
	for _, is := range []Relation{NonNegative, NonZero} {
		for _, c := range mentions {
			if c.Is != is {
				continue
			}
			if allowed.restrict(c.Expr.Coef(x), c.Expr.Eval(model.Value), is); allowed.Empty() {
				return c, false
			}
		}
	}
	model[x] = allowed.nearestZero()
	return Constraint{}, true
}

// either solves a system in which e is not 0, by the two signs that e can have.
func (sv *solver) either(s System, e Expr) (Model, Answer) {
	if model, answer := sv.solve(s.And(AtLeast(e, one))); answer != Unsat {
		return model, answer
	}
	return sv.solve(s.And(AtMost(e, minusOne)))
}

// splinter tries the planes near the lower bounds of x, or else each value of
// some sum that has fewer values than there are such planes.
func (sv *solver) splinter(s System, x Var, lower, upper []Expr) (Model, Answer) {
	steepest := one
	for _, u := range upper {
		if b := u.Coef(x).Neg(); b.Cmp(steepest) > 0 {
			steepest = b
		}
	}
	type slab struct { // the planes from expr == 0 to expr == last
		expr Expr
		last arith.Int
	}
	var slabs []slab
	var planes arith.Int
	for _, l := range lower {
		a := l.Coef(x)
		last := Floor(a.Mul(steepest).Sub(a).Sub(steepest), steepest)
		slabs, planes = append(slabs, slab{l, last}), planes.Add(last).Add(one)
	}
	for _, b := range s.bands {
		if width := b.Hi.N.Sub(b.Lo.N); b.Range().Bounded && width.Cmp(planes) < 0 {
			slabs, planes = []slab{{Expr{b.Lo.N.Neg(), b.sum}, width}}, width
		}
	}
	for _, sl := range slabs {
		for i := (arith.Int{}); i.Cmp(sl.last) <= 0; i = i.Add(one) {
			if model, answer := sv.solve(s.And(Constraint{sl.expr.Plus(i.Neg()), Zero})); answer != Unsat {
				return model, answer
			}
		}
	}
	return nil, Unsat
}
