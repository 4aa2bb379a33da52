package c

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// Node splitting by the values of pointers, which is polyvariant partial
// evaluation. Where a local pointer to one of a few structs is followed, the
// code from there on is copied for each, until the pointer changes or is dead.
// In each copy the members are plain variables, so that a prover sees that two
// tests of button->state are tests of one thing.

const (
	maxSplit     = 4  // values of one pointer
	maxSplitVars = 64 // pointers, each of which has a bit
	maxGrowth    = 4  // times the steps
)

// split says that the access which follows is undefined unless a variable has one of these values.
type split struct {
	pointer   ir.VarID
	addresses []int
}

// offerSplit marks a place where the pointer to a struct is followed.
func (l *lowerer) offerSplit(pointer value) {
	if pointer.expr.Op != ir.Load || pointer.points.others != 0 {
		return
	}
	if b := l.vars[pointer.expr.Var].block; b != nil && b.Static {
		return // it would be live throughout
	}
	var addresses []int
	for _, t := range pointer.points.targets {
		if t.rows[0].count > 0 || t.step != 0 && t.room() > maxSplit*t.step {
			return
		}
		for addresses = append(addresses, t.address()); t.step != 0 && t.at+t.step < t.room(); {
			t.at += t.step
			addresses = append(addresses, t.address())
		}
	}
	slices.Sort(addresses)
	if addresses = slices.Compact(addresses); 1 < len(addresses) && len(addresses) <= maxSplit {
		s := l.emit(ir.Node{})
		s.phantom, s.split = true, &split{pointer.expr.Var, addresses}
	}
}

// knownPointers has the address in each variable that has a bit, or 0 if that is not known.
type knownPointers [maxSplitVars]int

type splitter struct {
	bits   map[ir.VarID]int
	live   map[*step]uint64
	copies map[copyKey]*point
	todo   []pendingCopy
	steps  []*step
	budget int // of steps, past which nothing more is learnt
	lowest int // of all addresses
}

type copyKey struct {
	step  *step
	known string
}

type pendingCopy struct {
	at    *point
	of    *step
	known knownPointers
}

// splitByPointers returns the start of the new steps.
func (l *lowerer) splitByPointers(start *point) *point {
	s := splitter{bits: map[ir.VarID]int{}, live: map[*step]uint64{}, copies: map[copyKey]*point{}, lowest: l.freed.base}
	for _, step := range l.steps {
		if step.split != nil && len(s.bits) < maxSplitVars && s.mask(step.split.pointer) == 0 {
			s.bits[step.split.pointer] = len(s.bits)
		}
	}
	if len(s.bits) == 0 {
		return start
	}
	points := reachable(start)
	s.findLive(points)
	s.budget = min(maxGrowth*len(points), maxSteps-len(points))
	start = s.copyOf(start, knownPointers{})
	for i := 0; i < len(s.todo); i++ {
		s.fill(s.todo[i])
	}
	l.steps = s.steps
	return start
}

func (s *splitter) mask(v ir.VarID) uint64 {
	if bit, has := s.bits[v]; has {
		return 1 << bit
	}
	return 0
}

// written returns the bits of the variables that a step may change.
func (s *splitter) written(step *step) (mask uint64) {
	lost := step.forgets
	if step.Action.Writes() {
		lost = []column{step.written()}
	}
	for _, c := range lost {
		for v, bit := range s.bits {
			if c.first <= v && v < c.end() {
				mask |= 1 << bit
			}
		}
	}
	return mask
}

func (s *splitter) findLive(points []*point) {
	used, lost := make([]uint64, len(points)), make([]uint64, len(points))
	for i, p := range points {
		for _, e := range [...]*ir.Expr{p.step.Index, p.step.Expr} {
			for part := range e.All() {
				if part.Op == ir.Load {
					used[i] |= s.mask(part.Var)
				}
			}
		}
		lost[i] = s.written(p.step)
	}
	for changed := true; changed; {
		changed = false
		for i, p := range slices.Backward(points) {
			var after uint64
			for _, to := range [...]*point{p.step.next.to, p.step.other.to} {
				if to != nil {
					after |= s.live[to.resolved().step]
				}
			}
			if live := after&^lost[i] | used[i]; live != s.live[p.step] {
				s.live[p.step], changed = live, true
			}
		}
	}
}

