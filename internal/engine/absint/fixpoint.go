package absint

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// solver finds invariants by chaotic iteration, with widening and then narrowing.
// It keeps states only at the heads of loops, and carries lists of them through the code between. First it ascends, widening
// the heads until nothing new arrives. They then hold every state that a run
// can have there, and so does whatever arrives from them: each descent takes
// that for the new heads. It can be stopped and taken up again at any node.
type solver struct {
	*space
	heads   map[lts.Node]*partition
	waiting worklist

	descents int                     // begun so far
	next     map[lts.Node]*partition // the heads that this descent is gathering
	found    *invariants             // being recorded, in the last descent
	exited   bool                    // some state has come to the exit
}

// invariants describe all that runs can do.
type invariants struct {
	*space
	before [][]*state      // by node: every state that a run can have there is in one
	taken  [][numWays]bool // by node: a run may leave it this way

	indexValues map[*ir.Expr]strided.Set
}

func newInvariants(sp *space) *invariants {
	return &invariants{sp, make([][]*state, len(sp.Nodes)), make([][numWays]bool, len(sp.Nodes)), nil}
}

// partition is the states at the head of a loop.
type partition struct {
	cells []*cell
	byKey map[string]*cell
}

type cell struct {
	state   *state
	growths int // by edges that lead back
	changed bool
}

const (
	joinsBeforeWidening = 2
	// After so many growths a cell ignores the thresholds, and after twice as
	// many it gives up all that it knows.
	maxGrowths    = 48
	coarseGrowths = 2 // the first of those, for a coarse plan
	descents      = 3
	// maxRecorded bounds the memory of the invariants, in the units of stateCost.
	maxRecorded = 1 << 23
)

func newSolver(sp *space) *solver {
	s := &solver{space: sp, heads: map[lts.Node]*partition{}, waiting: newWorklist(sp)}
	s.arrive(sp.Entry, false, []*state{sp.initial()})
	return s
}

// solve works until it has the invariants, ctx ends, or the work spent reaches limit.
func (s *solver) solve(ctx context.Context, limit int64) *invariants {
	for s.spent < limit && ctx.Err() == nil {
		if s.advance() {
			continue
		}
		if s.found != nil {
			s.found.indexValues, s.indexed = s.indexed, nil
			return s.found
		}
		s.descend()
	}
	return nil
}

// advance runs one node, if any is waiting.
func (s *solver) advance() bool {
	at, states, ok := s.waiting.take()
	if !ok {
		return false
	}
	if head := s.heads[at]; head != nil {
		states = head.changes()
	}
	if s.found != nil {
		limit := max(1, maxRecorded/(len(s.Order)*s.stateCost))
		s.found.before[at] = atMost(clones(states), limit)
	}
	for w, after := range s.step(at, states) {
		if e := (edge{at, way(w)}); len(after) > 0 && s.ruledOut[s.label(e)] == "" && s.local.allows(e) {
			if s.found != nil {
				s.found.taken[at][w] = true
			}
			s.arrive(s.target(e), s.Rank[s.target(e)] <= s.Rank[at], after)
		}
	}
	return true
}

func (s *solver) descend() {
	if s.descents++; s.next != nil {
		s.heads = s.next
	}
	if s.descents == descents || len(s.heads) == 0 || s.isStable() {
		s.found, s.indexed = newInvariants(s.space), map[*ir.Expr]strided.Set{}
	}
	s.next = map[lts.Node]*partition{}
	for at, head := range s.heads {
		for _, c := range head.cells {
			c.changed = true
		}
		s.waiting.add(at, nil)
	}
	s.arrive(s.Entry, false, []*state{s.initial()})
}

// isStable reports whether the ascent never widened, so that descents would gain nothing.
func (s *solver) isStable() bool {
	for _, head := range s.heads {
		if slices.ContainsFunc(head.cells, func(c *cell) bool { return c.growths > joinsBeforeWidening+s.plan.delay }) {
			return false
		}
	}
	return s.descents == 1
}

