package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// step returns the states that leave a node by each way. It uses up those that it is given.
func (sp *space) step(at lts.Node, states []*state) (out [numWays][]*state) {
	n := &sp.Nodes[at]
	sp.spend(4)
	sp.mayFail = false
	if n.Fault != lts.Silent {
		states = sp.splitDivisors(states, n)
	}
	states = sp.splitIndices(states, n)
	switch {
	case !sp.matters[at]:
		if out[onward], sp.mayFail = states, true; n.Action == ir.Branch {
			out[otherwise] = clones(states)
		}
	case n.Action == ir.Branch:
		out[onward], out[otherwise] = sp.decideEach(states, n.Expr)
	case n.Action == ir.Assert:
		var failing []*state
		out[onward], failing = sp.decideEach(states, n.Expr)
		sp.mayFail = sp.mayFail || len(failing) > 0
	default:
		for _, s := range states {
			s.perform(n, func(after *state) { out[onward] = append(out[onward], after) })
		}
	}
	for w := range faulting {
		for _, s := range out[w] {
			for _, x := range sp.dyingOn(edge{at, w}) {
				s.discard(x)
			}
			if n.Action == ir.Branch && n.Expr.Op != ir.Const && sp.matters[at] {
				s.recent = s.recent.then(edge{at, w}, sp.plan.history)
			}
		}
		out[w] = slices.DeleteFunc(out[w], func(s *state) bool { return s.empty })
	}
	if sp.mayFail && n.Fault != lts.Silent {
		out[faulting] = []*state{sp.anything()} // the run ends, so its values do not matter
	}
	return out
}

// splitDivisors parts the states by the sign of each divisor, so that those
// that get past it remember that it is not 0.
func (sp *space) splitDivisors(states []*state, n *ir.Node) []*state {
	for divisor := range n.Expr.Divisors() {
		if len(states) < sp.plan.width {
			states = view{of: sp.sketch(divisor), kind: bySign}.split(states)
		}
	}
	return states
}

// perform runs a node that does not test a condition.
func (s *state) perform(n *ir.Node, each func(*state)) {
	switch n.Action {
	case ir.Assign:
		s.outcomes(n.Expr, func(after *state, t term) {
			after.write(n, t)
			each(after)
		})
		return
	case ir.Read:
		s.write(n, someOf(strided.OfRange(n.Range)))
	case ir.Store:
		s.store(n)
	case ir.Print:
		s.eval(n.Expr)
	case ir.Skip, ir.Assert, ir.Branch:
	}
	each(s)
}

func (s *state) write(n *ir.Node, t term) {
	var gaps []fact
	if x := s.slotOf[n.Var]; x != untracked && n.Action == ir.Assign {
		gaps = s.gapsAfter(x, n.Expr)
	}
	s.set(n.Var, t)
	for _, g := range gaps {
		s.assume(g.of, g.in)
	}
}

// havoc forgets whatever a node may write.
func (s *state) havoc(n *ir.Node) {
	for x, v := range s.variables {
		if n.Var <= v && v < n.Var+written(n) {
			s.discard(slot(x))
		}
	}
	for v := n.Var; v < n.Var+written(n); v++ {
		if x := s.summaryOf[v]; x != untracked {
			s.values[x] = nil
			s.forgetGhosts(x)
		}
	}
}

// decideEach is decide, but never joins what comes from two of the states.
func (sp *space) decideEach(states []*state, e *ir.Expr) (yes, no []*state) {
	for i, s := range states {
		if holds, plain := s.decideByBounds(e); plain && holds {
			yes = append(yes, s)
			continue
		} else if plain {
			no = append(no, s)
			continue
		}
		y, n := sp.decide(states[i:i+1:i+1], e)
		yes, no = append(yes, y...), append(no, n...)
	}
	return yes, no
}

