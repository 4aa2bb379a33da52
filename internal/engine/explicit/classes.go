package explicit

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// class is an equivalence class of the values of an input or read: an interval on
// which every comparison with a constant comes out the same.
type class struct {
	arith.Interval
	// alike says that the program does nothing else with such a value, so that one stands for all.
	alike bool
}

// holder is a variable that holds the value in question before a node.
type holder struct {
	at lts.Node
	v  ir.VarID
}

// splitter splits the inputs and reads of a program into classes.
type splitter struct {
	machine *vm.Machine
	program *ir.Program
	// fixed lists the values of each variable that is only ever given constants.
	fixed map[ir.VarID][]arith.Int
	// constants are those of the program, simplest first.
	constants []arith.Int
	known     map[origin][]class
	// allowance bounds the nodes that are looked at. Past it no two values are alike.
	allowance int
}

// origin is a read, or else an input, with lts.Exit for its node.
type origin holder

const splitAllowance = 1 << 23

func newSplitter(m *vm.Machine) *splitter {
	p := m.Program()
	s := &splitter{machine: m, program: p, fixed: map[ir.VarID][]arith.Int{}, known: map[origin][]class{}, allowance: splitAllowance}
	varies := make([]bool, len(p.Vars))
	for _, input := range p.Inputs {
		varies[input.Var] = true
	}
	for i := range p.Nodes {
		switch n := &p.Nodes[i]; {
		case n.Action == ir.Assign && n.Expr.Op == ir.Const:
			s.fixed[n.Var] = append(s.fixed[n.Var], n.Expr.Value)
		case n.Action.Writes():
			for v := range max(n.Len, 1) {
				varies[n.Var+ir.VarID(v)] = true
			}
		}
	}
	for v, variable := range p.Vars {
		if id := ir.VarID(v); varies[v] {
			delete(s.fixed, id)
		} else if variable.Preset {
			s.fixed[id] = append(s.fixed[id], variable.Initial)
		}
	}
	s.constants = simplestFirst(p.Constants())
	return s
}

// split returns the classes of the values in r that come from o, in ascending order.
func (s *splitter) split(o origin, r arith.Range) []class {
	if classes, ok := s.known[o]; ok {
		return classes
	}
	start := holder{s.program.Entry, o.v}
	if o.at != lts.Exit {
		start.at = s.program.Nodes[o.at].Next
	}
	all := class{Interval: r.Interval()}
	uses := tracker{splitter: s, class: all}
	uses.follow(start)

	var classes []class
	slices.SortFunc(uses.cuts, arith.Int.Cmp)
	for _, cut := range uses.cuts {
		if below := cut.Sub(arith.Of(1)); all.Contains(cut) && all.Contains(below) {
			classes = append(classes, class{Interval: arith.Interval{Lo: all.Lo, Hi: arith.Finite(below)}})
			all.Lo = arith.Finite(cut)
		}
	}
	classes = append(classes, all)
	// A value that is computed with may be tested first, which most classes do not get past.
	for i := range classes {
		if classes[i].alike = !uses.escapes; uses.escapes {
			own := tracker{splitter: s, class: classes[i], uniform: true}
			own.follow(start)
			classes[i].alike = !own.escapes
		}
	}
	s.known[o] = classes
	return classes
}

// tracker follows a value through the program, and the copies that are made of it.
type tracker struct {
	*splitter
	class class // what the value may be
	// uniform says that the class has been split already, so that a comparison
	// with a constant has one outcome, and the other need not be followed.
	uniform bool

	v       ir.VarID    // the holder being looked at
	cuts    []arith.Int // each is told apart from the value below it
	escapes bool        // something else is done with the value
}

