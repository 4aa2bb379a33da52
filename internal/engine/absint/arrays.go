package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

// Arrays are partly expanded and partly smashed. An element has a slot of its own
// if an access can choose it among a few. All the others share a summary, a slot
// that holds the values of each and takes part in no relation. So what is proved
// depends on the values that the indices take, and not on the declared length.
const (
	// maxExpanded bounds the elements that one access gives slots to.
	maxExpanded = 32
	// maxCasesOfIndex bounds the values of an index by which states are split.
	maxCasesOfIndex = 4
	// maxLookups bounds the elements that one access looks at one by one.
	maxLookups = 256
)

// extent is consecutive variables that are indexed as one array.
type extent struct {
	first  ir.VarID
	length int32
}

// access is an element that is read or written.
type access struct {
	extent
	index *ir.Expr
}

// accesses yields those of a node.
func accesses(n *ir.Node, each func(access)) {
	if n.Action == ir.Store {
		each(access{extent{n.Var, n.Len}, n.Index})
	}
	for _, e := range [...]*ir.Expr{n.Index, n.Expr} {
		for part := range e.All() {
			if part.Op == ir.Elem {
				each(access{extent{part.Var, part.Len}, part.X})
			}
		}
	}
}

// array is what an extent holds.
type array struct {
	slots     []slot      // of elements, and their summary
	constants strided.Set // the elements that never change
	mayLack   bool        // some element that has no slot starts with no value
}

func (a access) at(index arith.Int) ir.VarID {
	i, _ := index.Int64()
	return a.first + ir.VarID(i)
}

func (e extent) indices() strided.Set {
	return strided.Between(arith.Int{}, arith.Of(int64(e.length)-1))
}

// chosen lists the elements that an access may choose, as far as an earlier analysis knows, if they are few.
func (l *layout) chosen(a access, most int) (elements []ir.VarID) {
	indices, known := l.indexValues[a.index]
	if !known {
		indices = strided.Any
	}
	members, _ := indices.Meet(a.indices()).Members(most)
	for _, i := range members {
		elements = append(elements, a.at(i))
	}
	return elements
}

// placeSummaries gives one to each run of overlapping extents, if it has an element that needs it.
func (l *layout) placeSummaries() {
	l.summaryOf, l.arrays = slices.Repeat([]slot{untracked}, len(l.Vars)), map[extent]*array{}
	reach := make([]ir.VarID, len(l.Vars)) // by first element: the end of the longest extent
	for _, a := range l.accesses {
		reach[a.first] = max(reach[a.first], a.first+ir.VarID(a.length))
	}
	var first, end ir.VarID
	summary := untracked
	for v := range ir.VarID(len(l.Vars)) {
		if v >= end {
			first, summary = v, untracked
		}
		if end = max(end, reach[v]); v < end && !l.fixed[v] && l.slotOf[v] == untracked {
			if summary == untracked {
				summary, l.ghosts = slot(l.numSlots()), append(l.ghosts, &ir.Expr{Op: ir.Elem, Var: first})
			}
			l.summaryOf[v] = summary
		}
	}
	l.numSummaries = len(l.ghosts)
	for _, a := range l.accesses {
		if l.arrays[a.extent] == nil {
			l.arrays[a.extent] = l.newArray(a.extent)
		}
	}
}

func (l *layout) newArray(e extent) *array {
	a := &array{constants: strided.None}
	for v := e.first; v < e.first+ir.VarID(e.length); v++ {
		if l.fixed[v] {
			a.constants = a.constants.Join(strided.Of(l.Vars[v].Initial))
			continue
		}
		a.slots = append(a.slots, l.holder(v))
		a.mayLack = a.mayLack || l.slotOf[v] == untracked && !l.alwaysSet[v]
	}
	slices.Sort(a.slots)
	a.slots = slices.Clone(slices.Compact(a.slots))
	return a
}

// holder returns the slot of a variable, or else its summary, or else untracked.
func (l *layout) holder(v ir.VarID) slot { return max(l.slotOf[v], l.summaryOf[v]) }

func (l *layout) isSummary(x slot) bool {
	return l.isGhost(x) && int(x) < len(l.variables)+l.numSummaries
}

