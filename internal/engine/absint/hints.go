package absint

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// hints are guesses, from the program's text, at what is worth following. They
// decide how much is proved, and a wrong one cannot make a proof wrong.
type hints struct {
	*layout
	ranked     []slot        // those most likely to be related to others first
	numRelated int           // how many of ranked show any sign of it
	thresholds [][]arith.Int // by slot, ascending
	sums       []linear.Expr
	flags      []slot        // variables that are only ever given one of a few values
	compared   []linear.Expr // the differences whose sign some condition asks for
	residues   []view
	cuts       [][]arith.Int // by slot, ascending: the values at which a comparison with a constant changes its outcome
}

const (
	maxHints   = 12
	maxModulus = 16 // of a remainder whose values are told apart
)

var one, minusOne = arith.Of(1), arith.Of(-1)

// hintCollector gathers hints. Slots that meet in an assignment or a comparison form
// a group, and share their thresholds.
type hintCollector struct {
	*hints
	parent    []slot
	constants [][]arith.Int
	score     []int
}

func newHints(l *layout) *hints {
	n := l.numSlots()
	s := hintCollector{&hints{layout: l, cuts: make([][]arith.Int, n)}, make([]slot, n), make([][]arith.Int, n), make([]int, n)}
	for x := range s.parent {
		s.parent[x] = slot(x)
	}
	for node, e := range l.expressions {
		switch {
		case node.Action == ir.Branch, node.Action == ir.Assert, isLogical(e):
			s.condition(e)
		case node.Action == ir.Assign:
			s.group(e, l.slotOf[node.Var])
		case node.Action == ir.Store && e == node.Expr:
			s.group(e, untracked)
			s.link(e, l.arrays[extent{node.Var, node.Len}])
		default:
			s.group(e, untracked)
		}
		for part := range e.All() {
			if part.Op == ir.Elem {
				s.link(e, l.arrays[extent{part.Var, part.Len}])
			}
		}
	}
	s.groupElements()
	s.findFlags()
	s.shareThresholds()
	s.ranked = make([]slot, n)
	for x := range s.ranked {
		s.ranked[x], s.cuts[x] = slot(x), distinct(s.cuts[x])
		s.numRelated += min(s.score[x], 1)
	}
	s.ranked = slices.DeleteFunc(s.ranked, l.isSummary)
	slices.SortStableFunc(s.ranked, func(x, y slot) int { return cmp.Compare(s.score[y], s.score[x]) })
	return s.hints
}

func isLogical(e *ir.Expr) bool {
	return e.Op.Compares() || e.Op == ir.Not || e.Op == ir.And || e.Op == ir.Or
}

func (s *hintCollector) condition(e *ir.Expr) {
	switch {
	case e == nil:
	case e.Op.Compares():
		s.group(e, untracked)
		s.comparison(e.Op, s.sketch(e.X).Sub(s.sketch(e.Y)))
	case isLogical(e):
		s.condition(e.X)
		s.condition(e.Y)
	default:
		s.group(e, untracked)
		s.comparison(ir.Ne, s.sketch(e))
	}
}

// comparison notes that the program asks whether f op 0.
func (s *hintCollector) comparison(op ir.Op, f linear.Expr) {
	if len(f.Terms) == 0 || slices.ContainsFunc(f.Terms, func(t linear.Term) bool { return s.isGhost(t.Var) }) {
		return
	}
	if len(f.Terms) == 1 {
		s.cut(op, f.Terms[0], f.Const)
		return
	}
	s.compared = addForm(s.compared, f)
	if g, _ := f.Primitive(); !isDifference(g) {
		s.sums = addForm(s.sums, g)
	}
	x := f.Terms[0].Var
	s.constants[x] = append(s.constants[x], f.Const)
}

