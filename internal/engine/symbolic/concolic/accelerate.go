package concolic

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	// maxTurnSteps bounds a turn that is worth trying to repeat.
	maxTurnSteps = 400
	// maxRepeatedEvents keeps the stream of a witness within what a report can hold.
	maxRepeatedEvents = 100_000
)

// Mark is a state as it was at the head of a loop.
type Mark struct {
	At      lts.Node
	values  []linear.Expr // of the live variables
	history *event
	steps   int64
}

// Mark remembers s, for the next time that it comes to the same node.
func (x *Executor) Mark(s *State) *Mark {
	live := x.liveness.Vars(s.At)
	m := &Mark{s.At, make([]linear.Expr, len(live)), s.history, s.steps}
	for i, v := range live {
		m.values[i] = s.values[v]
	}
	x.Work += int64(4 + len(live)/2)
	return m
}

// Turn is one pass round a loop, as a state's test made it.
type Turn struct {
	turn
	changes []arith.Int // to the live variables
}

type turn struct {
	events []arith.Int
	steps  int64
}

// TurnSince returns what s has done since a mark at the same node, unless that
// is too long to repeat.
func (x *Executor) TurnSince(m *Mark, s *State) (Turn, bool) {
	t := Turn{turn: turn{steps: s.steps - m.steps}}
	if t.steps > maxTurnSteps {
		return t, false
	}
	for e := s.history; e != m.history; e = e.previous {
		if e.repeated != nil {
			return t, false
		}
		t.events = append(t.events, s.model[e.symbol])
	}
	slices.Reverse(t.events)
	t.changes = make([]arith.Int, len(m.values))
	for i, v := range x.liveness.Vars(s.At) {
		t.changes[i] = s.values[v].Eval(s.valueOf).Sub(m.values[i].Eval(s.valueOf))
	}
	x.Work += int64(4 + len(t.changes))
	return t, slices.ContainsFunc(t.changes, func(c arith.Int) bool { return !c.IsZero() })
}

// Kind returns a key that two turns from a node share if they make the same changes.
func (t Turn) Kind(at lts.Node) string {
	key := binary.AppendUvarint(nil, uint64(at))
	for _, change := range t.changes {
		key = change.AppendKey(key)
	}
	return string(key)
}

// Accelerate is loop acceleration. It returns a state that is s after any number of further turns like t, from
// one up to maxSteps' worth, and the labels of one turn. The number is a symbol,
// so a later condition can ask for a million turns at the price of one. The
// state is nil unless each turn adds the same numbers to the variables.
func (x *Executor) Accelerate(s *State, t Turn, maxSteps int64) (*State, []lts.Label) {
	tr := trial{}
	accelerated, labels := x.repeat(s, t, &tr)
	if accelerated == nil {
		return nil, nil
	}
	most := maxSteps / t.steps
	if len(t.events) > 0 {
		most = min(most, int64(maxRepeatedEvents/len(t.events)))
	}
	count := linear.Variable(tr.count)
	accelerated.condition = accelerated.condition.And(linear.AtLeast(count, one)).And(linear.AtMost(count, arith.Of(most)))
	if x.solve(accelerated, append(tr.assumed, count)...) != linear.Sat {
		return nil, nil
	}
	accelerated.history = &event{s.history, tr.count, &t.turn}
	return accelerated, labels
}

// Forever looks among the tests of s for one that goes on with turns like t
// without end, since each takes it no nearer to failing any condition on the way.
func (x *Executor) Forever(s *State, t Turn) (ir.Test, bool) {
	tr := trial{endless: true}
	accelerated, _ := x.repeat(s, t, &tr)
	if accelerated == nil || x.solve(accelerated, tr.assumed...) != linear.Sat {
		return ir.Test{}, false
	}
	test, _ := x.Test(accelerated)
	test.Cycle = t.events
	return test, true
}

// repeat runs the last of tr.count further turns, and checks that it makes the
// changes of t. The count is 0 in the state's test, which thus goes the way of t.
func (x *Executor) repeat(s *State, t Turn, tr *trial) (*State, []lts.Label) {
	accelerated, live := x.clone(s), x.liveness.Vars(s.At)
	accelerated.Accelerations++
	tr.count, tr.events = accelerated.newSymbol(arith.Int{}), t.events
	count := linear.Variable(tr.count)
	accelerated.condition = accelerated.condition.And(linear.AtLeast(count, arith.Int{}))
	for i, v := range live {
		accelerated.values[v] = s.values[v].AddTimes(t.changes[i], count.Plus(one.Neg()))
	}
	var labels []lts.Label
	for range t.steps {
		st := stepper{Executor: x, s: accelerated, trial: tr}
		outcome := st.run()
		if outcome.End != "" || tr.failed {
			return nil, nil
		}
		labels = append(labels, outcome.Label)
	}
	if accelerated.At != s.At || len(tr.events) > 0 {
		return nil, nil
	}
	for i, v := range live {
		if accelerated.has[v] != s.has[v] || !accelerated.values[v].Equal(s.values[v].AddTimes(t.changes[i], count)) {
			return nil, nil
		}
	}
	accelerated.steps = s.steps
	x.Work += int64(len(tr.assumed) * accelerated.condition.Size())
	return accelerated, labels
}

// trial is the turn that an acceleration runs.
type trial struct {
	endless bool
	count   linear.Var  // the turns after the one that was really made
	events  []arith.Int // still to be read
	assumed []linear.Expr
	failed  bool
}

func (tr *trial) read(r arith.Range) (value arith.Int) {
	if len(tr.events) == 0 || !r.Contains(tr.events[0]) {
		tr.failed = true
		return value
	}
	value, tr.events = tr.events[0], tr.events[1:]
	return value
}

// forbid fails the trial if e differs from turn to turn.
func (tr *trial) forbid(e linear.Expr) { tr.failed = tr.failed || !e.Coef(tr.count).IsZero() }

// assume makes c hold in every turn. An inequality does so if it holds in the
// first and the last. A disequality is made one: by choice the side from which
// the turns come nearer to breaking it, and for an endless loop the other.
func (tr *trial) assume(s *State, c linear.Constraint) {
	first := func(c linear.Constraint) linear.Constraint {
		return linear.Constraint{Expr: c.Expr.Substitute(tr.count, linear.Expr{}), Is: c.Is}
	}
	switch slope := c.Expr.Coef(tr.count); {
	case slope.IsZero():
	case c.Is == linear.NonZero:
		rising := c.Expr.Times(arith.Of(int64(slope.Sign())))
		if c = linear.AtMost(rising, one.Neg()); tr.endless || s.condition.Excludes(first(c)) {
			c = linear.AtLeast(rising, one)
		}
	case c.Is == linear.Zero, tr.endless && slope.Sign() < 0:
		tr.failed = true
	}
	s.condition = s.condition.And(c).And(first(c))
	tr.assumed = append(tr.assumed, c.Expr)
}
