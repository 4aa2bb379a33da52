package c

import (
	"iter"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// operand is one of several expressions that C may evaluate in any order.
type operand struct {
	steps []*step
	rest  value
}

// unsequenced lowers operands in turn, and refuses them if one writes a
// variable that another uses. Once they are known to be independent, what
// remains of each may be evaluated after the side effects of all.
func (l *lowerer) unsequenced(lower ...func() value) {
	start := len(l.steps)
	operands := make([]operand, 0, 2)
	for _, lowerOne := range lower {
		first := len(l.steps)
		rest := lowerOne()
		operands = append(operands, operand{l.steps[first:], rest})
	}
	if len(operands) < 2 || len(l.steps) == start {
		return
	}
	writer, showing := map[ir.VarID]int{}, 0
	for i, o := range operands {
		if o.shows() {
			showing++
		}
		for written := range o.writes() {
			for v := written.first; v < written.end(); v++ {
				if other, taken := writer[v]; taken && other != i {
					l.refuseOrder(v)
				} else if l.outlivesCalls(v) {
					writer[v] = i
				}
			}
		}
	}
	if showing > 1 && l.openOrder == nil {
		l.openOrder = l.site
	}
	if len(writer) > 0 {
		l.refuseReads(operands, writer)
	}
}

func (l *lowerer) refuseReads(operands []operand, writer map[ir.VarID]int) {
	for i, o := range operands {
		first := ir.VarID(len(l.vars)) // the least, so that the message is always the same
		for read := range o.reads() {
			for v := read.first; v < read.end(); v++ {
				if other, written := writer[v]; written && other != i {
					first = min(first, v)
				}
			}
		}
		if int(first) < len(l.vars) {
			l.refuseOrder(first)
		}
	}
}

// outlivesCalls is false of temporaries and of the locals of callees, which
// each call has to itself although their variables are shared.
func (l *lowerer) outlivesCalls(v ir.VarID) bool {
	return l.vars[v].static || l.vars[v].owner == l.frame.fn
}

func (l *lowerer) refuseOrder(v ir.VarID) {
	l.refuse(l.site.Pos, "%s is changed by one part of this expression and used by another, in an order that C leaves open; "+
		"split it into statements", l.program.Vars[v].Name)
}

// refuseSecondWrite refuses i = i++. It lets a[i] = a[j] = 0 pass, and whatever a callee writes before it returns.
func (l *lowerer) refuseSecondWrite(target place, steps []*step) {
	for _, s := range steps {
		if !s.Action.Writes() || s.frame != l.frame {
			continue
		}
		for _, cell := range cells(target) {
			if cell.volatile {
				continue
			}
			c := extent(cell.reference())
			if c.overlaps(s.written()) && (s.updates || c.len == 1 && s.Action != ir.Store) {
				l.refuseOrder(s.Var)
			}
		}
	}
}

func (c column) end() ir.VarID { return c.first + ir.VarID(c.len) }

func (c column) overlaps(d column) bool { return c.first < d.end() && d.first < c.end() }

// extent returns the variables that a Load or an Elem may read.
func extent(e *ir.Expr) column { return column{e.Var, max(int(e.Len), 1)} }

func (s *step) written() column { return column{s.Var, max(int(s.Len), 1)} }

// shows reports whether the operand reads, prints or emits a decision.
func (o operand) shows() bool {
	for _, s := range o.steps {
		if s.Action == ir.Read || s.Action == ir.Print || s.next.label.kind != lts.Statement || s.fault.site != nil {
			return true
		}
	}
	return false
}

// writes yields, in order, what the operand may write, with no repeats.
func (o operand) writes() iter.Seq[column] {
	return func(yield func(column) bool) {
		seen := map[column]bool{}
		for _, s := range o.steps {
			if c := s.written(); s.Action.Writes() && !seen[c] {
				if seen[c] = true; !yield(c) {
					return
				}
			}
		}
	}
}

func (o operand) reads() map[column]bool {
	found := map[column]bool{}
	add := func(e *ir.Expr) {
		for part := range e.All() {
			if part.Op == ir.Load || part.Op == ir.Elem {
				found[extent(part)] = true
			}
		}
	}
	for _, s := range o.steps {
		add(s.Index)
		add(s.Expr)
	}
	add(o.rest.expr)
	if p := o.rest.place; p != nil && p.typ.Kind == syntax.Struct {
		add(p.row.expr)
		for _, cell := range cells(*p) {
			if !cell.volatile {
				add(cell.reference())
			}
		}
	}
	return found
}
