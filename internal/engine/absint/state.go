package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/engine/absint/affine"
	"github.com/sempath/sempath/internal/engine/absint/zone"
	"github.com/sempath/sempath/internal/ir"
)

// state describes a set of the program's states: those of which all its parts
// are true. Methods change it in place.
type state struct {
	*space
	empty  bool
	values []*strided.Set // by slot; nil for any integer
	has    []presence     // by slot of a variable
	zone   zone.Zone      // over the pack
	equal  affine.System
	sums   []fact // on primitive forms that the other parts cannot speak of

	recent history // no part of the meaning: it only keeps states apart
	stale  bool    // one part may know something that would tighten another
}

// maxSums bounds the sums of a state.
const maxSums = 16

// presence says whether a variable has a value.
type presence uint8

const (
	perhaps presence = iota
	present
	absent
)

// fact says that a form's value is in a set.
type fact struct {
	of linear.Expr
	in strided.Set
}

// anything returns the state of which nothing is known.
func (sp *space) anything() *state {
	return &state{
		space: sp, values: make([]*strided.Set, sp.numSlots()), has: make([]presence, len(sp.variables)),
		zone: zone.New(len(sp.pack)),
	}
}

// initial returns the states in which runs start.
func (sp *space) initial() *state {
	s := sp.anything()
	start := slices.Repeat([]strided.Set{strided.None}, len(sp.variables)+sp.numSummaries)
	ranges := map[ir.VarID]strided.Set{}
	for _, input := range sp.Inputs {
		ranges[input.Var] = strided.OfRange(input.Range)
	}
	for v := range ir.VarID(len(sp.Vars)) {
		if x := sp.holder(v); x != untracked {
			values, isInput := ranges[v]
			if !isInput {
				values = strided.Of(sp.Vars[v].Initial)
			}
			if !sp.local.has(v) {
				values = sp.local.valuesOf(v)
			}
			start[x] = start[x].Join(values)
		}
	}
	for x := len(sp.variables); x < len(start); x++ {
		s.setValue(slot(x), start[x])
	}
	for x, v := range sp.variables {
		switch {
		case !sp.liveness.Has(sp.Entry, v):
		case sp.alwaysSet[v]:
			s.has[x] = present
			s.narrow(slot(x), start[x])
		default:
			s.has[x] = absent
		}
	}
	s.reduce()
	return s
}

func (s *state) clone() *state {
	s.spend(s.stateCost)
	c := *s
	c.values, c.has, c.zone, c.sums = slices.Clone(s.values), slices.Clone(s.has), s.zone.Clone(), slices.Clone(s.sums)
	return &c
}

func (s *state) value(x slot) strided.Set {
	if v := s.values[x]; v != nil {
		return *v
	}
	return strided.Any
}

func (s *state) setValue(x slot, v strided.Set) {
	s.values[x] = nil
	if !v.IsAny() {
		kept := v
		s.values[x] = &kept
	}
}

// forget drops what is known of x, but keeps what that implied of the others.
func (s *state) forget(x slot) {
	s.dropSums(x)
	if i := s.inPack[x]; i > 0 {
		s.zone.Forget(i)
		s.equal = s.equal.Forget(x)
	}
	s.values[x] = nil
}

// dropSums removes the sums that have x. An equality that has x passes on what
// they and the bounds of x say to its other variables.
func (s *state) dropSums(x slot) {
	var kept []fact
	if i := slices.IndexFunc(s.equal, func(row linear.Expr) bool { return row.Has(x) }); i >= 0 && len(s.equal[i].Terms) > 1 {
		row := s.equal[i]
		for _, f := range append([]fact{{linear.Variable(x), s.value(x)}}, s.sums...) {
			if f.of.Has(x) {
				rest, scale := f.of.Cancel(x, row)
				kept = append(kept, fact{rest, f.in.Scale(scale)})
			}
		}
	}
	s.sums = slices.DeleteFunc(s.sums, func(f fact) bool { return f.of.Has(x) })
	for _, f := range kept {
		if !s.plainBound(f.of).Within(f.in) {
			s.record(f.of, f.in)
		}
	}
}

// discard forgets a variable altogether.
func (s *state) discard(x slot) {
	s.forgetGhosts(x)
	s.forget(x)
	s.has[x] = perhaps
}

func (s *state) forgetGhosts(x slot) {
	for _, ghost := range s.dependents[x] {
		s.forget(ghost)
	}
}

// assign gives the variable x the value of t.
func (s *state) assign(x slot, t term) {
	if s.empty {
		return
	}
	v := s.rangeOf(t)
	if c, ok := v.Single(); ok {
		t = constant(c)
	}
	after := s.factsAfter(x, t)
	if step := t.sum.Sub(linear.Variable(x)); len(step.Terms) == 0 && t.exact() {
		s.shift(x, step.Const)
	} else {
		s.replace(x, t)
	}
	s.values[x], s.has[x] = nil, present
	s.narrow(x, v)
	for _, f := range after {
		s.record(f.of, f.in)
	}
	s.forgetGhosts(x)
	s.reduce()
}