// indices requires an index to be in bounds, and lists its values if they are few.
func (s *state) indices(a access) (members []arith.Int, few bool) {
	index := s.eval(a.index)
	s.require(index, a.indices())
	values := s.rangeOf(index).Meet(a.indices())
	if s.indexed != nil && !s.empty {
		if earlier, ok := s.indexed[a.index]; ok {
			s.indexed[a.index] = earlier.Join(values)
		} else {
			s.indexed[a.index] = values
		}
	}
	members, few = values.Members(maxLookups)
	s.spend(4 * len(members))
	s.empty = s.empty || few && len(members) == 0
	return members, few
}

// held returns the values in the slot of an element or a summary.
func (s *state) held(x slot) strided.Set {
	if !s.isSummary(x) && s.has[x] == absent {
		return strided.None
	}
	return s.value(x)
}

func (s *state) element(e *ir.Expr) term {
	a := access{extent{e.Var, e.Len}, e.X}
	members, few := s.indices(a)
	if len(members) == 1 && s.summaryOf[a.at(members[0])] == untracked {
		return s.load(a.at(members[0]))
	}
	result := strided.None
	for _, i := range members {
		v := a.at(i)
		if s.mayFail = s.mayFail || s.mayLack(v); s.fixed[v] {
			result = result.Join(strided.Of(s.Vars[v].Initial))
		} else {
			result = result.Join(s.held(s.holder(v)))
		}
	}
	if whole := s.arrays[a.extent]; !few {
		s.spend(4 * len(whole.slots))
		result, s.mayFail = whole.constants, s.mayFail || whole.mayLack
		for _, x := range whole.slots {
			result, s.mayFail = result.Join(s.held(x)), s.mayFail || !s.isSummary(x) && s.mayLack(s.variables[x])
		}
	}
	return s.named(e, result)
}

func (s *state) store(n *ir.Node) {
	a := access{extent{n.Var, n.Len}, n.Index}
	members, few := s.indices(a)
	t := s.eval(n.Expr)
	if s.empty {
		return
	}
	stored, targets := s.rangeOf(t), s.arrays[a.extent].slots
	if few {
		targets = make([]slot, len(members))
		for i, index := range members {
			targets[i] = s.holder(a.at(index))
		}
		slices.Sort(targets)
	}
	if len(members) == 1 {
		s.set(a.at(members[0]), t)
	} else {
		for _, x := range slices.Compact(slices.Clone(targets)) {
			s.updateWeakly(x, stored)
		}
	}
	// The same element, read again, has the value that was stored.
	if ghost, ok := s.storedGhost[n]; ok && s.plan.relates() {
		s.assume(linear.Variable(ghost), stored)
		if !a.readBy(n.Expr) {
			s.relate(t.sub(term{sum: linear.Variable(ghost)}), strided.Zero)
		}
	}
}

// readBy reports whether an expression may read an element.
func (e extent) readBy(expr *ir.Expr) bool {
	for part := range expr.All() {
		if (part.Op == ir.Load || part.Op == ir.Elem) && part.Var < e.first+ir.VarID(e.length) && e.first < part.Var+ir.VarID(max(part.Len, 1)) {
			return true
		}
	}
	return false
}

// set gives a variable the value of t.
func (s *state) set(v ir.VarID, t term) {
	if x := s.slotOf[v]; x != untracked {
		s.assign(x, t)
	} else if x := s.summaryOf[v]; x != untracked && !s.empty {
		s.updateWeakly(x, s.rangeOf(t))
	}
}

// updateWeakly lets an element or a summary keep its value, or take one of these.
func (s *state) updateWeakly(x slot, values strided.Set) {
	values = values.Join(s.value(x))
	if s.isSummary(x) {
		s.setValue(x, values)
		s.forgetGhosts(x)
		return
	}
	had := s.has[x]
	if s.assign(x, someOf(values)); had != present {
		s.has[x] = perhaps
	}
}

// splitIndices parts the states by each index of a node that has few values, so that updates are strong.
func (sp *space) splitIndices(states []*state, n *ir.Node) []*state {
	for _, index := range sp.smallIndices[n] {
		if sp.plan.relates() && len(states) < sp.plan.width {
			states = view{of: sp.sketch(index), kind: byValue}.split(states)
		}
	}
	return states
}
