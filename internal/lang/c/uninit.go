package c

import (
	"math/big"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// Definite assignment. The first read of a local with no value takes one from the
// stream. A forward analysis finds what is known of each local at each read. Where it surely has
// a value nothing is added, and where it surely has none a Read is. Only a local
// for which this depends on the run gets a flag that says so as it goes.

// assigned is two sets of the locals that are followed: those that may have a
// value, and those that may have none. The sets are shared, and never changed.
type assigned struct{ may, mayNot *big.Int }

// definiteAssignment is the analysis.
type definiteAssignment struct {
	bits    map[ir.VarID]int
	columns map[ir.VarID]column // of each variable that is followed
	before  map[*step]assigned
}

func (d *definiteAssignment) mask(c column) *big.Int {
	m := new(big.Int).Lsh(big.NewInt(1), uint(c.len))
	return m.Lsh(m.Sub(m, big.NewInt(1)), uint(d.bits[c.first]))
}

func (d *definiteAssignment) follows(v ir.VarID) bool {
	_, ok := d.bits[v]
	return ok
}

// some reports whether a set holds any of these variables.
func (d *definiteAssignment) some(set *big.Int, c column) bool {
	if c.len == 1 {
		return set.Bit(d.bits[c.first]) == 1
	}
	return new(big.Int).And(set, d.mask(c)).Sign() != 0
}

// given returns k after one of these variables has, surely or perhaps, got a value.
func (d *definiteAssignment) given(k assigned, c column, surely bool) assigned {
	if !d.some(k.mayNot, c) {
		return k
	}
	k.may = new(big.Int).Or(k.may, d.mask(c))
	if surely && c.len == 1 {
		k.mayNot = new(big.Int).AndNot(k.mayNot, d.mask(c))
	}
	return k
}

// unsetRead is a read of something that may have no value. It happens if guard is nil or holds.
type unsetRead struct {
	read, guard *ir.Expr
	known       assigned
}

// through returns k after e, and calls found for each unsetRead in the order of evaluation.
func (d *definiteAssignment) through(e, guard *ir.Expr, k assigned, found func(unsetRead)) assigned {
	if e == nil {
		return k
	}
	k = d.through(e.X, guard, k, found)
	//exhaustive:ignore any other operator evaluates all its operands
	switch e.Op {
	case ir.And:
		return d.through(e.Y, both(guard, e.X), k, found)
	case ir.Or:
		return d.through(e.Y, both(guard, ir.Unary(ir.Not, e.X)), k, found)
	case ir.Cond:
		k = d.through(e.Y, both(guard, e.X), k, found)
		return d.through(e.Z, both(guard, ir.Unary(ir.Not, e.X)), k, found)
	case ir.Load, ir.Elem:
		if !d.follows(e.Var) || !d.some(k.mayNot, extent(e)) {
			return k
		}
		found(unsetRead{e, guard, k})
		return d.given(k, extent(e), guard == nil)
	default:
		return d.through(e.Y, guard, k, found)
	}
}

func both(guard, e *ir.Expr) *ir.Expr {
	if guard == nil {
		return e
	}
	return ir.Binary(ir.And, guard, e)
}

// afterReads returns what is known once a step has evaluated its expressions.
func (d *definiteAssignment) afterReads(s *step, found func(unsetRead)) assigned {
	if s.unseen {
		return d.before[s]
	}
	return d.through(s.Expr, nil, d.through(s.Index, nil, d.before[s], found), found)
}

func (d *definiteAssignment) after(s *step) assigned {
	k := d.afterReads(s, func(unsetRead) {})
	if s.Action.Writes() && !s.unseen && d.follows(s.Var) {
		k = d.given(k, s.written(), true)
	}
	for _, c := range s.forgets {
		if d.some(k.may, c) {
			k = assigned{new(big.Int).AndNot(k.may, d.mask(c)), new(big.Int).Or(k.mayNot, d.mask(c))}
		}
	}
	return k
}

func analyseAssignments(start *point, points []*point) *definiteAssignment {
	d := &definiteAssignment{bits: map[ir.VarID]int{}, columns: map[ir.VarID]column{}, before: map[*step]assigned{}}
	for _, p := range points {
		for _, c := range p.step.forgets {
			for v := c.first; v < c.end() && !d.follows(v); v++ {
				d.bits[v], d.columns[v] = len(d.bits), c
			}
		}
	}
	if len(d.bits) == 0 {
		return d
	}
	stale := map[*step]bool{}
	flow := func(to *point, k assigned) {
		if to == nil || to.resolved().step == nil {
			return
		}
		s := to.resolved().step
		if old, seen := d.before[s]; seen {
			if k = (assigned{union(old.may, k.may), union(old.mayNot, k.mayNot)}); k == old {
				return
			}
		}
		d.before[s], stale[s] = k, true
	}
	all := new(big.Int).Lsh(big.NewInt(1), uint(len(d.bits)))
	flow(start, assigned{new(big.Int), all.Sub(all, big.NewInt(1))})
	for len(stale) > 0 {
		for _, p := range points {
			if s := p.step; stale[s] {
				delete(stale, s)
				k := d.after(s)
				flow(s.next.to, k)
				flow(s.other.to, k)
			}
		}
	}
	return d
}

// union returns a itself if b adds nothing, and else b itself if it can.
func union(a, b *big.Int) *big.Int {
	if a == b {
		return a
	}
	switch u := new(big.Int).Or(a, b); {
	case u.Cmp(a) == 0:
		return a
	case u.Cmp(b) == 0:
		return b
	default:
		return u
	}
}

// firstReads adds the steps that the analysis calls for.
type firstReads struct {
	*lowerer
	*definiteAssignment
	flags map[column]ir.VarID // the first of a column's flags, which are 1 where it has a value
}

func (l *lowerer) readUninitialised(start *point) {
	points := reachable(start)
	r := firstReads{l, analyseAssignments(start, points), map[column]ir.VarID{}}
	if len(r.bits) > 0 {
		for _, p := range points {
			r.afterReads(p.step, r.addFlags)
		}
	}
	l.steps, l.inUse = nil, len(l.temps) // new steps go in the middle of statements, where any temporary may be live
	for _, p := range points {
		s := p.step
		l.at, l.site, p.step = p, s.site, nil
		if len(r.bits) > 0 {
			r.prepare(s)
		}
		s.order, l.steps = len(l.steps), append(l.steps, s) // after what was added for it
		if s.phantom {
			l.jump(s.next.to)
		} else {
			l.at.step = s
		}
	}
}

func (r firstReads) addFlags(at unsetRead) {
	c := r.columns[at.read.Var]
	if _, has := r.flags[c]; has || !r.some(at.known.may, extent(at.read)) {
		return
	}
	r.flags[c] = ir.VarID(len(r.vars))
	for v := c.first; v < c.end(); v++ {
		r.addVar(ir.Var{Name: "set:" + r.program.Vars[v].Name, Preset: true, Hidden: true}, variable{})
	}
}

// flag returns the flag of a Load or an Elem, or nil if it has none.
func (r firstReads) flag(of *ir.Expr) *ir.Expr {
	c := r.columns[of.Var]
	first, has := r.flags[c]
	if !has {
		return nil
	}
	flag := *of
	flag.Var += first - c.first
	return &flag
}

// prepare emits what must come before a step: first reads, and changes of flags.
func (r firstReads) prepare(s *step) {
	k := r.afterReads(s, func(at unsetRead) {
		r.firstRead(at, s.merges && extent(at.read) == s.written() && at.guard == nil)
	})
	if s.Action.Writes() && !s.unseen && r.follows(s.Var) && r.some(k.mayNot, s.written()) {
		target := ir.Variable(s.Var)
		if s.Action == ir.Store {
			target = &ir.Expr{Op: ir.Elem, Var: s.Var, Len: s.Len, X: s.Index}
		}
		if flag := r.flag(target); flag != nil {
			r.write(flag, one.expr)
		}
	}
	for _, c := range s.forgets {
		for v := c.first; v < c.end(); v++ {
			if flag := r.flag(ir.Variable(v)); flag != nil && r.some(k.may, column{v, 1}) {
				r.write(flag, zero.expr)
			}
		}
	}
}

// firstRead gives a cell a value: 0 if it is only being written in part, and otherwise one from the stream.
func (r firstReads) firstRead(at unsetRead, inPart bool) {
	needed, flag, end := at.guard, r.flag(at.read), new(point)
	if r.some(at.known.may, extent(at.read)) {
		needed = both(needed, ir.Unary(ir.Not, flag))
	}
	if needed != nil {
		yes := new(point)
		r.branch(needed, edge{to: yes}, edge{to: end})
		r.at = yes
	}
	if inPart {
		r.write(at.read, zero.expr)
	} else {
		r.havoc(at)
	}
	if flag != nil {
		r.write(flag, one.expr)
	}
	r.flowInto(end)
}

func (r firstReads) havoc(at unsetRead) {
	t := r.vars[at.read.Var].typ
	r.port = portOf(fromNowhere)
	v := r.read(r.events(t))
	read := r.steps[len(r.steps)-1]
	if read.Source = ir.Havoc; at.read.Op == ir.Load && t.Kind != syntax.Float {
		read.Var = at.read.Var
	} else {
		r.write(at.read, fromEvent(v, t).expr)
	}
	r.inUse--
}