// copyOf returns the copy of a point for what is known there.
func (s *splitter) copyOf(p *point, known knownPointers) *point {
	if p == nil || p.resolved().step == nil {
		return p
	}
	step := p.resolved().step
	var key []byte
	for bit, address := range known {
		if address == 0 || s.live[step]>>bit&1 == 0 || len(s.todo) > s.budget {
			known[bit] = 0
		} else {
			key = binary.AppendVarint(append(key, byte(bit)), int64(address))
		}
	}
	copied := s.copies[copyKey{step, string(key)}]
	if copied == nil {
		copied = new(point)
		s.copies[copyKey{step, string(key)}], s.todo = copied, append(s.todo, pendingCopy{copied, step, known})
	}
	return copied
}

func (s *splitter) put(at *point, step step) {
	at.step, s.steps = &step, append(s.steps, &step)
}

func (s *splitter) fill(c pendingCopy) {
	step, known := *c.of, c.known
	if step.split != nil && s.mask(step.split.pointer) != 0 && known[s.bits[step.split.pointer]] == 0 {
		s.dispatch(c)
		return
	}
	step.Index, step.Expr = s.fold(step.Index, &known), s.fold(step.Expr, &known)
	if step.Action == ir.Store {
		if to := reference(step.written(), value{expr: step.Index}); to.Op == ir.Load {
			step.Action, step.Var, step.Len, step.Index = ir.Assign, to.Var, 0, nil
		}
	}
	for bit, lost := 0, s.written(&step); lost>>bit != 0; bit++ {
		if lost>>bit&1 == 0 {
			continue
		}
		if known[bit] = 0; step.Action == ir.Assign {
			if address, ok := (value{expr: step.Expr}).small(); ok && address >= s.lowest {
				known[bit] = address
			}
		}
	}
	// What the lowering added is dropped once it is settled. A decision keeps both its labels.
	silent := step.next.label.site == nil && step.other.label.site == nil && step.fault.site == nil
	if silent && step.Expr != c.of.Expr && step.Expr.Op == ir.Const && (step.Action == ir.Branch || c.of.isCheck()) {
		if step.Expr.Value.IsZero() {
			step.next = step.other
		}
		step.Node, step.other, step.phantom = ir.Node{}, edge{}, true
	}
	step.next.to, step.other.to = s.copyOf(step.next.to, known), s.copyOf(step.other.to, known)
	s.put(c.at, step)
}

// dispatch compares the pointer with each of its addresses.
func (s *splitter) dispatch(c pendingCopy) {
	pointer, addresses := value{expr: ir.Variable(c.of.split.pointer)}, c.of.split.addresses
	for i, address := range addresses {
		c.known[s.bits[pointer.expr.Var]] = address
		test := step{site: c.of.site, frame: c.of.frame, order: c.of.order, next: edge{to: s.copyOf(c.of.next.to, c.known)}}
		if i < len(addresses)-1 {
			test.Node, test.other.to = ir.Node{Action: ir.Branch, Expr: exact(ir.Eq, pointer, count(address)).expr}, new(point)
		} else {
			test.Node = ir.Node{Action: ir.Assert, Expr: fit(pointer, between(address, address), ir.BadPointer).expr}
		}
		s.put(c.at, test)
		c.at = test.other.to
	}
}

// fold returns e with the known addresses in it, or e itself if it has none.
func (s *splitter) fold(e *ir.Expr, known *knownPointers) *ir.Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == ir.Load && s.mask(e.Var) != 0 && known[s.bits[e.Var]] != 0:
		return ir.Small(known[s.bits[e.Var]])
	}
	x := s.fold(e.X, known)
	if e.Op == ir.Cond && x.Op == ir.Const && x.Value.IsZero() {
		return s.fold(e.Z, known)
	}
	y := s.fold(e.Y, known)
	if e.Op == ir.Cond && x.Op == ir.Const {
		return y
	}
	folded := *e
	if folded.X, folded.Y, folded.Z = x, y, s.fold(e.Z, known); x == e.X && y == e.Y && folded.Z == e.Z {
		return e
	}
	switch {
	case x.Op != ir.Const:
	case e.Op == ir.Elem:
		return reference(extent(e), number(x.Value))
	case e.Op == ir.And || e.Op == ir.Or:
		return logical(e.Op, number(x.Value), value{expr: y, span: spanIfCondition(y)}).expr
	case y == nil || y.Op == ir.Const:
		if v, failure := new(ir.State).Eval(&folded); failure.Cause == ir.OK {
			return ir.Number(v)
		}
	}
	return &folded
}

func spanIfCondition(e *ir.Expr) arith.Range {
	if e.Op.Compares() || e.Op == ir.And || e.Op == ir.Or || e.Op == ir.Not {
		return truths
	}
	return arith.Range{}
}