// decideByBounds returns the outcome of e, if it is plain from the bounds of variables
// that e compares with constants. Dispatching code is mostly such conditions.
func (s *state) decideByBounds(e *ir.Expr) (holds, plain bool) {
	s.spend(1)
	switch {
	case e.Op == ir.Not:
		holds, plain = s.decideByBounds(e.X)
		return !holds, plain
	case e.Op == ir.And, e.Op == ir.Or:
		if holds, plain = s.decideByBounds(e.X); !plain || holds == (e.Op == ir.Or) {
			return holds, plain
		}
		return s.decideByBounds(e.Y)
	case !e.Op.Compares():
		return false, false
	}
	op, variable, bound := e.Op, e.X, e.Y
	if variable.Op != ir.Load {
		op, variable, bound = op.Mirrored(), e.Y, e.X
	}
	if variable.Op != ir.Load || bound.Op != ir.Const || s.mayLack(variable.Var) {
		return false, false
	}
	x := s.slotOf[variable.Var]
	if x == untracked || s.values[x] == nil {
		return false, false
	}
	least, most := s.values[x].Compare(bound.Value)
	holds = op.Holds(least)
	return holds, holds == op.Holds(most) && (least >= 0 || most <= 0 || holds == op.Holds(0))
}

// decide parts states into those in which e is true and those in which it is
// false. It uses them up. A disequality gives two states, one for each side.
func (sp *space) decide(states []*state, e *ir.Expr) (yes, no []*state) {
	if len(states) == 0 {
		return nil, nil
	}
	//exhaustive:ignore // Any other op is evaluated as a number.
	switch e.Op {
	case ir.Not:
		no, yes = sp.decide(states, e.X)
	case ir.And:
		first, not := sp.decide(states, e.X)
		yes, no = sp.decide(first, e.Y)
		no = append(not, no...)
	case ir.Or:
		first, not := sp.decide(states, e.X)
		yes, no = sp.decide(not, e.Y)
		yes = append(first, yes...)
	case ir.Cond:
		first, not := sp.decide(states, e.X)
		yes, no = sp.decide(first, e.Y)
		moreYes, moreNo := sp.decide(not, e.Z)
		yes, no = append(yes, moreYes...), append(no, moreNo...)
	default:
		for _, s := range states {
			op, gap := s.comparison(e)
			s.cases(gap, sides[op].sets, func(i int, side *state) {
				if op.Holds(sides[op].signs[i]) {
					yes = append(yes, side)
				} else {
					no = append(no, side)
				}
			})
		}
	}
	width := sp.plan.width
	if sp.joinDepth > 1 {
		width = 1 // or the work would multiply at each level of nesting
	}
	return atMost(yes, width), atMost(no, width)
}

// comparison reads a condition as gap op 0.
func (s *state) comparison(e *ir.Expr) (op ir.Op, gap term) {
	if e.Op.Compares() {
		return e.Op, s.eval(e.X).sub(s.eval(e.Y))
	}
	return ir.Ne, s.eval(e)
}

var signs = []strided.Set{strided.Negative, strided.Zero, strided.Positive}

// sides lists, for each comparison, the sets of differences that it treats alike, and a sign from each.
var sides = [...]struct {
	sets  []strided.Set
	signs []int
}{
	ir.Lt: {[]strided.Set{strided.Negative, strided.NotNegative}, []int{-1, 1}},
	ir.Ge: {[]strided.Set{strided.Negative, strided.NotNegative}, []int{-1, 1}},
	ir.Le: {[]strided.Set{strided.NotPositive, strided.Positive}, []int{-1, 1}},
	ir.Gt: {[]strided.Set{strided.NotPositive, strided.Positive}, []int{-1, 1}},
	ir.Eq: {signs, []int{-1, 0, 1}},
	ir.Ne: {signs, []int{-1, 0, 1}},
}

// cases parts s by which of the sets t is in. They must hold all its values. It uses up s.
func (s *state) cases(t term, sets []strided.Set, each func(int, *state)) {
	if s.empty {
		return
	}
	now := s.rangeOf(t)
	last := len(sets) - 1
	for last >= 0 && now.Meet(sets[last]).Empty() {
		last--
	}
	for i, set := range sets[:last+1] {
		part := s
		if i < last {
			if now.Meet(set).Empty() {
				continue
			}
			part = s.clone()
		}
		if !now.Within(set) {
			part.restrict(t, set)
		}
		if !part.empty {
			each(i, part)
		}
	}
}

// atMost joins neighbours until no more than limit states are left.
func atMost(states []*state, limit int) []*state {
	if len(states) <= limit {
		return states
	}
	fewer := make([]*state, 0, limit)
	for chunk := range slices.Chunk(states, (len(states)+limit-1)/limit) {
		fewer = append(fewer, joined(chunk))
	}
	return fewer
}