// cut notes where the outcome of t + c op 0 changes.
func (s *hintCollector) cut(op ir.Op, t linear.Term, c arith.Int) {
	holds := func(x arith.Int) bool { return op.Holds(t.Coef.Mul(x).Add(c).Sign()) }
	root := c.Neg().Quo(t.Coef)
	for _, x := range [...]arith.Int{root, root.Add(one)} {
		if holds(x) != holds(x.Sub(one)) {
			s.cuts[t.Var] = append(s.cuts[t.Var], x)
		}
	}
	s.constants[t.Var] = append(s.constants[t.Var], root)
}

func addForm(forms []linear.Expr, f linear.Expr) []linear.Expr {
	if len(forms) == maxHints || slices.ContainsFunc(forms, f.Equal) {
		return forms
	}
	return append(forms, f)
}

func isDifference(f linear.Expr) bool {
	return len(f.Terms) == 2 && f.Terms[0].Coef == minusOne && f.Terms[1].Coef == one
}

// group relates the slots of e, and the one that it is assigned to.
func (s *hintCollector) group(e *ir.Expr, target slot) {
	var members []slot
	var constants []arith.Int
	if target != untracked {
		members = append(members, target)
	}
	for part := range e.All() {
		//exhaustive:ignore // A hint cannot make a proof wrong.
		switch part.Op {
		case ir.Load:
			if x := s.slotOf[part.Var]; x != untracked {
				members = append(members, x)
			} else if s.fixed[part.Var] {
				constants = append(constants, s.Vars[part.Var].Initial)
			}
		case ir.Const:
			constants = append(constants, part.Value)
		case ir.Wrap, ir.Fit:
			constants = append(constants, part.Range.Lo, part.Range.Hi)
		case ir.Div, ir.Rem:
			s.division(part)
		default:
		}
	}
	if len(members) == 0 {
		return
	}
	s.constants[members[0]] = append(s.constants[members[0]], constants...)
	for _, x := range members {
		s.parent[s.root(x)] = s.root(members[0])
		if len(members) > 1 {
			s.score[x] += 2
		}
	}
	for part := range e.All() {
		if ghost, ok := s.ghostOf[part]; ok {
			s.parent[s.root(ghost)] = s.root(members[0])
			if len(members) > 1 && part.Op != ir.Wrap {
				s.score[ghost] = 1
			}
		}
	}
}

// link lets an array share thresholds with an expression that is stored in it or reads it.
func (s *hintCollector) link(e *ir.Expr, a *array) {
	if len(a.slots) == 0 {
		return
	}
	x := a.slots[0]
	for part := range e.All() {
		if part.Op == ir.Const {
			s.constants[x] = append(s.constants[x], part.Value)
		} else if part.Op == ir.Load && s.slotOf[part.Var] != untracked {
			s.parent[s.root(s.slotOf[part.Var])] = s.root(x)
		}
	}
}

// groupElements puts the slots of each array in one group, and favours those that an index chooses among a few.
func (s *hintCollector) groupElements() {
	grouped := map[extent]bool{}
	for _, a := range s.accesses {
		for _, v := range s.chosen(a, maxCasesOfIndex) {
			if x := s.slotOf[v]; x != untracked {
				s.score[x]++
			}
		}
		for i, slots := 1, s.arrays[a.extent].slots; i < len(slots) && !grouped[a.extent]; i++ {
			s.parent[s.root(slots[i])] = s.root(slots[0])
		}
		grouped[a.extent] = true
	}
}

func (s *hintCollector) division(e *ir.Expr) {
	divisor := s.sketch(e.Y)
	s.comparison(ir.Ne, divisor)
	if len(divisor.Terms) > 0 || e.Op != ir.Rem {
		return
	}
	dividend := s.sketch(e.X)
	if len(dividend.Terms) == 0 {
		return
	}
	g, _ := dividend.Primitive()
	if len(g.Terms) > 1 {
		s.sums = addForm(s.sums, g)
	}
	m, small := divisor.Const.Int64()
	known := func(v view) bool { return v.of.Equal(g) && v.modulus == m }
	if small && 2 <= m && m <= maxModulus && len(s.residues) < maxHints && !slices.ContainsFunc(s.residues, known) {
		s.residues = append(s.residues, view{of: g, kind: byResidue, modulus: m})
	}
}

