// Package smt settles words with an installed z3, run as one long-lived process.
//
// For proofs, the program is cut into blocks without loops, and each way from
// block to block becomes one Horn clause: a large-block encoding. A word adds
// one more: that from no state at the head of a block can the word start within
// it. z3's solution is an invariant, such as "got <= put" at a loop. For
// witnesses, the loops are unrolled a bounded number of times, and z3 is asked
// for inputs and events.
//
// The encoding is exact but for products and quotients of two variables (in Horn
// clauses), bitwise operators on two variables, huge numbers, and loops that emit
// no label in the middle of a word. Each of those may give more values than it
// really can, which costs proofs and witnesses but not their truth.
//
// The solver is not trusted. A model is evaluated, and a witness replayed. An
// invariant is tested on concrete states, and checked for being inductive by
// plain queries, among which are some whose answer is known. One wrong answer
// drops the solver. Work is counted in z3's resource units, so the same
// program gets the same answers from the same z3.
package smt

import (
	"context"
	"fmt"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
)

const (
	// firstEffort is the least that pays for starting z3. By then the other
	// engines have settled most programs.
	firstEffort = 3
	lastEffort  = 9
	// Past maxSlots, in nodes times variables, or maxTerms, z3 has no chance.
	maxSlots = 2 << 20
	maxTerms = 50_000
	// maxStored bounds our own memory, in terms and in slots of stores.
	maxStored = 1 << 20
	maxLayers = 256
	// minLimit is the least that a query is given, in resource units.
	minLimit = 30 * unitsPerMilli
	// maxQueue bounds the words that are taken up in one turn.
	maxQueue = 4096
)

// New returns an engine that runs the z3 at z3Path once it has something to ask.
// It is an [io.Closer], and must be closed.
func New(p *ir.Program, z3Path string) engine.Engine {
	return &z3Engine{program: p, solver: &solver{path: z3Path, grace: 2 * time.Second, slack: 10}, tried: map[string]*history{}}
}

type z3Engine struct {
	program *ir.Program
	solver  *solver
	tried   map[string]*history // by word

	prover    *prover
	unrolling *unrolling
	examined  bool
	finished  bool
	idleTurns int   // since it last settled a word
	allowance int64 // what the solver may have spent by the end of this turn
}

// history is what has been tried on a word.
type history struct {
	limit       int64 // that of the last attempt
	layers      int   // no witness starts within so many
	noProof     bool
	noWitnesses bool
}

// Close ends the solver's process.
func (e *z3Engine) Close() error {
	e.solver.close()
	return nil
}

func (e *z3Engine) Work(ctx context.Context, ledger *coverage.Ledger, effort int) (more bool) {
	if e.finished || effort < firstEffort || ctx.Err() != nil {
		return !e.finished
	}
	if ledger.Settled() {
		return false
	}
	e.solver.memory = ledger.Options().Memory
	if e.prover == nil && !e.encode() {
		e.finished = true
		return false
	}
	if !e.examined {
		e.examined = e.prover.examine(ctx)
		e.allowance = e.solver.spent
	}
	budget := int64(unitsPerMilli) << (2 * min(effort, lastEffort))
	if e.idleTurns >= 2 {
		budget /= 4 // what is left is most likely deep, and the others need the time
	}
	e.idleTurns++
	e.allowance = min(e.allowance, e.solver.spent) + budget
	more = !e.examined || e.takeTurn(ctx, ledger, budget)
	if e.solver.dropped != nil {
		ledger.Note(fmt.Sprintf("z3 %v, so it was asked no more; words that it might have decided are unknown", e.solver.dropped))
	}
	if e.finished = !more || e.solver.dropped != nil || effort >= lastEffort; e.finished {
		e.solver.close()
	}
	return !e.finished
}

// encode reports whether the program is small enough.
func (e *z3Engine) encode() bool {
	if len(e.program.Nodes)*(len(e.program.Vars)+32) > maxSlots {
		return false
	}
	order := newLayout(e.program)
	s, ok := newSystem(&encoder{terms: newTerms(), program: e.program, layout: order}, 16*maxSlots)
	if !ok || s.count > maxTerms {
		return false
	}
	e.prover = newProver(s, e.solver)
	e.unrolling = newUnrolling(&encoder{terms: newTerms(), program: e.program, layout: order})
	return true
}

// takeTurn goes over the open words with a small limit for each query, and again
// with larger ones while the budget lasts, so that no hard word starves the rest.
// It reports whether any word is left that is worth another try.
func (e *z3Engine) takeTurn(ctx context.Context, ledger *coverage.Ledger, budget int64) (more bool) {
	for limit := int64(minLimit); limit <= max(budget, minLimit); limit *= 4 {
		more = false
		for again := true; again; {
			var queue []kwords.Word
			for w := range ledger.Open() {
				h := e.historyOf(w)
				more = more || !h.noProof || !h.noWitnesses
				// One length at a time, since settling short words settles many longer ones.
				if h.limit < limit && (!h.noProof || !h.noWitnesses) {
					if len(queue) == maxQueue || len(queue) > 0 && len(w) > len(queue[0]) {
						break
					}
					queue = append(queue, w)
				}
			}
			for _, w := range queue {
				if e.solver.spent >= e.allowance || e.solver.dropped != nil || ctx.Err() != nil {
					return true
				}
				if !ledger.Feasible(w) && !ledger.Refuted(w) {
					if e.attempt(ctx, ledger, w, limit); ledger.Feasible(w) || ledger.Refuted(w) {
						e.idleTurns = 0
					}
				}
			}
			again = len(queue) > 0
		}
	}
	return more
}

func (e *z3Engine) historyOf(w kwords.Word) *history {
	key := fmt.Sprint(w)
	if e.tried[key] == nil {
		e.tried[key] = &history{}
	}
	return e.tried[key]
}

// attempt looks for a witness close by, then for a proof, then for a witness further off.
func (e *z3Engine) attempt(ctx context.Context, ledger *coverage.Ledger, w kwords.Word, limit int64) {
	h := e.historyOf(w)
	h.limit = limit
	if h.layers == 0 && e.deepen(ctx, ledger, w, h) && ledger.Feasible(w) {
		return
	}
	if h.noProof = h.noProof || e.prover.count > maxStored; !h.noProof {
		result, reason := e.prover.refute(ctx, w, limit)
		if result == refuted {
			ledger.Refute(w, reason)
			return
		}
		h.noProof = result == hopeless
	}
	for until := e.solver.spent + limit; e.solver.spent < until && e.deepen(ctx, ledger, w, h) && !ledger.Feasible(w); {
	}
}

// deepen looks for a witness in twice as many layers, and reports whether it got an answer.
func (e *z3Engine) deepen(ctx context.Context, ledger *coverage.Ledger, w kwords.Word, h *history) bool {
	u, want := e.unrolling, min(max(2, 2*h.layers), maxLayers)
	for len(u.layers) < want && !u.whole() && u.count < maxStored/2 && u.work < 16*maxStored && ctx.Err() == nil {
		u.addLayer()
	}
	layers := min(want, len(u.layers))
	if h.noWitnesses = h.noWitnesses || layers <= h.layers || u.count > maxStored; h.noWitnesses {
		return false
	}
	e.solver.spent += int64(20 * layers * len(w)) // for the encoding, which may need no query
	test, v := u.find(ctx, e.solver, w, layers, h.limit)
	switch v {
	case sat:
		// If the replay lacks the word, the encoding is too loose for it, and would be again.
		ledger.Witness(ctx, test)
		h.noWitnesses = true
	case unsat:
		h.layers = layers
	case unknown:
	}
	return v != unknown
}
