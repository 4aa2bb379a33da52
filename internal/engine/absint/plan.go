package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// plan says how fine an analysis is.
type plan struct {
	pack     int   // how many slots the zone and the equalities may relate
	packAll  bool  // also those that show no sign of being related
	width    int   // states at one node, beyond which those that have one key are joined
	cells    int   // states at one node with different keys
	history  int   // recent decisions that keep states apart
	flags    bool  // the values of flags keep states apart
	small    int   // and so do those of variables known to have no more than this many
	residues bool  // and the remainders that the program takes
	bands    bool  // and the outcomes of its comparisons of a variable with a constant
	signs    bool  // and those of its other comparisons
	focus    int   // if not 0, there is one analysis for each [focus] of about so many variables
	delay    int   // further times that a state is joined before it is widened
	coarse   bool  // it keeps no sums, and soon ignores the thresholds
	patience int64 // how many times the least allowance of work it gets
}

// relates reports whether the plan follows more than the values of single variables.
func (p plan) relates() bool { return p.pack > 0 }

// space is a program as one plan sees it.
type space struct {
	*hints
	plan    plan
	pack    []slot
	inPack  []int         // by slot: its variable in the zone, or 0
	watched []linear.Expr // sums that states try to bound
	views   []view
	sure    []bool // by slot, once reasons need it: the variable has a value wherever it matters

	// ruledOut holds, with their reasons, the labels that are known to be infeasible.
	ruledOut map[lts.Label]string
	// afterStartup says that the program is what [afterStartup] left.
	afterStartup bool
	// indexed, unless it is nil, collects the values of each index.
	indexed map[*ir.Expr]strided.Set

	stateCost, zoneCost int
	spent               int64 // in units of work
	joinDepth           int   // how many conditions that are used as numbers are being evaluated
	mayFail             bool  // the step under way may fail
}

// newSpace lays out states for a plan. Known, if not nil, holds the values that
// each variable was found to have at the heads of loops.
func newSpace(h *hints, p plan, known []strided.Set) *space {
	sp := &space{hints: h, plan: p, inPack: make([]int, h.numSlots())}
	size := h.numRelated
	if p.packAll {
		size = len(h.ranked)
	}
	if size = min(size, p.pack); size > 1 {
		sp.pack = slices.Sorted(slices.Values(h.ranked[:size]))
		sp.watched = h.sums
	}
	for i, x := range sp.pack {
		sp.inPack[x] = i + 1
	}
	sp.zoneCost = 1 + len(sp.pack)*len(sp.pack)/8
	sp.stateCost = 16 + h.numSlots()/3 + sp.zoneCost
	sp.chooseViews(known)
	return sp
}

func (sp *space) chooseViews(known []strided.Set) {
	for x := range slot(len(sp.variables)) {
		chosen := sp.plan.flags && slices.Contains(sp.flags, x)
		if int(x) < len(known) && sp.plan.small > 0 && !chosen {
			_, chosen = known[x].Members(sp.plan.small)
		}
		if chosen {
			sp.views = append(sp.views, view{of: linear.Variable(x), kind: byValue})
		} else if sp.plan.bands && len(sp.cuts[x]) > 0 {
			sp.views = append(sp.views, view{of: linear.Variable(x), kind: byBand, cuts: sp.cuts[x]})
		}
	}
	if sp.plan.residues {
		sp.views = append(sp.views, sp.residues...)
	}
	if sp.plan.signs {
		for _, f := range sp.compared {
			sp.views = append(sp.views, view{of: f, kind: bySign})
		}
	}
}

// unitsPerMillisecond is roughly how much counted work takes that long.
const unitsPerMillisecond = 20_000

func (sp *space) spend(units int) { sp.spent += int64(units) }

// packs reports whether every variable of f is in the pack.
func (sp *space) packs(f linear.Expr) bool {
	return !slices.ContainsFunc(f.Terms, func(t linear.Term) bool { return sp.inPack[t.Var] == 0 })
}
