package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
)

// A slot is a number that states follow: a variable, or a ghost. A ghost is the
// present value of an expression that is not linear, such as x % 3. It lets
// two tests of that expression agree, and is forgotten when an operand changes.
type slot = linear.Var

const untracked slot = -1

// Every step copies a state, so these bound the cost of a step.
const (
	maxSlots  = 1024
	maxGhosts = 48
)

// layout is what all analyses of one program share.
type layout struct {
	*ir.Program
	*analysis.CFG
	liveness analysis.Liveness
	matters  []bool // by node; the others are not evaluated, so nothing is ever known of a variable that is not relevant

	slotOf    []slot // by variable
	alwaysSet []bool // by variable: it has a value from the start
	fixed     []bool // by variable: it never changes, and needs no slot

	variables  []ir.VarID // by slot; the summaries and then the ghosts come after these
	ghosts     []*ir.Expr
	ghostOf    map[*ir.Expr]slot
	gaps       []gap
	dependents [][]slot // by slot of a variable or summary: the ghosts that read it

	dying [][2][]slot
	local *localization // nil if the whole program is analysed

	accesses     []access
	arrays       map[extent]*array
	summaryOf    []slot // by variable
	numSummaries int
	numStable    int                      // the first variables, whose slots do not depend on indexValues
	storedGhost  map[*ir.Node]slot        // by Store: the ghost that reads the same element
	smallIndices map[*ir.Node][]*ir.Expr  // those that have few values
	indexValues  map[*ir.Expr]strided.Set // from an earlier analysis, if there was one
}

func newLayout(p *ir.Program) *layout {
	l := &layout{Program: p, CFG: analysis.NewCFG(p), liveness: analysis.Live(p)}
	return l.given(nil)
}

// given returns the layout that expands the elements which the indices are known to choose.
func (l *layout) given(indexValues map[*ir.Expr]strided.Set) *layout {
	return (&layout{Program: l.Program, CFG: l.CFG, liveness: l.liveness, indexValues: indexValues}).place()
}

func (l *layout) place() *layout {
	p := l.Program
	l.dying, l.smallIndices = make([][2][]slot, len(p.Nodes)), map[*ir.Node][]*ir.Expr{}
	l.matters = make([]bool, len(p.Nodes))
	for _, at := range l.Order {
		n := &p.Nodes[at]
		if l.matters[at] = l.liveness.InSlice(n) && l.local.touches(n); l.matters[at] {
			accesses(n, func(a access) {
				if l.accesses = append(l.accesses, a); len(l.chosen(a, maxCasesOfIndex)) > 1 {
					l.smallIndices[n] = append(l.smallIndices[n], a.index)
				}
			})
		}
	}
	l.placeVariables()
	l.placeSummaries()
	l.placeGhosts()
	l.findGaps()
	return l
}

func (l *layout) numSlots() int { return len(l.variables) + len(l.ghosts) }

func (l *layout) isGhost(x slot) bool { return int(x) >= len(l.variables) }

// written counts the variables, from n.Var on, that a node may change.
func written(n *ir.Node) ir.VarID {
	if !n.Action.Writes() {
		return 0
	}
	return ir.VarID(max(n.Len, 1))
}

// expressions yields the expressions that matter, each with its node.
func (l *layout) expressions(yield func(*ir.Node, *ir.Expr) bool) {
	for _, at := range l.Order {
		n := &l.Nodes[at]
		for _, e := range [...]*ir.Expr{n.Index, n.Expr} {
			if e != nil && l.matters[at] && !yield(n, e) {
				return
			}
		}
	}
}

