// Package search_test measures the search of states by itself, with no other engine.
package search_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// dials has side^3 states at its read, and a branch that only a search of them all rules out.
func dials(side int) *ir.Program {
	return randprog.Lower(fmt.Sprintf(`a := 0; b := 0; c := 0;
while (true) {
	read dial in 0..2;
	if (dial == 0) a := (a + 1) %% %[1]d else if (dial == 1) b := (b + 1) %% %[1]d else c := (c + 1) %% %[1]d;
	if (a + b + c == 3 * %[1]d) print 1;
}`, side))
}

// BenchmarkStates exhausts millions of states at k=3 on one core and on two, beside the plain search
// of the oracle on fewer. B/state is all that was allocated, garbage included.
func BenchmarkStates(b *testing.B) {
	measure := func(name string, side, cores int, exhaust func(*testing.B, *ir.Program)) {
		b.Run(name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			var before, after runtime.MemStats
			p := dials(side)
			runtime.ReadMemStats(&before)
			for b.Loop() {
				exhaust(b, p)
			}
			runtime.ReadMemStats(&after)
			states := float64(b.N * side * side * side)
			b.ReportMetric(states/b.Elapsed().Seconds(), "states/s")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/states, "B/state")
		})
	}
	for _, side := range []int{100, 200} {
		for cores := 1; cores <= 2; cores++ {
			measure(fmt.Sprintf("states=%d/cores=%d", side*side*side, cores), side, cores, func(b *testing.B, p *ir.Program) { decide(b, p, 3) })
		}
	}
	measure("oracle", 16, 1, func(b *testing.B, p *ir.Program) {
		_, complete := oracle.Words(p, 1, 1<<30)
		require.True(b, complete)
	})
}

func decide(b *testing.B, p *ir.Program, k int) {
	s := subject{p, vm.Compile(p)}
	ledger, err := coverage.NewLedger(s, coverage.Options{K: k})
	require.NoError(b, err)
	s.Decide(b.Context(), ledger)
	require.True(b, ledger.Settled())
}

type subject struct {
	program *ir.Program
	machine *vm.Machine
}

func (s subject) Describe() coverage.Description { return coverage.Description{} }
func (s subject) Graph() *lts.Graph              { return s.program.Graph }
func (s subject) Check(lts.Test) error           { return nil }

func (s subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return s.machine.Run(ctx, test, opts, nil)
}

func (s subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	engine := explicit.New(s.program, s.machine, nil)
	for effort := 0; engine.Work(ctx, ledger, effort); effort++ {
	}
}