// shift adds a constant to x in the relations.
func (s *state) shift(x slot, by arith.Int) {
	for i, f := range s.sums {
		s.sums[i].in = f.in.Add(strided.Of(by.Mul(f.of.Coef(x))))
	}
	if i := s.inPack[x]; i > 0 {
		s.zone.Shift(i, zone.AtMost(by.Neg()), zone.AtMost(by))
		s.equal = s.equal.Assign(x, linear.Variable(x).Add(linear.Constant(by)))
	}
}

// replace puts t for x in the equalities, and drops the other relations of x.
func (s *state) replace(x slot, t term) {
	if s.inPack[x] == 0 || !t.exact() || !s.packs(t.sum) || !t.sum.Has(x) {
		s.forget(x)
		return
	}
	s.dropSums(x)
	s.zone.Forget(s.inPack[x])
	s.equal = s.equal.Assign(x, t.sum)
}

// factsAfter returns relations of x that will hold once it is given t.
func (s *state) factsAfter(x slot, t term) (facts []fact) {
	follow := func(f linear.Expr) {
		before := term{f.Substitute(x, t.sum), t.rest.Scale(f.Coef(x))}
		facts = append(facts, fact{f, s.rangeOf(before)})
	}
	if len(t.sum.Terms) == 0 {
		return nil
	}
	if !t.sum.Has(x) {
		facts = append(facts, fact{linear.Variable(x).Sub(t.sum), t.rest})
	} else if len(t.sum.Terms) == 1 && t.sum.Terms[0].Coef == one && t.exact() {
		return nil // a shift keeps them all
	}
	for _, y := range s.pack {
		if s.inPack[x] > 0 && y != x && (s.values[y] != nil || s.isRelated(y, t.sum)) {
			follow(linear.Variable(x).Sub(linear.Variable(y)))
		}
	}
	for _, f := range s.watched {
		if f.Has(x) {
			follow(f)
		}
	}
	for _, f := range s.sums {
		if f.of.Has(x) && t.sum.Has(x) {
			follow(f.of)
		}
	}
	return facts
}

// isRelated reports whether the zone links y, which is in the pack, with a variable of f.
func (s *state) isRelated(y slot, f linear.Expr) bool {
	return slices.ContainsFunc(f.Terms, func(t linear.Term) bool {
		i, j := s.inPack[t.Var], s.inPack[y]
		return i > 0 && (s.zone.At(i, j) != zone.Unbounded || s.zone.At(j, i) != zone.Unbounded)
	})
}

// within reports whether s is sure to describe no more than t does.
func (s *state) within(t *state) bool {
	s.spend(s.stateCost / 2)
	for x, v := range t.values {
		if v != nil && v != s.values[x] && !s.value(slot(x)).Within(*v) {
			return false
		}
	}
	for x, p := range t.has {
		if p != perhaps && p != s.has[x] {
			return false
		}
	}
	return s.zone.Within(t.zone) &&
		!slices.ContainsFunc(t.equal, func(row linear.Expr) bool { return !s.equal.Implies(row) }) &&
		!slices.ContainsFunc(t.sums, func(f fact) bool { return !s.bound(f.of).Within(f.in) })
}

// join loosens s to describe the states of t too.
func (s *state) join(t *state) {
	forms := slices.Clone(s.watched)
	for _, f := range slices.Concat(s.sums, t.sums) {
		if !slices.ContainsFunc(forms, f.of.Equal) {
			forms = append(forms, f.of)
		}
	}
	s.merge(t, forms, func(_ slot, a, b strided.Set) strided.Set { return a.Join(b) })
	s.zone.Join(t.zone)
}

// widen is join, but goes so far that a state can be widened only finitely often.
func (s *state) widen(t *state, thresholds func(slot) []arith.Int) {
	forms := make([]linear.Expr, len(s.sums))
	for i, f := range s.sums {
		forms[i] = f.of
	}
	s.merge(t, forms, func(x slot, a, b strided.Set) strided.Set { return a.Widen(b, thresholds(x)) })
	s.zone.Widen(t.zone, func(i, j int) []arith.Int { return thresholds(s.pack[max(i, j)-1]) })
}

// merge combines every part but the zones. It keeps sums on these forms.
func (s *state) merge(t *state, forms []linear.Expr, combine func(slot, strided.Set, strided.Set) strided.Set) {
	s.spend(s.stateCost + 6*len(s.equal)*len(t.equal))
	var sums []fact
	for _, f := range forms {
		if in := combine(f.Terms[0].Var, s.bound(f), t.bound(f)); !in.IsAny() && len(sums) < maxSums {
			sums = append(sums, fact{f, in})
		}
	}
	s.sums, s.equal = sums, s.equal.Join(t.equal)
	for x, v := range s.values {
		if v != nil && v != t.values[x] && !t.value(slot(x)).Within(*v) {
			s.setValue(slot(x), combine(slot(x), *v, t.value(slot(x))))
		}
	}
	for x, p := range t.has {
		if p != s.has[x] {
			s.has[x] = perhaps
		}
	}
}

// joined returns one state for all, of which there must be some. It may be the first, changed.
func joined(states []*state) *state {
	for _, s := range states[1:] {
		states[0].join(s)
	}
	return states[0]
}

func clones(states []*state) []*state {
	copies := make([]*state, len(states))
	for i, s := range states {
		copies[i] = s.clone()
	}
	return copies
}
