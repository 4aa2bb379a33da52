package rank

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/lts"
)

// cfg is a Flow with its dominators, and what has been worked out from them so far.
type cfg struct {
	*Flow
	order []int   // by step: its place in reverse postorder, or -1 if nothing leads to it
	into  [][]int // by step: its predecessors
	// A step dominates those whose enter is within its own enter and leave.
	enter, leave []int
	arcs         map[lts.Label][]arc

	segments map[[2]lts.Label]*segment
	branches map[arc]*branch
}

// arc is an edge with its source.
type arc struct {
	from int
	Edge
}

func newCFG(f *Flow) *cfg {
	g := &cfg{
		Flow: f, order: slices.Repeat([]int{-1}, len(f.Steps)), into: make([][]int, len(f.Steps)),
		arcs: map[lts.Label][]arc{}, segments: map[[2]lts.Label]*segment{}, branches: map[arc]*branch{},
	}
	var steps []int
	var visit func(at int)
	visit = func(at int) {
		g.order[at] = 0
		for _, e := range slices.Backward(f.Steps[at].Out) {
			if g.into[e.To] = append(g.into[e.To], at); g.order[e.To] < 0 {
				visit(e.To)
			}
		}
		steps = append(steps, at)
	}
	visit(0)
	slices.Reverse(steps)
	for i, at := range steps {
		g.order[at] = i
		for _, e := range f.Steps[at].Out {
			if e.Label != lts.Silent {
				g.arcs[e.Label] = append(g.arcs[e.Label], arc{at, e})
			}
		}
	}
	g.findDominators(steps)
	return g
}

// findDominators is the iterative algorithm of Cooper, Harvey and Kennedy. It
// then numbers the tree, so that a query takes constant time.
func (g *cfg) findDominators(steps []int) {
	parent := slices.Repeat([]int{-1}, len(g.Steps))
	parent[0] = 0
	for changed := true; changed; {
		changed = false
		for _, at := range steps[1:] {
			common := -1
			for _, from := range g.into[at] {
				if parent[from] < 0 {
					continue
				}
				for common >= 0 && from != common {
					if g.order[from] > g.order[common] {
						from = parent[from]
					} else {
						common = parent[common]
					}
				}
				common = from
			}
			changed, parent[at] = changed || parent[at] != common, common
		}
	}
	size := make([]int, len(g.Steps))
	for _, at := range slices.Backward(steps[1:]) {
		size[parent[at]] += size[at] + 1
	}
	g.enter, g.leave = make([]int, len(g.Steps)), make([]int, len(g.Steps))
	for _, at := range steps[1:] {
		g.enter[at] = g.leave[parent[at]] + 1
		g.leave[at] = g.enter[at]
		g.leave[parent[at]] += size[at] + 1
	}
}

// dominates reports whether every way to step b passes step a.
func (g *cfg) dominates(a, b int) bool { return g.enter[a] <= g.enter[b] && g.enter[b] <= g.leave[a] }

// goesBack reports whether an edge closes a loop.
func (g *cfg) goesBack(from, to int) bool { return g.order[to] <= g.order[from] }

func (g *cfg) isLoopHead(at int) bool {
	return slices.ContainsFunc(g.into[at], func(from int) bool { return g.goesBack(from, at) })
}

// leavesLoop reports whether an edge is the way out from the head of a loop.
func (g *cfg) leavesLoop(a arc) bool { return g.isLoopHead(a.from) && !g.staysIn(a.from, a.To) }

// ahead lists up to limit steps that follow start, itself included, by edges
// that follow accepts. They come in reverse postorder.
func (g *cfg) ahead(start, limit int, follow func(arc) bool) []int {
	steps, seen := []int{start}, map[int]bool{start: true}
	for i := 0; i < len(steps); i++ {
		for _, e := range g.Steps[steps[i]].Out {
			if len(steps) < limit && !seen[e.To] && follow(arc{steps[i], e}) {
				steps, seen[e.To] = append(steps, e.To), true
			}
		}
	}
	slices.SortFunc(steps, func(a, b int) int { return cmp.Compare(g.order[a], g.order[b]) })
	return steps
}

// segment is what runs between two consecutive labels of a word.
type segment struct {
	first, last arc
	steps       []int // after first's and before last's, in the order in which they can run
	forks       bool  // so not every one of them need run
	loop        int   // the head of the loop that it goes round, or -1
	reenters    bool
}

// maxSegment bounds the search for a segment, in steps.
const maxSegment = 2000

// segment returns the steps between two labels, or nil if it finds no way.
func (g *cfg) segment(a, b lts.Label) *segment {
	key := [2]lts.Label{a, b}
	s, known := g.segments[key]
	if known {
		return s
	}
	// A word of events skips the labels of every other decision.
	for _, skipsLabels := range []bool{false, true} {
		for _, first := range g.arcs[a] {
			if s = g.between(first, b, skipsLabels); s != nil {
				g.segments[key] = s
				return s
			}
		}
	}
	g.segments[key] = nil
	return nil
}

// between searches depth first, and keeps the steps from which it came to b.
func (g *cfg) between(first arc, b lts.Label, skipsLabels bool) *segment {
	s := &segment{first: first, loop: -1}
	leads := map[int]bool{}
	var visit func(from, at int) bool
	visit = func(from, at int) bool {
		if _, seen := leads[at]; !seen && len(leads) < maxSegment {
			leads[at] = false
			out := g.Steps[at].Out
			if i := slices.IndexFunc(out, func(e Edge) bool { return e.Label == b }); i >= 0 {
				s.last, leads[at] = arc{at, out[i]}, true
			} else {
				for _, e := range slices.Backward(out) {
					if (skipsLabels || e.Label == lts.Silent) && visit(at, e.To) {
						s.forks, leads[at] = s.forks || leads[at], true
					}
				}
				if leads[at] {
					s.steps, s.reenters = append(s.steps, at), s.reenters || g.Steps[at].Role == Reenters
				}
			}
		}
		if leads[at] && g.goesBack(from, at) {
			s.loop = at
		}
		return leads[at]
	}
	if !visit(first.from, first.To) {
		return nil
	}
	slices.Reverse(s.steps)
	return s
}

// staysIn reports whether a step can lead to the head of a loop without leaving the loop.
func (g *cfg) staysIn(head, at int) bool {
	inside := func(e arc) bool { return g.dominates(head, e.To) }
	return g.dominates(head, at) && slices.Contains(g.ahead(at, maxSegment, inside), head)
}
