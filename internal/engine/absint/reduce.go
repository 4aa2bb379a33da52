package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/engine/absint/zone"
)

// This file is the reduced product, where the parts of a state tighten one another:
// in asking what an expression can be, and in adding that it is in some set.

// boxBound bounds f, less its term at the index skip, by the values of its variables alone.
func (s *state) boxBound(f linear.Expr, skip int) strided.Set {
	if len(f.Terms) == 1 && skip < 0 && f.Terms[0].Coef == one && f.Const.IsZero() {
		s.spend(1)
		return s.value(f.Terms[0].Var)
	}
	s.spend(2 + 3*len(f.Terms))
	for i, t := range f.Terms {
		if i != skip && s.values[t.Var] == nil && (t.Coef == one || t.Coef == minusOne) {
			return strided.Any
		}
	}
	sum := strided.Of(f.Const)
	for i, t := range f.Terms {
		if i != skip {
			sum = sum.Add(s.value(t.Var).Scale(t.Coef))
		}
	}
	return sum
}

// difference returns what the zone knows of its variable i less its variable j.
func (s *state) difference(i, j int) strided.Set {
	switch up, down := s.zone.At(i, j), s.zone.At(j, i); {
	case up == zone.Unbounded && down == zone.Unbounded:
		return strided.Any
	case up == zone.Unbounded:
		return strided.AtLeast(arith.Of(int64(-down)))
	case down == zone.Unbounded:
		return strided.AtMost(arith.Of(int64(up)))
	default:
		return strided.Between(arith.Of(int64(-down)), arith.Of(int64(up)))
	}
}

// plainBound bounds f by the values and the zone.
func (s *state) plainBound(f linear.Expr) strided.Set {
	result := s.boxBound(f, -1)
	if len(f.Terms) < 2 || len(f.Terms) > 4 {
		return result
	}
	for _, plus := range f.Terms {
		for _, minus := range f.Terms {
			i, j := s.inPack[plus.Var], s.inPack[minus.Var]
			if i == 0 || j == 0 || plus.Coef.Sign() < 0 || minus.Coef.Sign() > 0 {
				continue
			}
			s.spend(8)
			gap := s.difference(i, j)
			if gap.IsAny() {
				continue
			}
			times := slices.MinFunc([]arith.Int{plus.Coef, minus.Coef.Neg()}, arith.Int.Cmp)
			rest := linear.Constant(f.Const)
			if len(f.Terms) > 2 || plus.Coef != minus.Coef.Neg() {
				rest = linear.Combine(one, f, times, linear.Variable(minus.Var).Sub(linear.Variable(plus.Var)))
			}
			result = result.Meet(gap.Scale(times).Add(s.plainBound(rest)))
		}
	}
	return result
}

// boundBy bounds f by taking away as much of a known fact as cancels a variable.
func (s *state) boundBy(f linear.Expr, known fact, rest func(linear.Expr) strided.Set) strided.Set {
	result := strided.Any
	var last [2]arith.Int
	for _, t := range known.of.Terms {
		if !f.Has(t.Var) {
			continue
		}
		ratio := [2]arith.Int{f.Coef(t.Var), t.Coef}
		if last[0].Mul(ratio[1]) == last[1].Mul(ratio[0]) && !last[1].IsZero() {
			continue // cancelling the last variable took this one too
		}
		last = ratio
		s.spend(8)
		left, scale := f.Cancel(t.Var, known.of)
		if len(left.Terms) > len(f.Terms)+1 {
			continue
		}
		taken := known.in.Scale(scale.Mul(f.Coef(t.Var)).Quo(t.Coef))
		result = result.Meet(rest(left).Add(taken).Unscale(scale))
		if len(left.Terms) == 0 {
			break
		}
	}
	return result
}

// sumsBound bounds f by all but the equalities.
func (s *state) sumsBound(f linear.Expr) strided.Set {
	if len(f.Terms) < 2 {
		return s.boxBound(f, -1)
	}
	result := s.plainBound(f)
	for _, sum := range s.sums {
		result = result.Meet(s.boundBy(f, sum, s.plainBound))
	}
	return result
}

// bound returns the values that f can have.
func (s *state) bound(f linear.Expr) strided.Set {
	result := s.sumsBound(f)
	if len(f.Terms) < 2 || isSingle(result) {
		return result
	}
	if reduced, scale := s.equal.Reduce(f); !reduced.Equal(f) {
		if result = result.Meet(s.sumsBound(reduced).Unscale(scale)); len(reduced.Terms) == 0 {
			return result
		}
	}
	for _, row := range s.equal {
		if len(row.Terms) > 1 {
			result = result.Meet(s.boundBy(f, fact{row, strided.Zero}, s.sumsBound))
		}
	}
	return result
}

// assume keeps the states in which f is in a set.
func (s *state) assume(f linear.Expr, in strided.Set) {
	if s.empty {
		return
	}
	now := s.bound(f)
	if !now.Empty() && now.Within(in) {
		return
	}
	in = in.Meet(now)
	s.record(f, in)
	if len(f.Terms) > 1 {
		s.spread(fact{f, in})
		if reduced, scale := s.equal.Reduce(f); !reduced.Equal(f) {
			s.record(reduced, in.Scale(scale))
		}
	}
	s.reduce()
}

