package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// gap is a ghost that wraps a sum of several variables, as in
// (uint8_t)(head - tail). It stays small while both counters run round and
// round, which no bound on them can say. So unlike other ghosts it is kept up
// to date when a counter steps, and at the heads of loops.
type gap struct {
	ghost slot
	of    linear.Expr
	r     arith.Range
}

func (l *layout) findGaps() {
	for i, e := range l.ghosts {
		if e.Op != ir.Wrap || !e.Range.Bounded {
			continue
		}
		if f, ok := l.modulo(e.X, e.Range.Size()); ok && len(f.Terms) > 1 && !unwieldy(f) {
			l.gaps = append(l.gaps, gap{slot(len(l.variables) + i), f, *e.Range})
		}
	}
}

// modulo returns a form that is congruent to e modulo m wherever e has a value.
func (l *layout) modulo(e *ir.Expr, m arith.Int) (linear.Expr, bool) {
	//exhaustive:ignore // Nothing is claimed of any other op.
	switch e.Op {
	case ir.Const:
		return linear.Constant(e.Value), true
	case ir.Load:
		return l.sketch(e), l.fixed[e.Var] || l.slotOf[e.Var] != untracked
	case ir.Fit, ir.Wrap:
		f, ok := l.modulo(e.X, m)
		return f, ok && (e.Op == ir.Fit || e.Range.Bounded && e.Range.Size().Rem(m).IsZero())
	case ir.Add, ir.Sub:
		x, xOK := l.modulo(e.X, m)
		y, yOK := l.modulo(e.Y, m)
		if e.Op == ir.Sub {
			y = y.Neg()
		}
		return x.Add(y), xOK && yOK
	default:
		return linear.Expr{}, false
	}
}

func (s *state) isGap(e *ir.Expr) bool {
	ghost, ok := s.ghostOf[e]
	return ok && s.plan.relates() && slices.ContainsFunc(s.gaps, func(g gap) bool { return g.ghost == ghost })
}

func (s *state) gapValue(g gap) strided.Set { return s.bound(g.of).Wrap(g.r).Meet(s.value(g.ghost)) }

// measureGaps tells each gap what its variables say of it.
func (s *state) measureGaps() {
	for _, g := range s.gaps {
		if s.plan.relates() && s.follows(g.of) {
			s.narrow(g.ghost, s.gapValue(g))
		}
	}
}

// gapsAfter returns what the gaps will be once x is given the value of e.
func (s *state) gapsAfter(x slot, e *ir.Expr) (facts []fact) {
	for _, g := range s.gaps {
		if !s.plan.relates() || !g.of.Has(x) || !s.follows(g.of) {
			continue
		}
		if f, ok := s.modulo(e, g.r.Size()); ok && f.Coef(x) == one {
			step := s.bound(f.Without(x)).Scale(g.of.Coef(x))
			facts = append(facts, fact{linear.Variable(g.ghost), s.gapValue(g).Add(step).Wrap(g.r)})
		}
	}
	return facts
}
