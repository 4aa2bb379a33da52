package absint

import (
	"cmp"
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// plans are tried in turn. A finer one costs more and mostly proves more, but
// widening is fickle, so they also differ in what keeps states apart.
var plans = []plan{
	{patience: 16, width: 2, cells: 1},
	{patience: 1, pack: 10, width: 4, cells: 1},
	{patience: 1, pack: 12, width: 8, cells: 32, flags: true, small: 4},
	{patience: 16, focus: 3, pack: 8, packAll: true, width: 4, cells: 32, flags: true, small: 8, bands: true},
	{patience: 32, width: 8, cells: 1024, flags: true, bands: true, delay: 30},
	{patience: 32, focus: 6, pack: 12, packAll: true, width: 4, cells: 8, flags: true},
	{patience: 2, pack: 12, packAll: true, width: 8, cells: 64, history: 2, flags: true},
	{patience: 2, pack: 12, packAll: true, width: 16, cells: 256, flags: true, small: 16, residues: true},
	{patience: 4, pack: 16, packAll: true, width: 16, cells: 256, flags: true, bands: true, signs: true},
	{patience: 64, focus: 14, width: 8, cells: 2048, flags: true, small: 16, bands: true, delay: 16},
	{patience: 64, width: 16, cells: 16384, flags: true, small: 128, bands: true, delay: 100},
	{patience: 64, focus: 6, pack: 10, packAll: true, width: 8, cells: 512, flags: true, small: 32, residues: true, bands: true, signs: true},
	{patience: 16, pack: 16, packAll: true, width: 32, cells: 1024, history: 4, flags: true, small: 16, residues: true, bands: true, signs: true},
}

// coarse comes before those, at level -1, for a program of at least minCoarse nodes times slots.
var coarse = plan{patience: 64, width: 1, cells: 1, coarse: true}

const minCoarse = 100_000

// coarseDiscount hurries it: it settles nothing until it ends, and then most of what is infeasible.
const coarseDiscount = 8

func planAt(level int) plan {
	if level < 0 {
		return coarse
	}
	return plans[level]
}

// maxFailures is how many foci in a row may be too much before the rest are taken to be.
const maxFailures = 3

// lastRelayout is the last plan whose findings on indices choose the elements to expand.
const lastRelayout = 2

// New returns an engine that refutes words of p. It finds no witnesses.
func New(p *ir.Program) engine.Engine { return &prover{program: p, reasons: map[lts.Label]string{}} }

// prover works through the plans: for each it finds invariants, and then tries the open words.
type prover struct {
	program *ir.Program
	ledger  *coverage.Ledger
	hints   *hints
	known   []strided.Set        // what the analyses so far agree on; see newSpace
	reasons map[lts.Label]string // of the labels that are known to be infeasible

	startup  *kwords.Set   // the words that come before program starts, or nil
	whole    *refuter      // from the last analysis of the whole program that finished
	anywhere []strided.Set // its values of each slot; nil until a focus needs them

	failures int // of foci in a row
	level    int
	foci     []*focus    // still to be analysed at this level; the first is under way
	left     int64       // the work that they may yet take between them
	solver   *solver     // for this level
	refuter  *refuter    // from the last solver that finished
	tried    *kwords.Set // by that refuter
	allowed  int64       // the work at which this level's solver or refuter is given up
}

// maxEffort keeps the count of work from overflowing.
const maxEffort = 16

func (p *prover) Work(ctx context.Context, ledger *coverage.Ledger, effort int) (more bool) {
	if p.ledger = ledger; p.hints == nil {
		p.program, p.startup = afterStartup(p.program, ledger.Options().K)
		p.hints = newHints(newLayout(p.program))
		if len(p.hints.Order)*p.hints.numSlots() >= minCoarse {
			p.level = -1
		}
		p.start()
	}
	for budget := int64(unitsPerMillisecond) << (2 * min(effort, maxEffort)); budget > 0 && ctx.Err() == nil; {
		discount := int64(1)
		if p.level < 0 {
			discount = coarseDiscount
		}
		switch {
		case p.solver != nil:
			budget -= p.solve(ctx, budget*discount) / discount
		case p.level < len(plans):
			spent, open, finished := p.refute(ctx, min(budget*discount, p.allowed-p.refuter.spent))
			if budget -= spent / discount; finished && !open && p.foci == nil {
				return false
			}
			if finished || p.refuter.spent >= p.allowed {
				p.advance(p.refuter.spent)
			}
		default:
			_, _, finished := p.refute(ctx, budget)
			return !finished
		}
	}
	return true
}

// advance goes on from an analysis that took so much work to the next focus or level.
func (p *prover) advance(spent int64) {
	if p.left -= spent; len(p.foci) > 0 && p.left > 0 && p.failures < maxFailures {
		p.foci = slices.DeleteFunc(p.foci[1:], func(f *focus) bool { return !slices.ContainsFunc(f.words, p.isOpen) })
	} else {
		p.foci = nil
	}
	for len(p.foci) == 0 {
		if p.level, p.foci = p.level+1, nil; p.level == len(plans) || planAt(p.level).focus == 0 {
			break
		}
		p.foci, p.left, p.failures = newDependences(p.hints.layout).foci(p.ledger.Open(), planAt(p.level).focus), p.allowance(), 0
	}
	p.start()
}

func (p *prover) isOpen(w kwords.Word) bool { return !p.ledger.Feasible(w) && !p.ledger.Refuted(w) }

// start begins the analysis of this level and focus, if there is such a one.
func (p *prover) start() {
	if p.solver = nil; p.level == len(plans) {
		return
	}
	var sp *space
	if p.allowed = p.allowance(); p.foci == nil {
		sp = newSpace(p.hints, planAt(p.level), p.known)
	} else {
		sp, p.allowed = p.localSpace(), p.allowed/min(int64(len(p.foci)), 16)
	}
	sp.afterStartup = p.startup != nil
	// What any engine has proved of single labels holds here too, so that proofs build on one another.
	sp.ruledOut = map[lts.Label]string{}
	for label := range lts.Label(p.program.Graph.NumLabels()) {
		if w := (kwords.Word{label}); p.ledger.Refuted(w) {
			sp.ruledOut[label] = cmp.Or(p.reasons[label], p.program.Graph.Format(w)+" is infeasible")
		}
	}
	p.solver = newSolver(sp)
}

func (p *prover) localSpace() *space {
	if p.anywhere == nil {
		p.anywhere = p.whole.valuesAt(func(lts.Node) bool { return true })
	}
	local := &localization{p.foci[0].vars, p.whole, p.anywhere}
	h := newHints(local.layout())
	var known []strided.Set
	for _, v := range h.variables {
		known = append(known, local.valuesOf(v))
	}
	sp := newSpace(h, planAt(p.level), known)
	sp.spend(20 * len(p.program.Nodes))
	return sp
}

// allowance is the work that this level may spend on invariants, and again on words.
func (p *prover) allowance() int64 {
	return int64(50*unitsPerMillisecond+2000*len(p.program.Nodes)) * planAt(p.level).patience
}

func (p *prover) solve(ctx context.Context, budget int64) (spent int64) {
	sp := p.solver.space
	start := sp.spent
	found := p.solver.solve(ctx, min(start+budget, p.allowed))
	spent = sp.spent - start
	switch {
	case found != nil:
		p.failures = 0
	case sp.spent < p.allowed:
		return spent
	case p.refuter != nil:
		p.failures++
		p.advance(sp.spent)
		return spent
	default:
		found = trivialInvariants(sp)
	}
	p.solver, p.refuter, p.tried = nil, newRefuter(found), kwords.NewSet(p.ledger.Options().K)
	if p.allowed = sp.spent + p.allowance(); p.foci == nil {
		p.whole, p.anywhere = p.refuter, nil
		p.learn(found)
	}
	return spent
}

func (p *prover) learn(found *invariants) {
	values := found.valuesAtHeads()
	for x := range min(len(p.known), len(values)) {
		values[x] = values[x].Meet(p.known[x])
	}
	if p.known = values; len(found.indexValues) > 0 && 0 <= p.level && p.level <= lastRelayout {
		p.hints = newHints(p.hints.given(found.indexValues))
		p.known = p.known[:p.hints.numStable]
	}
}

// refute tries the open words that it has not yet tried, until the budget is spent.
func (p *prover) refute(ctx context.Context, budget int64) (spent int64, open, finished bool) {
	r, words := p.refuter, p.ledger.Open()
	if p.foci != nil {
		words = slices.Values(p.foci[0].words)
	}
	start := r.spent
	for w := range words {
		if r.spent-start >= budget || ctx.Err() != nil {
			return r.spent - start, true, false
		}
		switch {
		case p.foci != nil && !p.isOpen(w):
		case p.tried.Has(w), p.startup != nil && p.startup.Has(w):
			open = true
		case r.refutes(w):
			proved, reason := r.spent, r.explain(w)
			if p.ledger.Refute(w, reason); len(w) == 1 {
				p.reasons[w[0]] = reason
			}
			// A level that is paying off goes on.
			p.allowed, p.left = p.allowed+r.spent-proved, p.left+r.spent-proved
			if p.foci != nil {
				p.left += proved / int64(len(p.foci[0].words))
			}
		default:
			open = true
			p.tried.Add(w)
		}
	}
	return r.spent - start, open, true
}