// record tells the part that can hold it that f is in a set.
func (s *state) record(f linear.Expr, in strided.Set) {
	if s.empty || in.IsAny() || unwieldy(f) {
		return
	}
	if len(f.Terms) == 0 {
		s.empty = !in.Has(f.Const)
		return
	}
	g, scale := f.Primitive()
	if in = in.Sub(strided.Of(f.Const)).Unscale(scale); in.Empty() {
		s.empty = true
		return
	}
	if len(g.Terms) == 1 {
		s.narrow(g.Terms[0].Var, in)
		return
	}
	_, stride := in.Congruence()
	packed, zoned := s.packs(g), false
	if packed && isDifference(g) {
		s.limit(s.inPack[g.Terms[1].Var], s.inPack[g.Terms[0].Var], in)
		zoned = stride == one
	}
	if c, single := in.Single(); single && packed {
		s.equate(g.Sub(linear.Constant(c)))
	} else if !zoned && !s.plan.coarse {
		s.addSum(fact{g, in})
	}
}

func (s *state) addSum(f fact) {
	i := slices.IndexFunc(s.sums, func(sum fact) bool { return sum.of.Equal(f.of) })
	switch {
	case f.in.IsAny():
	case i >= 0 && !s.sums[i].in.Within(f.in):
		s.sums[i].in = s.sums[i].in.Meet(f.in)
		s.empty, s.stale = s.empty || s.sums[i].in.Empty(), true
	case i < 0 && len(s.sums) < maxSums:
		s.sums, s.stale = append(s.sums, f), true
	}
}

// narrow keeps the states in which x is in a set.
func (s *state) narrow(x slot, in strided.Set) {
	now := s.value(x)
	if s.empty || now.Within(in) {
		return
	}
	if now = now.Meet(in); now.Empty() {
		s.empty = true
		return
	}
	s.setValue(x, now)
	s.stale = true
	s.publish(x)
}

// publish tells the relations what values x can have.
func (s *state) publish(x slot) {
	if i := s.inPack[x]; i > 0 {
		s.limit(i, 0, s.value(x))
		if c, single := s.value(x).Single(); single {
			s.equate(linear.Variable(x).Sub(linear.Constant(c)))
		}
	}
}

// limit tells the zone that its variable i less its variable j is in a set.
func (s *state) limit(i, j int, in strided.Set) {
	tighten := func(i, j int, most arith.Int) {
		if b := zone.AtMost(most); b < s.zone.At(i, j) {
			s.spend(s.zoneCost)
			s.empty, s.stale = s.empty || !s.zone.Limit(i, j, b), true
		}
	}
	if hi, ok := in.Max(); ok {
		tighten(i, j, hi)
	}
	if lo, ok := in.Min(); ok {
		tighten(j, i, lo.Neg())
	}
}

func (s *state) equate(f linear.Expr) {
	s.spend(8 + 2*len(s.equal))
	equal, solvable := s.equal.With(f)
	s.empty, s.stale = s.empty || !solvable, s.stale || len(equal) != len(s.equal)
	s.equal = equal
}

// spread bounds each variable of a fact, and each difference, by the rest of it.
func (s *state) spread(f fact) {
	terms := f.of.Terms
	for i, t := range terms {
		s.narrow(t.Var, f.in.Sub(s.boxBound(f.of, i)).Unscale(t.Coef))
		for _, u := range terms[:i] {
			if s.inPack[t.Var] > 0 && s.inPack[u.Var] > 0 && t.Coef == u.Coef.Neg() && len(terms) <= 4 {
				rest := linear.Constant(f.of.Const)
				if len(terms) > 2 {
					rest = f.of.Without(t.Var).Without(u.Var)
				}
				s.limit(s.inPack[t.Var], s.inPack[u.Var], f.in.Sub(s.plainBound(rest)).Unscale(t.Coef))
			}
		}
	}
}

// reduceRounds bounds how often the parts tighten one another, which could go on for ever.
const reduceRounds = 3

// reduce lets each part of s tighten the others.
func (s *state) reduce() {
	for round := 0; round < reduceRounds && s.stale && !s.empty; round++ {
		s.stale = false
		s.spend(4 + 2*len(s.pack))
		for i, x := range s.pack {
			s.narrow(x, s.difference(i+1, 0))
			s.equateTied(i + 1)
		}
		for _, row := range s.equal {
			if len(row.Terms) > 1 || s.values[row.Terms[0].Var] == nil || !isSingle(*s.values[row.Terms[0].Var]) {
				s.spread(fact{row, strided.Zero})
			}
		}
		for _, sum := range s.sums {
			s.spread(sum)
			if reduced, scale := s.equal.Reduce(sum.of); len(reduced.Terms) < len(sum.of.Terms) {
				s.record(reduced, sum.in.Scale(scale))
			}
		}
	}
}

// equateTied passes on a difference that the zone has fixed between its variable i and an earlier one.
func (s *state) equateTied(i int) {
	for j := range i {
		if gap := s.zone.At(i, j); gap != zone.Unbounded && gap == -s.zone.At(j, i) {
			if j > 0 {
				s.equate(linear.Variable(s.pack[i-1]).Sub(linear.Variable(s.pack[j-1])).Sub(linear.Constant(arith.Of(int64(gap)))))
			}
			return
		}
	}
}

func isSingle(v strided.Set) bool {
	_, single := v.Single()
	return single
}

// tightened returns a copy of a widened state in which the parts agree again.
// The state itself must stay loose, or widening might never end.
func (s *state) tightened() *state {
	t := s.clone()
	t.spend(t.zoneCost * len(t.pack))
	t.empty, t.stale = !t.zone.Close(), true
	for _, x := range t.pack {
		t.publish(x)
	}
	t.reduce()
	return t
}