func (t *tracker) follow(start holder) {
	seen := map[holder]uint64{} // a bit for each of 64 nodes, which keeps the map small
	for todo := []holder{start}; len(todo) > 0 && (!t.uniform || !t.escapes); {
		h := todo[len(todo)-1]
		group, bit := holder{h.at / 64, h.v}, uint64(1)<<(uint(h.at)%64)
		if todo = todo[:len(todo)-1]; h.at == lts.Exit || !t.machine.Keeps(h.at, h.v) || seen[group]&bit != 0 {
			continue
		}
		if t.allowance--; t.allowance < 0 {
			t.escapes = true
			return
		}
		seen[group], t.v = seen[group]|bit, h.v
		n := &t.program.Nodes[h.at]
		may := outcomes{true, false}
		switch {
		case n.Action == ir.Branch:
			may = t.condition(n.Expr)
		case n.Action == ir.Assert:
			may.hold = t.condition(n.Expr).hold
		case n.Action == ir.Assign && t.isCopy(n.Expr):
			todo = append(todo, holder{n.Next, n.Var})
		default:
			t.operand(n.Index)
			t.operand(n.Expr)
		}
		if overwritten := (n.Action == ir.Assign || n.Action == ir.Read) && n.Var == h.v; may.hold && !overwritten {
			todo = append(todo, holder{n.Next, h.v})
		}
		if may.fail {
			todo = append(todo, holder{n.Else, h.v})
		}
	}
}

// isCopy reports whether e is the value itself, wherever it does not fail or wrap.
func (t *tracker) isCopy(e *ir.Expr) bool {
	//exhaustive:ignore // Any other op counts as computing with the value.
	switch e.Op {
	case ir.Load:
		return e.Var == t.v
	case ir.Wrap, ir.Fit:
		if !t.isCopy(e.X) {
			return false
		}
		if e.Range.Bounded {
			t.cuts = append(t.cuts, e.Range.Lo, e.Range.Hi.Add(arith.Of(1)))
		}
		t.escapes = t.escapes || e.Op == ir.Wrap && !e.Range.Interval().Covers(t.class.Interval)
		return true
	default:
		return false
	}
}

// outcomes says what a condition may do.
type outcomes struct{ hold, fail bool }

var either = outcomes{true, true}

// condition looks at an expression of which it only matters whether it is 0.
func (t *tracker) condition(e *ir.Expr) outcomes {
	switch {
	case e.Op == ir.Not:
		x := t.condition(e.X)
		return outcomes{x.fail, x.hold}
	case e.Op == ir.And:
		x := t.condition(e.X)
		if !x.hold {
			return x
		}
		y := t.condition(e.Y)
		return outcomes{y.hold, x.fail || y.fail}
	case e.Op == ir.Or:
		x := t.condition(e.X)
		if !x.fail {
			return x
		}
		y := t.condition(e.Y)
		return outcomes{x.hold || y.hold, y.fail}
	case e.Op.Compares():
		if values := t.valuesOf(e.Y); values != nil && t.isCopy(e.X) {
			return t.compare(e.Op, values)
		}
		if values := t.valuesOf(e.X); values != nil && t.isCopy(e.Y) {
			return t.compare(e.Op.Mirrored(), values)
		}
		t.operand(e.X)
		t.operand(e.Y)
	case t.isCopy(e):
		return t.compare(ir.Ne, []arith.Int{{}})
	default:
		t.operand(e)
	}
	return either
}

func (t *tracker) compare(op ir.Op, constants []arith.Int) (may outcomes) {
	for _, c := range constants {
		if op != ir.Le && op != ir.Gt {
			t.cuts = append(t.cuts, c)
		}
		if op != ir.Lt && op != ir.Ge {
			t.cuts = append(t.cuts, c.Add(arith.Of(1)))
		}
		holds := op.Holds(t.class.NearestZero().Cmp(c))
		may = outcomes{may.hold || holds, may.fail || !holds}
	}
	if !t.uniform {
		return either
	}
	return may
}

// valuesOf lists the values that e can have, if it is a constant or a variable that only holds constants.
func (t *tracker) valuesOf(e *ir.Expr) []arith.Int {
	if value, ok := e.Literal(); ok {
		return []arith.Int{value}
	}
	if e.Op == ir.Load {
		return t.fixed[e.Var]
	}
	return nil
}

// operand looks at an expression, if there is one, whose whole value matters.
func (t *tracker) operand(e *ir.Expr) {
	switch {
	case e == nil:
	case e.Op == ir.Not, e.Op == ir.And, e.Op == ir.Or, e.Op.Compares():
		t.condition(e)
	case e.Op == ir.Cond:
		t.condition(e.X)
		t.operand(e.Y)
		t.operand(e.Z)
	default:
		if e.Op == ir.Load && e.Var == t.v || e.Op == ir.Elem && e.Var <= t.v && t.v < e.Var+ir.VarID(e.Len) {
			t.escapes = true
		}
		t.operand(e.X)
		t.operand(e.Y)
		t.operand(e.Z)
	}
}
