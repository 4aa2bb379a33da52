package c

import (
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/ir"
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
	writer, showing := map[ir.VarID]write{}, 0
	for i, o := range operands {
		if o.shows() {
			showing++
		}
		for written, sure := range o.writes() {
			for v := written.first; v < written.end() && l.outlivesCalls(v); v++ {
				if other, taken := writer[v]; taken && other.operand != i {
					l.conflict(v, sure && other.sure)
					break
				}
				writer[v] = write{i, sure || writer[v].sure}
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

// write says which operand writes a variable, and whether it does so by name or through a pointer with one target.
type write struct {
	operand int
	sure    bool
}

func (l *lowerer) refuseReads(operands []operand, writer map[ir.VarID]write) {
	for i, o := range operands {
		first := ir.VarID(len(l.vars)) // the least, so that the message is always the same
		for read := range l.reads(o) {
			for v := read.first; v < read.end(); v++ {
				if other, written := writer[v]; written && other.operand != i && other.sure {
					first = min(first, v)
				} else if written && other.operand != i {
					l.conflict(v, false)
				}
			}
		}
		if int(first) < len(l.vars) {
			l.conflict(first, true)
		}
	}
}

// outlivesCalls is false of temporaries and of the locals of callees, which
// each call has to itself although their variables are shared.
func (l *lowerer) outlivesCalls(v ir.VarID) bool {
	b := l.vars[v].block
	for f := l.frame; f != nil && b != nil; f = f.caller {
		if b.Static || b.Func == f.fn && b.depth == f.depth {
			return true
		}
	}
	return false
}

// conflict refuses a variable that is changed and used in an open order. One that only may be gets a note.
func (l *lowerer) conflict(v ir.VarID, sure bool) {
	if sure {
		l.refuse(l.site.Pos, l.program.Vars[v].Name+" is changed by one part of this expression and used by another, in an order that C leaves open",
			"split it into statements")
	} else if l.openOrder == nil {
		l.openOrder = l.site
	}
}

// refuseSecondWrite refuses i = i++. It lets a[i] = a[j] = 0 pass, and whatever a callee writes before it returns.
func (l *lowerer) refuseSecondWrite(operands, assignment []*step) {
	var first map[column]*step
	for _, s := range operands {
		if s.Action.Writes() && s.frame == l.frame && !s.perhaps && !s.unseen && l.outlivesCalls(s.Var) && (s.updates || s.Action != ir.Store) {
			if first == nil {
				first = map[column]*step{}
			}
			first[s.written()] = s
		}
	}
	for _, s := range assignment {
		if !s.Action.Writes() || s.perhaps {
			continue
		}
		if first[s.written()] != nil {
			l.conflict(s.Var, true)
		}
	}
}

func (c column) end() ir.VarID { return c.first + ir.VarID(c.len) }

// extent returns the variables that a Load or an Elem may read.
func extent(e *ir.Expr) column { return column{e.Var, max(int(e.Len), 1)} }

func (s *step) written() column { return column{s.Var, max(int(s.Len), 1)} }

// shows reports whether the operand reads, prints, emits a decision or reads what a handler writes.
func (o operand) shows() bool {
	for _, s := range o.steps {
		if s.Action == ir.Read || s.Action == ir.Print || s.next.label.kind != lts.Statement || s.fault.site != nil || s.racing {
			return true
		}
	}
	return false
}

// writes yields, in order, what the operand may write and whether it surely means to, with no repeats.
func (o operand) writes() iter.Seq2[column, bool] {
	return func(yield func(column, bool) bool) {
		seen := map[column]bool{}
		for _, s := range o.steps {
			if c := s.written(); s.Action.Writes() && !s.unseen && !seen[c] {
				if seen[c] = !s.perhaps; !yield(c, !s.perhaps) {
					return
				}
			}
		}
	}
}

func (l *lowerer) reads(o operand) map[column]bool {
	found := map[column]bool{}
	add := func(e *ir.Expr) {
		for part := range e.All() {
			if part.Op == ir.Load || part.Op == ir.Elem {
				found[extent(part)] = true
			}
		}
	}
	steps := o.steps
	add(o.rest.expr)
	if p := o.rest.place; p != nil {
		for _, v := range p.operands() {
			add(v.expr)
		}
		if p.typ != nil {
			s := l.layouts.of(p.typ, false)
			steps = slices.Concat(steps, l.trial(func() {
				l.eachCell(s, 0, s.bits, 1, func(at position, cell *layout) { add(l.load(p.part(at, cell.cell)).expr) })
			}))
		}
	}
	for _, s := range steps {
		if !s.unseen {
			add(s.Index)
			add(s.Expr)
		}
	}
	return found
}