func (s *hintCollector) root(x slot) slot {
	for s.parent[x] != x {
		s.parent[x] = s.parent[s.parent[x]]
		x = s.parent[x]
	}
	return x
}

func (s *hintCollector) shareThresholds() {
	shared := make([][]arith.Int, len(s.parent))
	for x, constants := range s.constants {
		root := s.root(slot(x))
		shared[root] = append(shared[root], constants...)
	}
	for root, constants := range shared {
		if s.parent[root] != slot(root) {
			continue
		}
		var steps []arith.Int
		for _, c := range distinct(append(constants, arith.Int{})) {
			if !strided.Huge(c) {
				steps = append(steps, c.Sub(one), c, c.Add(one), c.Neg().Sub(one), c.Neg(), c.Neg().Add(one))
			}
		}
		shared[root] = distinct(steps)
	}
	s.thresholds = make([][]arith.Int, len(shared))
	for x := range shared {
		s.thresholds[x] = shared[s.root(slot(x))]
	}
}

func distinct(xs []arith.Int) []arith.Int {
	slices.SortFunc(xs, arith.Int.Cmp)
	return slices.CompactFunc(xs, func(a, b arith.Int) bool { return a.Cmp(b) == 0 })
}

func (s *hintCollector) findFlags() {
	varies := make([]bool, len(s.variables))
	for _, at := range s.Order {
		n := &s.Nodes[at]
		if n.Action != ir.Assign && n.Action != ir.Read || s.slotOf[n.Var] == untracked {
			continue
		}
		if x := s.slotOf[n.Var]; n.Action == ir.Read {
			s.constants[x] = append(s.constants[x], n.Range.Lo, n.Range.Hi)
			varies[x] = varies[x] || !n.Range.Bounded || n.Range.Size().Cmp(arith.Of(2)) > 0
		} else if !s.hasFewValues(n.Expr) {
			varies[x] = true
		}
	}
	for x := range varies {
		if !varies[x] {
			s.flags = append(s.flags, slot(x))
		}
	}
}

func (l *layout) hasFewValues(e *ir.Expr) bool {
	//exhaustive:ignore // A hint cannot make a proof wrong.
	switch e.Op {
	case ir.Neg, ir.Wrap, ir.Fit:
		return l.hasFewValues(e.X)
	case ir.Cond:
		return l.hasFewValues(e.Y) && l.hasFewValues(e.Z)
	case ir.Load:
		return l.fixed[e.Var]
	default:
		return e.Op == ir.Const || isLogical(e)
	}
}

// sketch returns roughly what e computes, as a linear expression.
func (l *layout) sketch(e *ir.Expr) linear.Expr {
	var f linear.Expr
	//exhaustive:ignore // A hint cannot make a proof wrong.
	switch e.Op {
	case ir.Const:
		f = linear.Constant(e.Value)
	case ir.Load:
		if x := l.slotOf[e.Var]; x != untracked {
			f = linear.Variable(x)
		} else if l.fixed[e.Var] {
			f = linear.Constant(l.Vars[e.Var].Initial)
		}
	case ir.Wrap, ir.Fit:
		f = l.sketch(e.X)
	case ir.Neg:
		f = l.sketch(e.X).Neg()
	case ir.Add:
		f = l.sketch(e.X).Add(l.sketch(e.Y))
	case ir.Sub:
		f = l.sketch(e.X).Sub(l.sketch(e.Y))
	default:
		if ghost, ok := l.ghostOf[e]; ok {
			f = linear.Variable(ghost)
		} else if e.Op == ir.Mul {
			x, y := l.sketch(e.X), l.sketch(e.Y)
			f = linear.Combine(x.Const, y, y.Const, linear.Expr{Terms: x.Terms})
		}
	}
	if unwieldy(f) {
		return linear.Expr{}
	}
	return f
}

// maxTerms bounds the variables of one linear expression.
const maxTerms = 12

func unwieldy(f linear.Expr) bool { return len(f.Terms) > maxTerms || f.Exceeds(strided.MaxBits) }
