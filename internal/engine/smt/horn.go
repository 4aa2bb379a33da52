package smt

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/kwords"
)

// lemma is a formula over a block's store that holds whenever a run comes to its head.
type lemma struct {
	block *block
	holds *term
}

// prover refutes words. It keeps the invariants that it has checked, since the
// one found for a word usually settles many more with a plain query each.
type prover struct {
	*system
	solver  *solver
	auditor *auditor
	lemmas  []lemma
	random  *rand.Rand
}

// attempt is what came of trying to refute a word.
type attempt uint8

const (
	undecided attempt = iota // more effort may help
	refuted
	hopeless // the encoding allows the word, or z3's invariant cannot be read
)

func newProver(s *system, z3 *solver) *prover {
	return &prover{system: s, solver: z3, auditor: newAuditor(s), random: rand.New(rand.NewPCG(1, 2))}
}

// refute tries to prove that no run has w, with limit units for each query.
func (p *prover) refute(ctx context.Context, w kwords.Word, limit int64) (result attempt, reason string) {
	goals := p.goals(w)
	used, v := p.exclude(ctx, goals, limit)
	if v == sat {
		found, solved := p.solveHorn(ctx, goals, limit)
		if solved == unsat {
			return hopeless, ""
		}
		if solved == sat && p.adopt(ctx, found, limit) {
			if used, v = p.exclude(ctx, goals, limit); v == sat {
				p.solver.drop(errLie) // the invariant was said to exclude the goals
			}
		}
	}
	if v != unsat {
		return undecided, ""
	}
	if p.auditor.shows(w, p.lemmas) {
		p.solver.drop(errLie)
		return undecided, ""
	}
	return refuted, p.explain(goals, used)
}

func (p *prover) invariant(b *block, lemmas []lemma) *term {
	all := p.yes
	for _, l := range lemmas {
		if l.block == b {
			all = p.and(all, l.holds)
		}
	}
	return all
}

// reach says that some goal is met in a state that the lemmas allow.
func (p *prover) reach(goals []goal, lemmas []lemma) *term {
	some := p.no
	for _, g := range goals {
		some = p.or(some, p.and(p.invariant(g.block, lemmas), g.holds))
	}
	return some
}

// exclude asks whether the lemmas allow a goal. With unsat come those that it takes.
func (p *prover) exclude(ctx context.Context, goals []goal, limit int64) ([]lemma, verdict) {
	var optional []lemma
	var switches []*term
	for _, l := range p.lemmas {
		on := p.boolean()
		optional, switches = append(optional, lemma{l.block, p.or(p.not(on), l.holds)}), append(switches, on)
	}
	formula := p.reach(goals, optional)
	roots, command := append([]*term{formula}, switches...), "(check-sat-assuming ("+names(switches)+"))"
	how, sc := linear, p.scope(linear, roots...)
	v := p.solver.check(ctx, sc.assertion(formula), command, limit)
	if v == sat && sc.nonlinear && p.solver.check(ctx, p.scope(exact, roots...).assertion(formula), command, min(limit, maxNonlinear)) == unsat {
		how, v = exact, unsat
	}
	if v != unsat {
		return nil, v
	}
	core, ok := p.solver.ask(ctx, "(get-unsat-core)")
	var used []lemma
	for i, l := range p.lemmas {
		if slices.ContainsFunc(core, func(e sexpr) bool { return e.atom == switches[i].name() }) {
			used = append(used, l)
		}
	}
	if !ok || !p.confirm(ctx, p.reach(goals, used), how, limit) {
		return nil, unknown
	}
	return used, unsat
}

// maxNonlinear limits a nonlinear query, in which z3's units take far longer.
const maxNonlinear = 100_000

func relation(b *block) string { return fmt.Sprintf("at%d", b.head) }

// solveHorn asks for an invariant that excludes the goals. It returns sat with
// one, and unsat if there is none to be had.
func (p *prover) solveHorn(ctx context.Context, goals []goal, limit int64) ([]lemma, verdict) {
	params := p.parameters(goals)
	if v := p.solver.check(ctx, p.hornClauses(goals, params), "(check-sat-using horn)", limit); v != sat {
		return nil, v
	}
	definitions, ok := p.solver.ask(ctx, "(get-model)")
	if !ok {
		return nil, unknown
	}
	var found []lemma
	for _, b := range p.blocks {
		if _, needed := params[b]; !needed {
			continue
		}
		i := slices.IndexFunc(definitions, func(d sexpr) bool { return d.is("define-fun", 5) && d.list[1].atom == relation(b) })
		if i < 0 || len(definitions[i].list[2].list) != len(params[b]) {
			return nil, unsat
		}
		bound := map[string]*term{}
		for j, param := range definitions[i].list[2].list {
			if len(param.list) > 0 {
				bound[param.list[0].atom] = params[b][j]
			}
		}
		invariant := p.read(definitions[i].list[4], bound)
		if invariant == nil || !invariant.isBool {
			return nil, unsat
		}
		for _, part := range invariant.conjuncts() {
			if l := (lemma{b, part}); part != p.yes && !slices.Contains(p.lemmas, l) && !slices.Contains(found, l) {
				found = append(found, l)
			}
		}
	}
	return found, sat
}

