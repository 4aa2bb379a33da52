package linear

import (
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Relation is how a constraint's expression compares with 0.
type Relation uint8

// The relations.
const (
	NonNegative Relation = iota
	Zero
	NonZero
)

// Constraint says that Expr is non-negative, zero or non-zero.
type Constraint struct {
	Expr Expr
	Is   Relation
}

// AtLeast returns the constraint e ≥ c.
func AtLeast(e Expr, c arith.Int) Constraint { return Constraint{e.Plus(c.Neg()), NonNegative} }

// AtMost returns the constraint e ≤ c.
func AtMost(e Expr, c arith.Int) Constraint { return Constraint{e.Neg().Plus(c), NonNegative} }

// Not returns the constraint that holds exactly when c does not.
func (c Constraint) Not() Constraint {
	switch c.Is {
	case Zero:
		return Constraint{c.Expr, NonZero}
	case NonZero:
		return Constraint{c.Expr, Zero}
	case NonNegative:
	}
	return AtMost(c.Expr, minusOne)
}

// Holds reports whether c is true, given the values of its variables.
func (c Constraint) Holds(value func(Var) arith.Int) bool {
	sign := c.Expr.Eval(value).Sign()
	if c.Is == NonNegative {
		return sign >= 0
	}
	return (sign == 0) == (c.Is == Zero)
}

// System is a conjunction of constraints. The zero System is true. Constraints
// on the same sum of variables are merged, so the x > 0, x > 1, x > 2 of a loop
// take the room of one.
type System struct {
	bands        []band // in the order of their sums
	contradicted bool
}

// band is all that is said of one sum, whose coefficients have no common
// factor and start with a positive one.
type band struct {
	sum []Term
	span
}

// And returns s with one more constraint.
func (s System) And(c Constraint) System {
	s.bands = append(make([]band, 0, len(s.bands)+1), s.bands...)
	s.add(c)
	return s
}

// add is And for a system whose bands no other shares.
func (s *System) add(c Constraint) {
	sum, factor := primitive(c.Expr.Terms, 0)
	if sum == nil {
		s.contradicted = s.contradicted || !c.Holds(nil)
		return
	}
	i, found := s.find(sum)
	if !found {
		s.bands = slices.Insert(s.bands, i, band{sum, anything})
	}
	b := &s.bands[i]
	b.restrict(factor, c.Expr.Const, c.Is)
	s.contradicted = s.contradicted || b.Empty()
}

func (s System) find(sum []Term) (int, bool) {
	return slices.BinarySearchFunc(s.bands, sum, func(b band, sum []Term) int { return compareTerms(b.sum, sum) })
}

// Excludes reports whether c plainly contradicts s: by what s says of the same
// sum of variables. If not, the two may still have no solution.
func (s System) Excludes(c Constraint) bool {
	sum, factor := primitive(c.Expr.Terms, 0)
	if sum == nil {
		return !c.Holds(nil)
	}
	allowed := anything
	if i, found := s.find(sum); found {
		allowed = s.bands[i].span
	}
	allowed.restrict(factor, c.Expr.Const, c.Is)
	return allowed.Empty()
}

// Size measures s, in numbers held.
func (s System) Size() int {
	size := 0
	for i := range s.bands {
		size += 2 + len(s.bands[i].sum) + len(s.bands[i].holes)
	}
	return size
}

// Constraints yields constraints that together say what s does.
func (s System) Constraints() iter.Seq[Constraint] {
	return func(yield func(Constraint) bool) {
		if s.contradicted && !yield(Constraint{Is: NonZero}) {
			return
		}
		for i := range s.bands {
			if !s.bands[i].constraints(yield) {
				return
			}
		}
	}
}

func (b *band) constraints(yield func(Constraint) bool) bool {
	sum := Expr{Terms: b.sum}
	if b.single() {
		return yield(Constraint{sum.Plus(b.Lo.N.Neg()), Zero})
	}
	if b.Lo.Infinity == 0 && !yield(AtLeast(sum, b.Lo.N)) || b.Hi.Infinity == 0 && !yield(AtMost(sum, b.Hi.N)) {
		return false
	}
	for _, hole := range b.holes {
		if !yield(Constraint{sum.Plus(hole.Neg()), NonZero}) {
			return false
		}
	}
	return true
}

// Vars lists the variables of s in order.
func (s System) Vars() []Var {
	vars := make([]Var, 0, len(s.bands))
	for i := range s.bands {
		for _, t := range s.bands[i].sum {
			vars = append(vars, t.Var)
		}
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}

// Fixed finds a variable to which s plainly leaves a single value.
func (s System) Fixed() (Var, arith.Int, bool) {
	for i := range s.bands {
		if b := &s.bands[i]; len(b.sum) == 1 && b.single() {
			return b.sum[0].Var, b.Lo.N, true
		}
	}
	return 0, arith.Int{}, false
}

// Substitute returns s with e in the place of v.
func (s System) Substitute(v Var, e Expr) System {
	rest, mentions := s.split(v)
	for _, c := range mentions {
		rest.add(Constraint{c.Expr.Substitute(v, e), c.Is})
	}
	return rest
}

// split parts s into a new system without v and the constraints on v.
func (s System) split(v Var) (rest System, mentions []Constraint) {
	rest = System{make([]band, 0, len(s.bands)), s.contradicted}
	for _, b := range s.bands {
		if (Expr{Terms: b.sum}).Coef(v).IsZero() {
			rest.bands = append(rest.bands, b)
			continue
		}
		b.constraints(func(c Constraint) bool {
			mentions = append(mentions, c)
			return true
		})
	}
	return rest, mentions
}

// Around returns the constraints that bear on the variables of the given
// expressions, directly or through others. The rest of s is independent of them.
func (s System) Around(exprs ...Expr) System {
	if len(s.bands) == 0 {
		return s
	}
	vars := s.Vars()
	groups := make(disjointSets, len(vars))
	place := func(t Term) int {
		i, _ := slices.BinarySearch(vars, t.Var)
		return i
	}
	for i := range s.bands {
		for _, t := range s.bands[i].sum[1:] {
			groups.join(place(s.bands[i].sum[0]), place(t))
		}
	}
	wanted := make([]bool, len(vars))
	for _, e := range exprs {
		for _, t := range e.Terms {
			if i, found := slices.BinarySearch(vars, t.Var); found {
				wanted[groups.root(i)] = true
			}
		}
	}
	part := System{contradicted: s.contradicted}
	for _, b := range s.bands {
		if wanted[groups.root(place(b.sum[0]))] {
			part.bands = append(part.bands, b)
		}
	}
	return part
}

// disjointSets holds one more than each element's parent, or 0 for a root.
type disjointSets []int

func (d disjointSets) root(i int) int {
	if d[i] == 0 {
		return i
	}
	root := d.root(d[i] - 1)
	d[i] = root + 1
	return root
}

func (d disjointSets) join(i, j int) {
	if i, j = d.root(i), d.root(j); i != j {
		d[j] = i + 1
	}
}