func (l *layout) placeVariables() {
	l.slotOf = slices.Repeat([]slot{untracked}, len(l.Vars))
	l.alwaysSet, l.fixed = make([]bool, len(l.Vars)), make([]bool, len(l.Vars))
	changes := make([]bool, len(l.Vars))
	for v := range l.Vars {
		l.alwaysSet[v], changes[v] = l.Vars[v].Preset, !l.Vars[v].Preset
	}
	for _, input := range l.Inputs {
		l.alwaysSet[input.Var], changes[input.Var] = true, true
	}
	stored := map[extent]bool{}
	for _, at := range l.Order {
		switch n := &l.Nodes[at]; {
		case n.Action == ir.Store && !stored[extent{n.Var, n.Len}]:
			stored[extent{n.Var, n.Len}] = true
			for i := range ir.VarID(n.Len) {
				changes[n.Var+i] = true
			}
		case n.Action == ir.Assign, n.Action == ir.Read:
			changes[n.Var] = true
		}
	}
	for v := range changes {
		l.fixed[v] = !changes[v]
	}
	track := func(v ir.VarID) {
		if l.slotOf[v] == untracked && changes[v] && len(l.variables) < maxSlots && l.local.has(v) {
			l.slotOf[v] = slot(len(l.variables))
			l.variables = append(l.variables, v)
		}
	}
	for _, e := range l.expressions {
		for part := range e.All() {
			if part.Op == ir.Load {
				track(part.Var)
			}
		}
	}
	for _, a := range l.accesses {
		for i := ir.VarID(0); a.length <= maxExpanded && i < ir.VarID(a.length); i++ {
			track(a.first + i)
		}
	}
	l.numStable = len(l.variables)
	for _, a := range l.accesses {
		for _, v := range l.chosen(a, maxExpanded) {
			track(v)
		}
	}
}

// shape is the same for two expressions only if they compute the same.
type shape struct {
	op       ir.Op
	v        ir.VarID
	length   int32
	x, y, z  int
	constant string
}

// placeGhosts gives a slot to each distinct expression that is not linear.
func (l *layout) placeGhosts() {
	l.ghostOf, l.dependents = map[*ir.Expr]slot{}, make([][]slot, l.numSlots())
	ids, slots := map[shape]int{}, map[int]slot{}
	var identify func(e *ir.Expr) int
	identify = func(e *ir.Expr) int {
		if e == nil {
			return 0
		}
		s := shape{op: e.Op, v: e.Var, length: e.Len, x: identify(e.X), y: identify(e.Y), z: identify(e.Z)}
		if e.Op == ir.Const || e.Op == ir.Float {
			s.constant = e.Value.String()
		} else if e.Range != nil {
			s.constant = e.Range.String()
		}
		if ids[s] == 0 {
			ids[s] = len(ids) + 1
			if ghost, ok := l.addGhost(e); ok {
				slots[ids[s]] = ghost
			}
		}
		if ghost, ok := slots[ids[s]]; ok {
			l.ghostOf[e] = ghost
		}
		return ids[s]
	}
	for _, e := range l.expressions {
		for part := range e.All() {
			if needsGhost(part) {
				identify(e)
				break
			}
		}
	}
	l.storedGhost = map[*ir.Node]slot{}
	for _, at := range l.Order {
		if n := &l.Nodes[at]; l.matters[at] && n.Action == ir.Store && !(extent{n.Var, n.Len}).readBy(n.Index) {
			if ghost, ok := slots[ids[shape{op: ir.Elem, v: n.Var, length: n.Len, x: identify(n.Index)}]]; ok {
				l.storedGhost[n] = ghost
			}
		}
	}
}

func needsGhost(e *ir.Expr) bool {
	//exhaustive:ignore // Going without a ghost only loses precision.
	switch e.Op {
	case ir.Mul:
		return e.X.Op != ir.Const && e.Y.Op != ir.Const
	case ir.Elem, ir.Div, ir.Rem, ir.BitAnd, ir.BitOr, ir.BitXor, ir.Shl, ir.Shr, ir.Wrap:
		return true
	default:
		return false
	}
}

func (l *layout) addGhost(e *ir.Expr) (slot, bool) {
	if !needsGhost(e) || len(l.ghosts) == l.numSummaries+maxGhosts {
		return untracked, false
	}
	var operands []slot
	for v := range e.Vars() {
		if x := l.holder(v); x != untracked && l.local.has(v) {
			operands = append(operands, x)
		} else if !l.fixed[v] {
			return untracked, false // its changes would go unseen
		}
	}
	ghost := slot(l.numSlots())
	l.ghosts = append(l.ghosts, e)
	slices.Sort(operands)
	for _, x := range slices.Compact(operands) {
		l.dependents[x] = append(l.dependents[x], ghost)
	}
	return ghost, true
}

// dyingOn lists the slots that stop mattering as a node goes this way.
func (l *layout) dyingOn(e edge) []slot {
	cached := &l.dying[e.from][e.way]
	if *cached == nil {
		*cached = []slot{}
		n, to := &l.Nodes[e.from], l.target(e)
		for x, v := range l.variables {
			changed := n.Var <= v && v < n.Var+written(n)
			if !l.liveness.Has(to, v) && (changed || l.liveness.Has(e.from, v)) {
				*cached = append(*cached, slot(x))
			}
		}
	}
	return *cached
}
