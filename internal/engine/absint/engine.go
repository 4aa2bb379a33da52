package absint

import (
	"context"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
)

// plans are tried in turn. A finer one costs more and mostly proves more, but
// widening is fickle, so they also differ in what keeps states apart.
var plans = []plan{
	{patience: 2, width: 2, cells: 1},
	{patience: 1, pack: 10, width: 4, cells: 1},
	{patience: 1, pack: 12, width: 8, cells: 32, flags: true, small: 4},
	{patience: 32, width: 8, cells: 1024, flags: true, bands: true},
	{patience: 2, pack: 12, packAll: true, width: 8, cells: 64, history: 2, flags: true},
	{patience: 2, pack: 12, packAll: true, width: 16, cells: 256, flags: true, small: 16, residues: true},
	{patience: 4, pack: 16, packAll: true, width: 16, cells: 256, flags: true, bands: true, signs: true},
	{patience: 64, width: 16, cells: 16384, flags: true, small: 128, bands: true},
	{patience: 16, pack: 16, packAll: true, width: 32, cells: 1024, history: 4, flags: true, small: 16, residues: true, bands: true, signs: true},
}

// New returns an engine that refutes words of p. It finds no witnesses.
func New(p *ir.Program) engine.Engine { return &prover{program: p} }

// prover works through the plans: for each it finds invariants, and then tries the open words.
type prover struct {
	program *ir.Program
	hints   *hints
	known   []strided.Set // what the analyses so far agree on; see newSpace

	level   int
	solver  *solver     // for this level
	refuter *refuter    // from the last solver that finished
	tried   *kwords.Set // by that refuter
	allowed int64       // the work at which this level's solver or refuter is given up
}

// maxEffort keeps the count of work from overflowing.
const maxEffort = 16

func (p *prover) Work(ctx context.Context, ledger *coverage.Ledger, effort int) (more bool) {
	if p.hints == nil {
		p.hints = newHints(newLayout(p.program))
		p.begin(0)
	}
	for budget := int64(unitsPerMillisecond) << (2 * min(effort, maxEffort)); budget > 0 && ctx.Err() == nil; {
		switch {
		case p.solver != nil:
			budget -= p.solve(ctx, budget, ledger.Options().K)
		case p.level < len(plans):
			spent, open, finished := p.refute(ctx, ledger, min(budget, p.allowed-p.refuter.spent))
			if budget -= spent; finished && !open {
				return false
			}
			if finished || p.refuter.spent >= p.allowed {
				p.begin(p.level + 1)
			}
		default:
			_, _, finished := p.refute(ctx, ledger, budget)
			return !finished
		}
	}
	return true
}

// begin starts a level, if there is such a one.
func (p *prover) begin(level int) {
	if p.level, p.solver = level, nil; level < len(plans) {
		p.solver = newSolver(newSpace(p.hints, plans[level], p.known))
		p.allowed = p.allowance()
	}
}

// allowance is the work that this level may spend on invariants, and again on words.
func (p *prover) allowance() int64 {
	return int64(50*unitsPerMillisecond+2000*len(p.program.Nodes)) * plans[p.level].patience
}

func (p *prover) solve(ctx context.Context, budget int64, k int) (spent int64) {
	sp := p.solver.space
	start := sp.spent
	found := p.solver.solve(ctx, min(start+budget, p.allowed))
	spent = sp.spent - start
	switch {
	case found != nil:
		p.learn(found.valuesAtHeads())
	case sp.spent < p.allowed:
		return spent
	case p.refuter != nil:
		p.begin(p.level + 1)
		return spent
	default:
		found = trivialInvariants(sp)
	}
	p.solver, p.refuter, p.tried = nil, newRefuter(found), kwords.NewSet(k)
	p.allowed = sp.spent + p.allowance()
	return spent
}

func (p *prover) learn(values []strided.Set) {
	for x := range p.known {
		values[x] = values[x].Meet(p.known[x])
	}
	p.known = values
}

// refute tries the open words that it has not yet tried, until the budget is spent.
func (p *prover) refute(ctx context.Context, ledger *coverage.Ledger, budget int64) (spent int64, open, finished bool) {
	r := p.refuter
	start := r.spent
	for w := range ledger.Open() {
		if r.spent-start >= budget || ctx.Err() != nil {
			return r.spent - start, true, false
		}
		switch {
		case p.tried.Has(w):
			open = true
		case r.refutes(w):
			proved := r.spent
			ledger.Refute(w, r.explain(w))
			p.allowed += r.spent - proved // a level that is paying off goes on
		default:
			open = true
			p.tried.Add(w)
		}
	}
	return r.spent - start, open, true
}
