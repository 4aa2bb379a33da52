package coverage

import (
	"context"
	"math/big"
	"slices"

	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/lts"
)

// pathsBeyondTests is how many more paths than the tests take are looked for,
// so that a subject with few paths gets its exact total.
const pathsBeyondTests = 200

// isPath reports whether a class is one whole path under this counting.
func (c Counting) isPath(class lts.Class) bool {
	return class.End == lts.Terminated || c == Infinite && class.End == lts.Diverges
}

func (c Counting) paths(classes []lts.Class) int {
	count := 0
	for _, class := range classes {
		if c.isPath(class) {
			count++
		}
	}
	return count
}

// judgePaths returns All-paths and All-paths*. completeEdges tallies the edges
// by what terminated runs can reach.
func judgePaths(ctx context.Context, s Subject, r *Report, completeEdges Counts) []Criterion {
	// A path that is not known may be one that another run took.
	taken := slices.DeleteFunc(lts.Partition(r.ledger.opts.Counted(r.Runs)), func(c lts.Class) bool { return !c.Path.Known() })
	var found []lts.Class
	complete := false
	if finder, ok := s.(PathFinder); ok {
		r.analyse(ctx, func(ctx context.Context) {
			found, complete = finder.Paths(ctx, len(taken)+pathsBeyondTests, r.ledger.opts)
		})
	}
	known := union(taken, found)
	neverTerminates := completeEdges.Obligations() == 0 && completeEdges.Infeasible > 0

	var structural, feasible []Criterion
	for _, counting := range []Counting{Complete, Infinite} {
		covered := counting.paths(taken)
		all := Criterion{"all-paths", counting, Inadequate, covered, countPaths(r.Graph, counting)}
		if all.Total != nil && all.Total.Cmp(big.NewInt(int64(covered))) <= 0 {
			all.Verdict = Adequate
		}
		structural = append(structural, all)

		counts := Counts{Covered: covered, Missing: counting.paths(known) - covered}
		switch {
		case complete:
			counts.Missing = counting.paths(found) - covered
		case all.Verdict == Adequate, counting == Complete && neverTerminates:
		default:
			// An edge that only other terminated runs take is on a path that is missing.
			counts.Missing, counts.Unknown = max(counts.Missing, min(completeEdges.Missing, 1)), 1
		}
		feasible = append(feasible, feasibleCriterion("all-paths*", counting, counts))
	}
	return append(structural, feasible...)
}

// union adds to taken the classes of found that are surely others.
func union(taken, found []lts.Class) []lts.Class {
	var runs []lts.Run
	for i, class := range slices.Concat(taken, found) {
		if i < len(taken) || !class.Path.Cut {
			runs = append(runs, lts.Run{Path: class.Path, End: class.End})
		}
	}
	return lts.Partition(runs)
}

// countPaths counts the label sequences that the control flow allows without a
// fault: those that end and, if the counting is Infinite, those that do not.
// It returns nil for infinitely many.
func countPaths(g *lts.Graph, counting Counting) *big.Int {
	c := pathCounter{flow: newFlow(g), counting: counting, canEnd: canTerminate(g), counts: map[placeID]*big.Int{}, depths: map[placeID]int{}}
	c.diverges = cycles.SilentlyEndless(g)
	return c.count(placeAt(g.Units()[0].Start), 0, -1)
}

type pathCounter struct {
	flow     *flow
	counting Counting
	canEnd   []bool // by node
	diverges []bool // by node
	counts   map[placeID]*big.Int
	depths   map[placeID]int // of each place that has been entered
}

// count is a memoised depth-first search. It is given the depth of the last place on the way
// here that offered a choice: a cycle through that can be left after any number of turns.
func (c *pathCounter) count(at placeID, depth, lastChoice int) *big.Int {
	if total, done := c.counts[at]; done {
		return total
	}
	if entered, cycle := c.depths[at]; cycle {
		if lastChoice >= entered {
			return nil
		}
		return big.NewInt(1)
	}
	c.depths[at] = depth
	moves := slices.DeleteFunc(slices.Clone(c.flow.moves(at)), func(m move) bool {
		leadsToAnEnd := slices.ContainsFunc(c.flow.places[m.to].nodes, func(n lts.Node) bool { return c.canEnd[n] })
		return c.flow.graph.Info(m.label).Kind == lts.Fault || c.counting == Complete && !leadsToAnEnd
	})
	total, ways := new(big.Int), len(moves)
	if c.counting == Infinite && slices.ContainsFunc(c.flow.places[at].nodes, func(n lts.Node) bool { return c.diverges[n] }) {
		total.SetInt64(1)
		ways++
	}
	if ways > 1 {
		lastChoice = depth
	}
	for _, m := range moves {
		rest := big.NewInt(1)
		if m.label != lts.Epsilon {
			rest = c.count(m.to, depth+1, lastChoice)
		}
		if rest == nil {
			return nil
		}
		total.Add(total, rest)
	}
	c.counts[at] = total
	return total
}

// canTerminate marks the nodes from which Exit can be reached without a fault.
func canTerminate(g *lts.Graph) []bool {
	into := make([][]lts.Node, g.NumNodes())
	for e := range g.Edges() {
		if g.Info(e.Label).Kind != lts.Fault {
			into[e.To] = append(into[e.To], e.From)
		}
	}
	can := make([]bool, g.NumNodes())
	for todo := []lts.Node{lts.Exit}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; !can[n] {
			can[n], todo = true, append(todo, into[n]...)
		}
	}
	return can
}
