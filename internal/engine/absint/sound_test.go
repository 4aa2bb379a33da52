package absint

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/engine/absint/zone"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// programs returns While programs and forms with C's operators, with ranges and without.
func programs(seed uint64) []*ir.Program {
	source := randprog.Source(seed)
	return []*ir.Program{
		randprog.Lower(source), randprog.Lower(randprog.Unbounded(source)).Project(lts.Decisions),
		wrapping(randprog.Lower(source), arith.Bits(uint(2+seed%3), seed%2 == 0)),
		irtest.Program(2*seed, false), irtest.Program(2*seed+1, false),
		irtest.Program(2*seed, true), irtest.Program(2*seed+1, true),
		withArray(seed, 3), withArray(seed, 40), withArray(seed, 300),
	}
}

// wrapping makes the sums and differences of p wrap, as those of machine integers do.
func wrapping(p *ir.Program, r arith.Range) *ir.Program {
	var wrap func(e *ir.Expr) *ir.Expr
	wrap = func(e *ir.Expr) *ir.Expr {
		if e == nil {
			return nil
		}
		wrapped := *e
		wrapped.X, wrapped.Y = wrap(e.X), wrap(e.Y)
		if e.Op == ir.Add || e.Op == ir.Sub {
			return &ir.Expr{Op: ir.Wrap, X: &wrapped, Range: &r}
		}
		return &wrapped
	}
	for i := range p.Nodes {
		p.Nodes[i].Expr = wrap(p.Nodes[i].Expr)
	}
	return p
}

// holds reports whether s describes a state of the program, by evaluating each of its parts.
func (s *state) holds(c *ir.State) bool {
	values, known := make([]arith.Int, s.numSlots()), make([]bool, s.numSlots())
	for x, v := range s.variables {
		if s.has[x] != perhaps && c.Has[v] != (s.has[x] == present) {
			return false
		}
		values[x], known[x] = c.Values[v], c.Has[v]
	}
	for v, x := range s.summaryOf {
		if x != untracked && c.Has[v] && s.liveness.Has(c.At, ir.VarID(v)) && !s.value(x).Has(c.Values[v]) {
			return false
		}
	}
	for i, e := range s.ghosts {
		if e.X == nil { // a summary
			continue
		}
		v, failure := c.Eval(e)
		values[len(s.variables)+i], known[len(s.variables)+i] = v, failure.Cause == ir.OK
	}
	broken := false
	check := func(f linear.Expr, in func(arith.Int) bool) {
		sum := f.Const
		for _, t := range f.Terms {
			if sum = sum.Add(t.Coef.Mul(values[t.Var])); !known[t.Var] {
				return
			}
		}
		broken = broken || !in(sum)
	}
	forms := []linear.Expr{{}}
	for _, x := range s.pack {
		forms = append(forms, linear.Variable(x))
	}
	for i, x := range forms {
		for j, y := range forms {
			if b := s.zone.At(i, j); b != zone.Unbounded {
				check(x.Sub(y), func(gap arith.Int) bool { return gap.Cmp(arith.Of(int64(b))) <= 0 })
			}
		}
	}
	for x := range slot(s.numSlots()) {
		check(linear.Variable(x), s.value(x).Has)
	}
	for _, row := range s.equal {
		check(row, arith.Int.IsZero)
	}
	for _, sum := range s.sums {
		check(sum.of, sum.in.Has)
	}
	return !broken
}

// randomRun calls visit before each step of a short run, with the event that a read would take.
func randomRun(p *ir.Program, r *rand.Rand, visit func(*ir.State, arith.Int)) {
	inputs := make([]arith.Int, len(p.Inputs))
	for i, input := range p.Inputs {
		inputs[i] = input.Range.Wrap(irtest.Number(r, r.IntN(3) == 0))
	}
	s := p.Start(inputs)
	for steps := 0; steps < 60 && s.At != lts.Exit; steps++ {
		event := p.Nodes[s.At].Range.Wrap(irtest.Number(r, r.IntN(3) == 0))
		visit(s, event)
		if effect := p.Step(s, event); effect.Failure.Cause != ir.OK || effect.Value.Big().BitLen() > 1000 {
			return
		}
	}
}

// The engine reaches its finer plans only with much effort, so each is tried here by itself.
func TestEveryPlanHoldsEveryRun(t *testing.T) {
	solved := 0
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 2))
		for i, p := range programs(seed) {
			h := newHints(newLayout(p))
			first := newSolver(newSpace(h, plans[0], nil)).solve(t.Context(), 1<<40)
			if seed%2 == 0 {
				h = newHints(h.given(first.indexValues))
			}
			known := first.valuesAtHeads()
			level := (int(seed)+i)%(len(plans)+1) - 1
			if size := planAt(level).focus; size > 0 {
				vars := newDependences(h.layout).nearest(kwords.Word{lts.Label(r.IntN(p.Graph.NumLabels()))}, size/3)
				h = newHints((&localization{vars, newRefuter(first), first.valuesAt(func(lts.Node) bool { return true })}).layout())
			}
			inv := newSolver(newSpace(h, planAt(level), known)).solve(t.Context(), 50*unitsPerMillisecond)
			if inv == nil {
				continue
			}
			solved++
			for range 6 {
				randomRun(p, r, func(c *ir.State, _ arith.Int) {
					for _, s := range inv.before[c.At] {
						if s.holds(c) {
							return
						}
					}
					t.Fatalf("seed %d, plan %d: no state holds %v in\n%s", seed, level, c, p)
				})
			}
			refutesNoFeasibleWord(t, p, newRefuter(inv).refutes)
		}
	}
	require.Greater(t, solved, 5*int(*seeds))
}

func refutesNoFeasibleWord(t *testing.T, p *ir.Program, refutes func(kwords.Word) bool) {
	t.Helper()
	const k = 4
	words, _ := oracle.Words(p, k, 500)
	for length := 1; length <= k; length++ {
		for w := range words.Words(length) {
			if refutes(w) {
				t.Fatalf("%s is refuted in\n%s", p.Graph.Format(w), p)
			}
		}
	}
}

func TestProverAgreesWithTheOracle(t *testing.T) {
	refuted := 0
	for seed := range *seeds {
		for _, p := range programs(seed) {
			prover := NewProver(t.Context(), p, 4)
			refutesNoFeasibleWord(t, p, prover.refuter.refutes)
			for e := range p.Graph.Edges() {
				for _, next := range p.Graph.Out(e.To) {
					if e.Label == lts.Silent || next.Label == lts.Silent {
						continue
					}
					if reason, ok := prover.Refute(kwords.Word{e.Label, next.Label}); ok {
						require.Contains(t, reason, "line ")
						refuted++
					}
				}
			}
		}
	}
	require.Greater(t, refuted, 10*int(*seeds))
}