func (s *solver) arrive(at lts.Node, back bool, states []*state) {
	switch {
	case at == lts.Exit:
		s.exited = true
	case !s.LoopHead[at]:
		s.waiting.add(at, states)
	case s.found != nil:
	case s.descents > 0:
		s.absorb(s.next, at, false, states)
	case !s.absorb(s.heads, at, back, states):
	case back:
		s.waiting.addAfterLoop(at)
	default:
		s.waiting.add(at, nil)
	}
}

// absorb adds states to a head, and reports whether it grew.
func (s *solver) absorb(heads map[lts.Node]*partition, at lts.Node, widen bool, states []*state) (grew bool) {
	head := heads[at]
	if head == nil {
		head = &partition{byKey: map[string]*cell{}}
		heads[at] = head
	}
	for _, w := range s.views {
		if len(states) < 2*s.plan.cells {
			states = w.split(states)
		}
	}
	arrivals := map[*cell]*state{}
	for _, arrival := range states {
		if arrival.measureGaps(); arrival.empty {
			continue
		}
		key := arrival.partitionKey(true)
		if head.byKey[key] == nil && len(head.cells) >= s.plan.cells {
			key = "" // one cell takes all that there is no room for
		}
		switch c := head.byKey[key]; {
		case c == nil:
			c = &cell{state: arrival, changed: true}
			head.byKey[key], head.cells, grew = c, append(head.cells, c), true
		case arrival.within(c.state):
		case arrivals[c] == nil:
			arrivals[c] = arrival
		default:
			arrivals[c].join(arrival)
		}
	}
	for _, c := range head.cells {
		if arrival := arrivals[c]; arrival != nil {
			c.grow(arrival, widen)
		}
	}
	return grew || len(arrivals) > 0
}

func (c *cell) grow(arrival *state, widen bool) {
	delay, byThresholds := joinsBeforeWidening+arrival.plan.delay, maxGrowths
	if arrival.plan.coarse {
		byThresholds = coarseGrowths
	}
	c.changed = true
	if widen {
		c.growths++
	}
	switch {
	case !widen || c.growths <= delay:
		c.state.join(arrival)
	case c.growths <= delay+byThresholds:
		c.state.widen(arrival, func(x slot) []arith.Int { return arrival.thresholds[x] })
	case c.growths <= delay+2*maxGrowths:
		c.state.widen(arrival, arrival.flagThresholds)
	default:
		c.state = arrival.anything()
	}
}

// flagThresholds keeps the thresholds only of a flag, which soon has all its values.
func (h *hints) flagThresholds(x slot) []arith.Int {
	if _, isFlag := slices.BinarySearch(h.flags, x); isFlag {
		return h.thresholds[x]
	}
	return nil
}

// changes returns the states that have changed since it was last called.
func (p *partition) changes() (states []*state) {
	for _, c := range p.cells {
		if c.changed {
			c.changed = false
			if s := c.state.tightened(); !s.empty {
				states = append(states, s)
			}
		}
	}
	return states
}

// trivialInvariants returns the invariants that hold of any program.
func trivialInvariants(sp *space) *invariants {
	inv, anything := newInvariants(sp), []*state{sp.anything()}
	for _, at := range sp.Order {
		inv.before[at], inv.taken[at] = anything, [numWays]bool{true, true, true}
	}
	return inv
}

// valuesAtHeads returns, for each variable, the values that it has where it matters at the head of a loop.
func (inv *invariants) valuesAtHeads() []strided.Set {
	return inv.valuesAt(func(at lts.Node) bool { return inv.LoopHead[at] })[:len(inv.variables)]
}

// valuesAt returns the values of each variable and summary, where it matters at some nodes.
func (inv *invariants) valuesAt(chosen func(lts.Node) bool) []strided.Set {
	values := slices.Repeat([]strided.Set{strided.None}, len(inv.variables)+inv.numSummaries)
	for _, at := range inv.Order {
		for x := 0; x < len(values) && chosen(at); x++ {
			if inv.isSummary(slot(x)) || inv.liveness.Has(at, inv.variables[x]) {
				for _, s := range inv.before[at] {
					if held := s.held(slot(x)); !held.Within(values[x]) {
						values[x] = values[x].Join(held)
					}
				}
			}
		}
	}
	return values
}