func (p *prover) hornClauses(goals []goal, params map[*block][]*term) string {
	var out strings.Builder
	clause := func(from *block, condition *term, head string, args []*term) {
		body := ""
		if from != nil {
			condition, body = p.and(p.invariant(from, p.lemmas), condition), call(relation(from), params[from])
		}
		sc := p.scope(linear, slices.Concat([]*term{condition}, params[from], args)...)
		sc.clause(&out, body+" "+condition.name(), call(head, args))
	}
	blocks := slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { _, needed := params[b]; return !needed })
	for _, b := range blocks {
		sorts := make([]string, len(params[b]))
		for i, t := range params[b] {
			sorts[i] = t.sort()
		}
		fmt.Fprintf(&out, "(declare-fun %s (%s) Bool)\n", relation(b), strings.Join(sorts, " "))
	}
	for _, b := range blocks {
		for _, j := range b.jumps {
			args := make([]*term, len(params[b]))
			for i, t := range params[b] {
				args[i] = j.store[p.slots[t].slot]
			}
			clause(j.from, j.holds, relation(b), args)
		}
	}
	for _, g := range goals {
		clause(g.block, g.holds, "false", nil)
	}
	return out.String()
}

// adopt keeps new lemmas once they have been seen to hold at the start and to be
// kept by every jump: first on real states, and then by the solver on all.
func (p *prover) adopt(ctx context.Context, found []lemma, limit int64) bool {
	all := slices.Concat(p.lemmas, found)
	if !p.auditor.admits(all) {
		p.solver.drop(errLie)
		return false
	}
	if !p.confirm(ctx, p.broken(found, all), linear, limit) {
		return false
	}
	p.lemmas = all
	return true
}

// broken says that some jump leads from a state that the assumed lemmas allow
// to one that the claimed ones do not.
func (p *prover) broken(claimed, assumed []lemma) *term {
	some := p.no
	for _, b := range p.blocks {
		for _, j := range b.jumps {
			kept := p.after(j, b, p.invariant(b, claimed))
			some = p.or(some, p.and(p.and(p.invariant(j.from, assumed), j.holds), p.not(kept)))
		}
	}
	return some
}

// confirm reports whether a formula that the solver has called unsatisfiable
// stands up to being asked again. It is put in several disguises, in random
// order: "it holds, or else this puzzle has a solution". We know which puzzles
// have one. A solver that does not really decide the formula must guess.
func (p *prover) confirm(ctx context.Context, formula *term, how precision, limit int64) bool {
	if formula == p.no {
		return true
	}
	solvable := []bool{true, false, p.random.IntN(2) == 0}
	p.random.Shuffle(len(solvable), func(i, j int) { solvable[i], solvable[j] = solvable[j], solvable[i] })
	return !slices.ContainsFunc(solvable, func(want bool) bool { return !p.quiz(ctx, formula, want, how, 4*limit) })
}

// examine puts enough puzzles to a new solver to catch one that guesses.
func (p *prover) examine(ctx context.Context) bool {
	for range 20 {
		if !p.quiz(ctx, p.no, p.random.IntN(2) == 0, linear, 100*unitsPerMilli) {
			return false
		}
	}
	return true
}

// quiz asks about an unsatisfiable formula or a puzzle, and reports whether the
// answer was right. A wrong one drops the solver.
func (p *prover) quiz(ctx context.Context, formula *term, solvable bool, how precision, limit int64) bool {
	// lo < factor*x < lo + factor, which holds of some x unless factor divides lo.
	factor := 2 + p.random.Int64N(50)
	lo := factor * p.random.Int64N(1000)
	if solvable {
		lo += 1 + p.random.Int64N(factor-1)
	}
	multiple := p.arith(opMul, p.integer(arith.Range{}), p.small(factor))
	puzzle := p.and(p.lt(p.small(lo), multiple), p.lt(multiple, p.small(lo+factor)))
	v, _ := p.solver.satisfy(ctx, p.terms, p.or(formula, puzzle), how, limit)
	if v != unknown && solvable != (v == sat) {
		p.solver.drop(errLie)
	}
	return v != unknown && p.solver.dropped == nil
}
